import { modeTitle } from "../chain/chain";
import type { Place, Tournament } from "../chain/rows";
import { Countdown } from "../ui/countdown";
import { link } from "../ui/route";
import { count, number, termsText, when } from "../ui/words";

export const formats: Record<Tournament["format"], string> = {
  roundrobin: "Round robin",
  swiss: "Swiss",
  gauntlet: "Gauntlet",
  score: "Score contest",
};

export const withdrawals: Record<NonNullable<Place["withdrawn"]>, string> = {
  left: "left",
  absent: "absent",
  removed: "removed",
  ineligible: "not eligible",
};

const cancellations: Record<NonNullable<Tournament["cancelled_for"]>, string> = {
  organiser: "Cancelled by the organiser",
  entrants: "Cancelled: too few had joined",
  expiry: "Cancelled: nothing happened for too long",
};

export const tournamentLink = (id: number, query = {}) => link(["tournament", id], query);

/** The link to one entrant's results. */
export const entrantLink = (t: Tournament, player: string) => tournamentLink(t.id, { tab: "results", player });

export const pointsText = (points: number) => (points % 1 ? `${Math.floor(points) || ""}½` : String(points));

export const totalText = (t: Tournament, place: Place) => (t.contest ? number(place.score) : pointsText(place.points));

export const totalPoints = (t: Tournament, place: Place) =>
  `${totalText(t, place)} ${totalText(t, place) === "1" ? "point" : "points"}`;

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
const endings: Record<string, string> = { one: "st", two: "nd", few: "rd" };
export const ordinal = (n: number) => n + (endings[ordinals.select(n)] ?? "th");

export const rankText = (t: Tournament, place: Place) =>
  `${ordinal(place.rank)} of ${number(t.standings.length)} with ${totalPoints(t, place)}`;

export const summaryText = (t: Tournament) =>
  [
    modeTitle(t, t.contest ? "runs" : "matches"),
    formats[t.format],
    t.contest ? count(t.contest.attempts, "attempt") : termsText(t.pairings?.terms),
  ].join(" · ");

const names = new Intl.ListFormat("en-GB");

export function winnersText(t: Tournament): string {
  const { winners } = t;
  const [first, second] = t.standings.filter((place) => place.withdrawn !== "removed");
  const level = first && second && totalText(t, first) === totalText(t, second);
  if (!winners.length) return "Finished";
  if (winners.length > 3) return `${number(winners.length)} players share first place`;
  return winners.length === 1
    ? `${winners[0]} wins${level ? " on tie-break" : ""}`
    : `${names.format(winners)} share first place`;
}

/** Says in a line how far a tournament has come. */
export function Progress({ tournament: t }: { tournament: Tournament }) {
  const until = (words: string, time: string) => (
    <>
      {words} <Countdown to={time} />
    </>
  );
  const round = `Round ${Math.max(1, t.round)} of ${t.rounds}`;
  switch (t.status) {
    case "open":
      return t.starts_at ? until("Starts in", t.starts_at) : <>Waiting for {t.organiser} to start it</>;
    case "running":
      if (t.contest) return t.entry_open ? until("Ends in", t.contest.ends_at) : "Under way";
      return t.next_round_at ? until(`Round ${t.round + 1} of ${t.rounds} begins in`, t.next_round_at) : round;
    case "paused":
      return <>Paused in {round.toLowerCase()}</>;
    case "finished":
      return <>Finished {when(t.ended_at)}</>;
    case "cancelled":
      return <>{cancellations[t.cancelled_for ?? "organiser"]}</>;
  }
}

export const StatusBadge = ({ tournament: { status } }: { tournament: Tournament }) => (
  <span class={`badge is-${status}`}>{status === "running" ? "live" : status}</span>
);
