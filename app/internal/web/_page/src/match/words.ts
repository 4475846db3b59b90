// How a match stands, and what has happened in it, in words.
import type { Match, Offer } from "../chain/rows";

export type OfferKind = Offer["kind"] | "abort";

const longestBrief = 14;

/** Shortens a name for a line that has little room. Long names often differ only at their ends. */
export const brief = (name: string) => (name.length > longestBrief ? `${name.slice(0, 8)}…${name.slice(-4)}` : name);

export const opponentOf = (match: Match, player: string) => (player === match.host ? match.challenger : match.host);

export const isOpen = (match: Match) => match.winner === "none" && !match.ended;

export const awaits = (match: Match, player: string) => match.turn === player && isOpen(match) && !match.clocks?.fallen;

/** The kinds of the offers that stand from a player. */
export const offersBy = (match: Match, player: string): OfferKind[] => [
  ...(match.offers ?? []).filter(({ by }) => by === player).map(({ kind }) => kind),
  ...(match.abort_offered_by === player ? ["abort" as const] : []),
];

export const offerText = (...kinds: OfferKind[]) =>
  kinds.map((kind) => (kind === "abort" ? "an abort" : `a ${kind}`)).join(" and ");

const endings: Record<string, string> = {
  time: " on time",
  crash: ": the other engine crashed",
  hang: ": the other engine hung",
  "illegal move": ": the other engine's move was illegal",
};

export function statusOf(match: Match, me: string): string {
  const { winner, turn, reason, clocks } = match;
  if (match.aborted) return match.tournament ? "Aborted, to be played again" : "Aborted, with no result";
  if (clocks?.fallen && !match.ended) return `${clocks.fallen === me ? "Your" : `${brief(clocks.fallen)}'s`} flag has fallen`;
  if (winner === "none") return turn === me ? "Your turn" : `${brief(turn)} to move`;
  if (!match.ended) return "Confirming the result…";
  if (winner === "draw") return `Drawn by ${reason}`;
  return `${winner === me ? "You" : brief(winner)} won${endings[reason] ?? ` by ${reason}`}`;
}

/** Says what became of the player's offers between two readings, unless the board or the result shows that. */
export function fateOfOffers(before: Match, after: Match, me: string): string | undefined {
  const gone = offersBy(before, me).filter((kind) => !offersBy(after, me).includes(kind));
  if (!gone.length || !isOpen(after) || after.clocks?.fallen) return undefined;
  if (after.revision === before.revision) return `${brief(opponentOf(after, me))} declined ${offerText(...gone)}.`;
  return after.moves.length > before.moves.length ? `Your offer of ${offerText(...gone)} lapsed with the move.` : undefined;
}
