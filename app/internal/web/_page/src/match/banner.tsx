import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Banner, placeText } from "../board/side";
import type { Match } from "../chain/rows";
import { useArmed } from "../ui/steady";
import { type Actions, declinesSingly } from "./actions";
import { awaits, brief, fateOfOffers, isOpen, offersBy, offerText, opponentOf, statusOf } from "./words";

/** What last became of the player's offers, for as long as the position stands. */
function useFate(match: Match, me: string): string | undefined {
  const last = useRef<{ match: Match; fate?: string }>({ match });
  const before = last.current;
  const stands = before.match.revision === match.revision && isOpen(match);
  const offeredAnew = offersBy(match, me).length > offersBy(before.match, me).length;
  last.current = { match, fate: fateOfOffers(before.match, match, me) ?? (stands && !offeredAnew ? before.fate : undefined) };
  return last.current.fate;
}

function noteOn(match: Match, me: string): string | undefined {
  if (!isOpen(match)) return undefined;
  if (match.clocks?.held) return "The chain has stopped. The clock is held until it goes on.";
  return [match.host, match.challenger]
    .filter((player) => offersBy(match, player).length)
    .map(
      (player) =>
        `${player === me ? "You have proposed" : `${brief(player)} proposes`} ${offerText(...offersBy(match, player))}.`,
    )
    .join(" ");
}

interface Props {
  match: Match;
  /** Empty for a spectator. */
  me: string;
  actions: Actions;
  error?: Error;
  /** The number of moves on the board, and the way back to all of them. */
  at: number;
  onReturn: () => void;
}

/** How the match stands, and whatever waits for the player's answer. */
export function MatchBanner({ match, me, actions, error, at, onReturn }: Props) {
  const fate = useFate(match, me);
  const opponent = opponentOf(match, me);
  const playing = !!me && isOpen(match);
  const offers = playing ? offersBy(match, opponent) : [];
  const [skipped, setSkipped] = useState(0);
  const offer = offers[skipped % offers.length];
  // There are only seconds for a claim, and no reason to withhold it.
  const claimable = playing && match.clocks?.fallen === opponent;
  useLayoutEffect(() => {
    if (claimable) actions.send("claim");
  }, [claimable]);

  const present = at === match.moves.length;
  const armed = useArmed(`${present}/${offer}/${match.revision}`);
  const button = (text: string, onClick: () => void) => (
    <button type="button" disabled={actions.busy} aria-disabled={!armed} onClick={() => armed && onClick()}>
      {text}
    </button>
  );
  const proposal = offer && `${brief(opponent)} proposes ${offerText(offer)}.`;
  if (!present) {
    const status = placeText(at, match.moves.length);
    if (match.terms && match.ended) return <Banner status={status} note={`${statusOf(match, me)}.`} error={error} />;
    const waiting = proposal ?? (awaits(match, me) ? "The game waits for you." : "");
    return (
      <Banner tone="earlier" status={status} note={waiting || "An earlier position."} error={error}>
        <button type="button" onClick={onReturn}>
          Back to the game
        </button>
      </Banner>
    );
  }

  const status = (
    <span>
      {statusOf(match, me)}
      {match.moves.length > 0 && <span class="unseen">. Last move: {match.moves.at(-1)}</span>}
    </span>
  );
  if (claimable)
    return (
      <Banner tone="offer" status={status} error={error}>
        {button("Claim the win", () => actions.send("claim"))}
      </Banner>
    );
  if (offer && !match.clocks?.held) {
    const others = offers.length > 1 && (
      <button type="button" class="link" title="Show the next offer" onClick={() => setSkipped(skipped + 1)}>
        {offers.indexOf(offer) + 1} of {offers.length}
      </button>
    );
    return (
      <Banner tone="offer" status={status} note={[proposal, " ", others]} error={error}>
        {button("Agree", () => actions.agree(offer))}
        {button(others && !declinesSingly() ? "Decline all" : "Decline", () => actions.decline(offer))}
      </Banner>
    );
  }
  const note = [fate, noteOn(match, me)].filter(Boolean).join(" ");
  return <Banner tone={awaits(match, me) ? "urgent" : ""} status={status} note={note} error={error} />;
}
