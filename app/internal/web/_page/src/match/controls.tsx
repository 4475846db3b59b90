import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { act, inbox } from "../account/identity";
import { chain } from "../chain/chain";
import { isRefusal } from "../chain/http";
import type { Match, Offer } from "../chain/rows";
import { Code } from "../gen/arcade/v1/code_pb";
import { Starter } from "../gen/arcade/v1/match_pb";
import { readTournament } from "../tournament/read";
import { useCell } from "../ui/cell";
import { Confirm } from "../ui/confirm";
import { type Task, useLoad, useTask } from "../ui/load";
import { Problem } from "../ui/parts";
import { go, link } from "../ui/route";
import { Certificate } from "../ui/share";
import { accept, invite } from "./invite";

type MatchAction = "undo" | "restart" | "draw" | "resign" | "abort" | "claim" | "close" | "declineOffer";

const offers: Record<Offer["kind"] | "abort", { action: MatchAction; words: string }> = {
  draw: { action: "draw", words: "a draw" },
  takeback: { action: "undo", words: "a takeback" },
  restart: { action: "restart", words: "a restart" },
  abort: { action: "abort", words: "to abort, with no result" },
};

/** The fields of an action on a match. They name the position on screen, so that nothing is done to one that the player has not seen. */
export function actOn({ game, host, challenger, id, revision }: Match, by: string) {
  return { game, host, challenger, id: BigInt(id), by, revision: BigInt(revision) };
}

export const opponentOf = (match: Match, player: string) => (player === match.host ? match.challenger : match.host);

export const awaits = (match: Match, player: string) =>
  match.turn === player && match.winner === "none" && !match.ended && !match.clocks?.fallen;

/** What can be done besides moving. For a spectator, me is empty. */
export function Controls({ match, me }: { match: Match; me: string }) {
  const task = useTask();
  const send = (kind: MatchAction) => () => task.run(() => act({ case: kind, value: actOn(match, me) }));
  const button = (text: string, kind: MatchAction, able = true) => (
    <button type="button" disabled={task.busy || !able} onClick={send(kind)}>
      {text}
    </button>
  );
  const playing = me && match.terms && match.winner === "none" && !match.ended;
  const side = me === match.host ? 1 : 2;
  const hasMoved = match.moves.some(
    (_, ply) => (match.movers?.[ply] ?? 1 + (ply % 2)) === side && ply >= (match.terms?.opening.length ?? 0),
  );
  const offered = (kind: Offer["kind"]) => match.offers?.some((offer) => offer.kind === kind);
  const standing = [
    ...(match.offers ?? []),
    ...(match.abort_offered_by ? [{ kind: "abort" as const, by: match.abort_offered_by }] : []),
  ];
  const abort = (
    <p class="abort">
      <button type="button" class="link" disabled={task.busy || !!match.abort_offered_by} onClick={send("abort")}>
        Offer to abort
      </button>
    </p>
  );
  // There are only seconds for a claim, and no reason to withhold it.
  const claimable = playing && match.clocks?.fallen === opponentOf(match, me);
  useLayoutEffect(() => {
    if (claimable) send("claim")();
  }, [claimable]);
  return (
    <>
      {standing.map(({ kind, by }) => (
        <div key={kind + by} class="offer" role="status">
          <p>{by === me ? `You have proposed ${offers[kind].words}.` : `${by} proposes ${offers[kind].words}.`}</p>
          {playing && by !== me && (
            <div class="buttons">
              {button("Agree", offers[kind].action)}
              {button("Decline", "declineOffer")}
            </div>
          )}
        </div>
      ))}
      {!(match.ended && isRefusal(task.error, Code.GAME_ENDED)) && <Problem error={task.error} />}
      <div class="buttons">
        {playing && match.terms?.takebacks && button("Undo", "undo", hasMoved && !offered("takeback"))}
        {playing && button("Offer draw", "draw", !offered("draw"))}
        {claimable && button("Claim the win", "claim")}
        {playing && <Confirm text="Resign" disabled={task.busy} onConfirm={send("resign")} />}
        {me && !match.terms && button("Undo", "undo", match.moves.length > 0)}
        {me && !match.terms && <Confirm text="Restart" disabled={task.busy} onConfirm={send("restart")} />}
        {me === match.host && !match.terms && <Confirm text="Close" disabled={task.busy} onConfirm={send("close")} />}
        {me && match.terms && match.ended && !match.tournament && <Rematch match={match} me={me} task={task} />}
        {!!match.tournament && match.ended && (
          <a class="button primary" href={link(["tournament", match.tournament])}>
            Back to the tournament
          </a>
        )}
        {match.terms && match.ended && <Certificate id={match.id} />}
      </div>
      {playing && !match.tournament && chain.protocol >= 2 && abort}
      {playing && !!match.tournament && <WhileHalted tournament={match.tournament}>{abort}</WhileHalted>}
    </>
  );
}

/** A tournament's match can be aborted only while the tournament is paused or cancelled. */
function WhileHalted({ tournament, children }: { tournament: number; children: ComponentChildren }) {
  const read = useLoad(
    () => readTournament(tournament),
    tournament,
    { lobby: true },
    (event) => event.id === tournament,
  );
  return read.data && read.data.status !== "running" ? children : null;
}

/** The same terms, with the other player first. */
function Rematch({ match, me, task }: { match: Match; me: string; task: Task }) {
  const { game, mode, terms, id } = match;
  const to = opponentOf(match, me);
  const same = (other: { id: number; game: string; mode: string; terms?: unknown }) =>
    other.id > id && other.game === game && other.mode === mode && JSON.stringify(other.terms) === JSON.stringify(terms);
  const mail = useCell(inbox);
  const theirs = mail?.received.rows.find((challenge) => challenge.from === to && same(challenge));
  const mine = mail?.sent.find((challenge) => challenge.to === to && same(challenge));
  async function rematch() {
    if (theirs) await accept(theirs.id);
    else if (mine) go(link(["match", mine.id]));
    else if (terms) await invite({ game, mode, to, terms, starter: me === match.host ? Starter.RECEIVER : Starter.SENDER });
  }
  return (
    <button type="button" class="primary" disabled={task.busy} onClick={() => task.run(rematch)}>
      {theirs ? "Accept rematch" : "Rematch"}
    </button>
  );
}
