import type { ComponentChildren } from "preact";
import { inbox } from "../account/identity";
import { chain } from "../chain/chain";
import type { Challenge, Match } from "../chain/rows";
import { Starter } from "../gen/arcade/v1/match_pb";
import { readTournament } from "../tournament/read";
import { useCell } from "../ui/cell";
import { Confirm } from "../ui/confirm";
import { useLoad } from "../ui/load";
import { go, link } from "../ui/route";
import { Certificate } from "../ui/share";
import type { Actions, MatchAction } from "./actions";
import { accept, invite, sameTerms } from "./arrange";
import { isOpen, type OfferKind, opponentOf } from "./words";

interface Props {
  match: Match;
  /** Empty for a spectator. */
  me: string;
  actions: Actions;
}

/** What can be done besides moving. */
export function Controls({ match, me, actions }: Props) {
  const button = (text: string, kind: MatchAction, able: boolean) => (
    <button type="button" disabled={actions.busy || !able} onClick={() => actions.send(kind)}>
      {text}
    </button>
  );
  const confirm = (text: string, kind: MatchAction, able = true) => (
    <Confirm text={text} disabled={actions.busy || !able} onConfirm={() => actions.send(kind)} />
  );
  const { terms } = match;
  if (!terms)
    return (
      <div class="buttons">
        {me && button("Undo", "undo", match.moves.length > 0)}
        {me && confirm("Restart", "restart")}
        {me === match.host && confirm("Close", "close")}
      </div>
    );
  if (match.ended)
    return (
      <div class="buttons">
        {me && !match.tournament && <Rematch match={match} me={me} actions={actions} />}
        {!!match.tournament && (
          <a class="button primary" href={link(["tournament", match.tournament])}>
            Back to the tournament
          </a>
        )}
        <Certificate id={match.id} />
      </div>
    );
  if (!me) return null;
  const side = me === match.host ? 1 : 2;
  const hasMoved = match.moves.some((_, ply) => (match.movers?.[ply] ?? 1 + (ply % 2)) === side && ply >= terms.opening.length);
  const mayOffer = (kind: OfferKind) => isOpen(match) && !match.offers?.some((offer) => offer.kind === kind);
  return (
    <div class="buttons">
      {terms.takebacks && button("Undo", "undo", hasMoved && mayOffer("takeback"))}
      {button("Offer draw", "draw", mayOffer("draw"))}
      {confirm("Resign", "resign", isOpen(match))}
    </div>
  );
}

export function Abort({ match, me, actions }: Props) {
  if (!me || !match.terms || !isOpen(match) || chain.protocol < 2) return null;
  const abort = (
    <p class="abort">
      <button
        type="button"
        class="link"
        disabled={actions.busy || !!match.abort_offered_by}
        onClick={() => actions.send("abort")}
      >
        Offer to abort
      </button>
    </p>
  );
  return match.tournament ? <WhileHalted tournament={match.tournament}>{abort}</WhileHalted> : abort;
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
function Rematch({ match, me, actions }: Props) {
  const { game, mode, terms, id } = match;
  const to = opponentOf(match, me);
  const same = (other: Challenge) => other.id > id && sameTerms(other, match);
  const mail = useCell(inbox);
  const theirs = mail?.received.rows.find((challenge) => challenge.from === to && same(challenge));
  const mine = mail?.sent.find((challenge) => challenge.to === to && same(challenge));
  async function rematch() {
    if (theirs) await accept(theirs.id);
    else if (mine) go(link(["match", mine.id]));
    else if (terms) await invite({ game, mode, to, terms, starter: me === match.host ? Starter.RECEIVER : Starter.SENDER });
  }
  return (
    <button type="button" class="primary" disabled={actions.busy} onClick={() => actions.run(rematch)}>
      {theirs ? "Accept rematch" : "Rematch"}
    </button>
  );
}
