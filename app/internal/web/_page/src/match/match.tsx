import { useState } from "preact/hooks";
import { useMe } from "../account/identity";
import { Board, Stage } from "../board/board";
import { useBuilder } from "../board/builder";
import { History, readPosition } from "../board/history";
import { pieceOf } from "../board/piece";
import { Side } from "../board/side";
import { modeTitle } from "../chain/chain";
import type { Match } from "../chain/rows";
import { useLocalRules } from "../rules/module";
import { Afterwards, TournamentName } from "../tournament/fixture";
import { useLoad } from "../ui/load";
import { absolute, matchLink } from "../ui/route";
import { Copyable, ReplayLink } from "../ui/share";
import { useArmed } from "../ui/steady";
import { termsText } from "../ui/words";
import { useActions } from "./actions";
import { MatchBanner } from "./banner";
import { Abort, Controls } from "./controls";
import { PlayerBar } from "./playerbar";
import { awaits } from "./words";

/** A match, and the moment at which its clocks stood as it says. */
export interface Reading {
  match: Match;
  readAt: number;
}

export function MatchView({ match, readAt, start }: Reading & { start?: number }) {
  const me = useMe();
  const actions = useActions(match, me);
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
  const player = { match, me: side ? me : "", actions };
  const { pending } = actions;
  const builder = useBuilder(view, awaits(match, me) && present && !pending ? actions.move : undefined);
  // A plain game can always be undone or restarted.
  const replay = !!match.terms && match.ended;
  // A match that ends on screen keeps its layout.
  const [openedAsReplay] = useState(replay);
  // The board appears where Accept was, and the rest of a double click must not play on it.
  const boardArmed = useArmed(true, false);
  if (!view) return null;

  const seek = (to: number) => setBack({ at: to, revision: match.revision });
  const [near, far] = side === 2 ? [2, 1] : [1, 2];
  const kind = ["match", openedAsReplay && "replay", !present && !replay && "earlier", !boardArmed && "appearing"];
  const header = (
    <>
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
    </>
  );
  const banner = <MatchBanner {...player} error={actions.error ?? earlier.error} at={at} onReturn={() => setBack(undefined)} />;
  return (
    <Stage view={view} kind={kind.filter(Boolean).join(" ")}>
      <PlayerBar match={match} readAt={readAt} side={far} place="far" />
      <Board view={view} piece={side ? pieceOf(view, side) : undefined} pending={pending} builder={builder} />
      <PlayerBar match={match} readAt={readAt} side={near} place="near" />
      <Side header={header} banner={banner} builder={builder} phase={replay}>
        <Controls {...player} />
        {!!match.tournament && match.ended && side > 0 && <Afterwards match={match} id={match.tournament} me={me} />}
        <History replay={replay} moves={match.moves} movers={match.movers} at={at} onSeek={seek} />
        {replay && <ReplayLink path={["match", match.id]} at={present ? undefined : at} />}
        {!match.terms && <Copyable label="Link to this game" text={absolute(matchLink(match))} />}
        <Abort {...player} />
      </Side>
    </Stage>
  );
}
