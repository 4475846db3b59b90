import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Place, Tournament } from "../chain/rows";
import { Pager, pageOf } from "../ui/pager";
import { Empty } from "../ui/parts";
import { link, watchLink } from "../ui/route";
import { Steady } from "../ui/steady";
import { entrantLink, totalText, withdrawals } from "./words";

export const rowsOnPage = 20;

interface Column {
  heading: string;
  /** What a short heading stands for. */
  title?: string;
  class: string;
  cell: (place: Place) => ComponentChildren;
}

function columnsOf(t: Tournament): Column[] {
  const total = { heading: t.contest ? "Score" : "Points", class: "total", cell: (place: Place) => totalText(t, place) };
  if (t.status === "open") return [];
  if (t.contest) return [{ heading: "Attempts", class: "", cell: (p) => `${p.attempts} of ${t.contest?.attempts}` }, total];
  const record = (p: Place) => `${p.wins}–${p.draws}–${p.losses}`;
  const columns: (Column | false)[] = [
    { heading: "W–D–L", title: "Wins, draws and losses", class: "", cell: record },
    t.format === "swiss" && { heading: "Byes", class: "extra", cell: (p) => p.byes || "" },
    t.format === "swiss" && { heading: "Buch.", title: "Buchholz: the opponents' points", class: "", cell: (p) => p.buchholz },
    t.format !== "gauntlet" && {
      heading: "SB",
      title: "Sonneborn-Berger: the opponents' points, weighed by the results against them",
      class: t.format === "swiss" ? "extra" : "",
      cell: (p) => p.sonneborn_berger,
    },
    total,
  ];
  return columns.filter((column) => !!column);
}

export function Entrant({ tournament: t, place }: { tournament: Tournament; place: Place }) {
  const { player, withdrawn, playing } = place;
  return (
    <span class="entrant">
      <a class="name" href={entrantLink(t, player)}>
        {player}
      </a>
      {withdrawn && <span class="badge">{withdrawals[withdrawn]}</span>}
      {!!playing && (
        <a class="playing" href={t.contest ? watchLink(playing) : link(["match", playing])} title="Playing now">
          <span class="unseen">Watch {player}</span>
        </a>
      )}
    </span>
  );
}

export const rowClass = (place: Place, me: string) => `${place.player === me ? "marked" : ""} ${place.withdrawn ? "out" : ""}`;

export function StandingsTable({ tournament: t, places, me }: { tournament: Tournament; places: Place[]; me: string }) {
  const columns = columnsOf(t);
  // A rank that a crowd shares is no medal.
  const crowd = t.standings[3]?.rank || Infinity;
  const ranked = t.status !== "open" && t.results > 0;
  return (
    <table class="standings">
      <thead>
        <tr>
          <th class="rank">#</th>
          <th class="who">Player</th>
          {columns.map((column) => (
            <th key={column.heading} class={`figure ${column.class}`} title={column.title}>
              {column.heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {places.map((place) => (
          <tr key={place.player} class={rowClass(place, me)}>
            <td class="rank">
              <span class={ranked && place.rank < crowd && (place.points || place.score) ? `rank-${place.rank}` : undefined}>
                {(ranked && place.rank) || "–"}
              </span>
            </td>
            <td class="who">
              <Entrant tournament={t} place={place} />
            </td>
            {columns.map((column) => (
              <td key={column.heading} class={`figure ${column.class}`}>
                {column.cell(place)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Pages through the entrants, or finds some. Under a busy pointer the rows keep their order, while their numbers stay live. */
export function Entrants(props: { tournament: Tournament; me: string; children: (places: Place[]) => ComponentChildren }) {
  const { tournament: t, me, children } = props;
  const [sought, seek] = useState("");
  const [turnedTo, turn] = useState(0);
  if (!t.standings.length) return <Empty>Nobody has joined{t.final ? "." : " yet."}</Empty>;
  const current = new Map(t.standings.map((place) => [place.player, place]));
  const found = [...current.keys()].filter((name) => name.includes(sought.trim().toLowerCase()));
  const page = Math.min(turnedTo, Math.floor(Math.max(0, found.length - 1) / rowsOnPage));
  function findMe() {
    seek("");
    turn(Math.floor([...current.keys()].indexOf(me) / rowsOnPage));
  }
  return (
    <>
      {t.standings.length > rowsOnPage && (
        <div class="toolbar">
          <input
            type="search"
            aria-label="Find a player"
            placeholder="Find"
            autocapitalize="none"
            value={sought}
            onInput={(event) => seek(event.currentTarget.value)}
          />
          {current.has(me) && (
            <button type="button" onClick={findMe}>
              Me
            </button>
          )}
          <Pager page={page} size={rowsOnPage} total={found.length} onTurn={turn} />
        </div>
      )}
      <Steady key={`${page}/${sought}`} value={pageOf(found, page, rowsOnPage)}>
        {(names) => (names.length ? children(names.flatMap((name) => current.get(name) ?? [])) : <Empty>No such player.</Empty>)}
      </Steady>
    </>
  );
}

export const Standings = ({ tournament, me }: { tournament: Tournament; me: string }) => (
  <Entrants tournament={tournament} me={me}>
    {(places) => <StandingsTable tournament={tournament} places={places} me={me} />}
  </Entrants>
);
