import { act, inbox } from "../account/identity";
import type { Match, Offer } from "../chain/rows";
import { Starter } from "../gen/arcade/v1/match_pb";
import { useCell } from "../ui/cell";
import { Confirm } from "../ui/confirm";
import { type Task, useTask } from "../ui/load";
import { Problem } from "../ui/parts";
import { go, link } from "../ui/route";
import { Certificate } from "../ui/share";
import { accept, invite } from "./invite";

type MatchAction = "undo" | "restart" | "draw" | "resign" | "close" | "declineOffer";

const offers: Record<Offer["kind"], { action: MatchAction; words: string }> = {
  draw: { action: "draw", words: "a draw" },
  takeback: { action: "undo", words: "a takeback" },
  restart: { action: "restart", words: "a restart" },
};

/** The fields of an action on a match. They name the position on screen, so that nothing is done to one that the player has not seen. */
export function actOn({ game, host, challenger, id, revision }: Match, by: string) {
  return { game, host, challenger, id: BigInt(id), by, revision: BigInt(revision) };
}

export const opponentOf = (match: Match, player: string) => (player === match.host ? match.challenger : match.host);

/** What can be done besides moving. For a spectator, me is empty. */
export function Controls({ match, me }: { match: Match; me: string }) {
  const task = useTask();
  const send = (kind: MatchAction) => () => task.run(() => act({ case: kind, value: actOn(match, me) }));
  const button = (text: string, kind: MatchAction, able = true) => (
    <button type="button" disabled={task.busy || !able} onClick={send(kind)}>
      {text}
    </button>
  );
  const playing = me && match.terms && match.winner === "none";
  const side = me === match.host ? 0 : 1;
  const hasMoved = match.moves.some((_, ply) => ply % 2 === side && ply >= (match.terms?.opening.length ?? 0));
  const offered = (kind: Offer["kind"]) => match.offers?.some((offer) => offer.kind === kind);
  return (
    <>
      {match.offers?.map(({ kind, by }) => (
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
      <Problem error={task.error} />
      <div class="buttons">
        {playing && match.terms?.takebacks && button("Undo", "undo", hasMoved && !offered("takeback"))}
        {playing && button("Offer draw", "draw", !offered("draw"))}
        {playing && <Confirm text="Resign" disabled={task.busy} onConfirm={send("resign")} />}
        {me && !match.terms && button("Undo", "undo", match.moves.length > 0)}
        {me && !match.terms && <Confirm text="Restart" disabled={task.busy} onConfirm={send("restart")} />}
        {me === match.host && !match.terms && <Confirm text="Close" disabled={task.busy} onConfirm={send("close")} />}
        {me && match.terms && match.ended && <Rematch match={match} me={me} task={task} />}
        {match.terms && match.ended && <Certificate id={match.id} />}
      </div>
    </>
  );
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
