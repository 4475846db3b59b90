// The parts that a tournament's own view and the projector's share.
import type { ComponentChildren } from "preact";
import { now } from "../chain/chain";
import type { Tournament } from "../chain/rows";
import { Empty } from "../ui/parts";
import { absolute } from "../ui/route";
import { SharedLink } from "../ui/share";
import { count, number } from "../ui/words";
import { entrantLink, Progress, StatusBadge, summaryText, totalPoints, tournamentLink, winnersText } from "./words";

function shareDone({ contest, started_at, decided, planned }: Tournament): number {
  if (!contest || !started_at) return decided / Math.max(1, planned);
  return (now() - Date.parse(started_at)) / Math.max(1, Date.parse(contest.ends_at) - Date.parse(started_at));
}

export function Title({ tournament: t, children }: { tournament: Tournament; children: ComponentChildren }) {
  const begun = t.status !== "open";
  return (
    <header class="title">
      <div>
        <h1>
          <bdi>{t.name}</bdi>
        </h1>
        <p class="hint">{summaryText(t)}</p>
      </div>
      <div class="progress">
        <p>
          {t.status === "running" && <StatusBadge tournament={t} />} <Progress tournament={t} />
        </p>
        <p class="hint">
          {count(t.entrants, "player")}
          {begun &&
            ` · ${t.contest ? `${count(t.results, "attempt")} made` : `${number(t.decided)} of ${count(t.planned, "game")}`}`}
        </p>
      </div>
      {children}
      <progress aria-label="Progress" value={t.final ? 1 : shareDone(t)} />
    </header>
  );
}

export function Invitation({ tournament: t }: { tournament: Tournament }) {
  return (
    <div class="invitation">
      <h2>Send this link to the players</h2>
      <SharedLink label="Link to join" url={absolute(tournamentLink(t.id))} />
    </div>
  );
}

export function Podium({ tournament: t }: { tournament: Tournament }) {
  if (t.status === "cancelled") return <Empty>It was cancelled, so it has no winner.</Empty>;
  const best = t.standings.filter(({ rank, runs }) => rank > 0 && rank <= 3 && (!t.contest || runs.length)).slice(0, 3);
  if (!best[0]) return <Empty>Nobody has played.</Empty>;
  return (
    <div class="podium">
      <h2>{t.final ? winnersText(t) : `${best[0].player} leads`}</h2>
      <ol>
        {best.map((place) => (
          <li key={place.player} class={`rank-${place.rank}`}>
            {t.final && place.rank === 1 && <Trophy />}
            <a class="name" href={entrantLink(t, place.player)}>
              {place.player}
            </a>
            <span class="step">
              <b>{place.rank}</b>
              {totalPoints(t, place)}
            </span>
          </li>
        ))}
      </ol>
    </div>
  );
}

const Trophy = () => (
  <svg class="trophy" viewBox="0 0 24 24" aria-hidden="true">
    <path d="M6 2h12v7a6 6 0 0 1-4.8 5.9V18H16l1 4H7l1-4h2.8v-3.1A6 6 0 0 1 6 9z" fill="currentColor" />
    <path
      d="M6 4.5H2.5V7a4.5 4.5 0 0 0 4.5 4.5M18 4.5h3.5V7a4.5 4.5 0 0 1-4.5 4.5"
      fill="none"
      stroke="currentColor"
      stroke-width="1.5"
    />
  </svg>
);
