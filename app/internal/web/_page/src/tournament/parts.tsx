// The parts that a tournament's own view and the projector's share.
import type { ComponentChildren } from "preact";
import type { Tournament } from "../chain/rows";
import { Empty } from "../ui/parts";
import { absolute } from "../ui/route";
import { SharedLink } from "../ui/share";
import { count, number } from "../ui/words";
import { entrantLink, Progress, StatusBadge, summaryText, totalPoints, tournamentLink, winnersText } from "./words";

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
          {begun && ` · ${t.contest ? count(t.results, "attempt") : `${number(t.decided)} of ${count(t.planned, "game")}`}`}
        </p>
      </div>
      {children}
      <progress aria-label="Games played" value={t.final ? 1 : t.decided} max={t.final ? 1 : Math.max(1, t.planned)} />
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
  if (!t.winners.length)
    return <Empty>{t.status === "cancelled" ? "It was cancelled, so it has no winner." : "Nobody won."}</Empty>;
  return (
    <div class="podium">
      <h2>{winnersText(t)}</h2>
      <ol>
        {t.standings
          .filter(({ rank }) => rank > 0 && rank <= 3)
          .slice(0, 3)
          .map((place) => (
            <li key={place.player} class={`rank-${place.rank}`}>
              {place.rank === 1 && <Trophy />}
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
