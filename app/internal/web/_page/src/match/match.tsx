import { useState } from "preact/hooks";
import { act, useMe } from "../account/identity";
import { Board, Stage } from "../board/board";
import { MoveButtons, useBuilder } from "../board/builder";
import { History, readPosition } from "../board/history";
import { pieceOf } from "../board/piece";
import { modeTitle } from "../chain/chain";
import type { Choice, Match } from "../chain/rows";
import { useLocalRules } from "../rules/module";
import { Afterwards, TournamentName } from "../tournament/fixture";
import { useLoad } from "../ui/load";
import { Problem } from "../ui/parts";
import { ReplayLink } from "../ui/share";
import { termsText } from "../ui/words";
import { actOn, awaits, Controls } from "./controls";
import { PlayerBar } from "./playerbar";

/** A match, and the moment at which its clocks stood as it says. */
export interface Reading {
  match: Match;
  readAt: number;
}

const endings: Record<string, string> = {
  time: " on time",
  crash: ": the other engine crashed",
  hang: ": the other engine hung",
  "illegal move": ": the other engine's move was illegal",
};

export function statusOf(match: Match, me: string): string {
  const { winner, turn, reason } = match;
  if (match.aborted) return match.tournament ? "Aborted, to be played again" : "Aborted, with no result";
  if (match.clocks?.fallen && !match.ended)
    return `${match.clocks.fallen === me ? "Your" : `${match.clocks.fallen}'s`} flag has fallen`;
  if (winner === "none") return turn === me ? "Your turn" : `${turn} to move`;
  if (!match.ended) return "Confirming the result…";
  if (winner === "draw") return `Drawn by ${reason}`;
  return `${winner === me ? "You" : winner} won${endings[reason] ?? ` by ${reason}`}`;
}

export function MatchView({ match, readAt, start }: Reading & { start?: number }) {
  const me = useMe();
  const [chosen, setChosen] = useState<{ move: Choice; revision: number }>();
  const [refusal, setRefusal] = useState<Error>();
  // Looking back ends with the next move, so that nobody misses their turn.
  const [back, setBack] = useState(start === undefined ? undefined : { at: start, revision: match.revision });
  const at = back?.revision === match.revision ? Math.min(back.at, match.moves.length) : match.moves.length;
  const present = at === match.moves.length;
  useLocalRules(match, match.ended && !present);
  const earlier = useLoad(
    async () => (present ? null : readPosition(match, match.moves.slice(0, at))),
    present || [at, match.revision],
  );
  const view = (!present && earlier.data?.view) || match.view;

  const side = [match.host, match.challenger].indexOf(me) + 1;
  const pending = chosen?.revision === match.revision && !refusal ? chosen.move : undefined;
  const myTurn = awaits(match, me);
  function play(move: Choice) {
    setChosen({ move, revision: match.revision });
    setRefusal(undefined);
    act({ case: "move", value: { ...actOn(match, me), move: move.move } }).catch(setRefusal);
  }
  const builder = useBuilder(view, myTurn && present && !pending ? play : undefined);
  if (!view) return null;

  // A plain game can always be undone or restarted.
  const replay = !!match.terms && match.ended;
  const [near, far] = side === 2 ? [2, 1] : [1, 2];
  return (
    <Stage view={view} kind={replay ? "match replay" : "match"}>
      <PlayerBar match={match} readAt={readAt} side={far} place="far" />
      <Board view={view} piece={side ? pieceOf(view, side) : undefined} pending={pending} builder={builder} />
      <PlayerBar match={match} readAt={readAt} side={near} place="near" />
      <aside class="card side">
        <header>
          <h1>{modeTitle(match)}</h1>
          {!!match.tournament && (
            <p class="fixture">
              <TournamentName id={match.tournament} /> · round {match.round}
            </p>
          )}
          <p class="hint">
            {termsText(match.terms)}
            {!side && !match.ended && " · you are watching"}
          </p>
        </header>
        <p class={myTurn ? "status urgent" : "status"} role="status">
          {statusOf(match, me)}
          {match.moves.length > 0 && <span class="unseen">. Last move: {match.moves.at(-1)}</span>}
        </p>
        <MoveButtons builder={builder} />
        {match.clocks?.held && (
          <p class="hint" role="status">
            The chain has stopped. The clock is held until it goes on.
          </p>
        )}
        <Problem error={refusal ?? earlier.error} />
        <Controls match={match} me={side ? me : ""} />
        {!!match.tournament && match.ended && side > 0 && <Afterwards match={match} id={match.tournament} me={me} />}
        <History
          replay={replay}
          moves={match.moves}
          movers={match.movers}
          at={at}
          onSeek={(to) => setBack({ at: to, revision: match.revision })}
        />
        {replay && <ReplayLink path={["match", match.id]} at={present ? undefined : at} />}
      </aside>
    </Stage>
  );
}
