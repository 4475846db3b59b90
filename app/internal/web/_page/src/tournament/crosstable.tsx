import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Place, Tournament } from "../chain/rows";
import { Empty, Loaded, Waiting } from "../ui/parts";
import { matchesOf, pointsOf, useResults } from "./read";
import { Entrant, Entrants, rowClass } from "./standings";
import { pointsText, tournamentLink } from "./words";

interface Props {
  tournament: Tournament;
  me: string;
}

/** A meeting of two players: what one scored, in how many matches. */
interface Meeting {
  opponent: string;
  points: number;
  matches: number;
}

const tone = ({ points, matches }: Meeting) => ["lost", "level", "won"][Math.sign(2 * points - matches) + 1];

export function Crosstable(props: Props) {
  if (!props.tournament.started_at) return <Empty>It fills in once the games begin.</Empty>;
  return props.tournament.format === "swiss" ? <ByRound {...props} /> : <ByOpponent {...props} />;
}

function Grid({
  tournament: t,
  me,
  headings,
  cells,
}: Props & { headings: ComponentChildren; cells: (of: Place) => ComponentChildren }) {
  const table = (places: Place[]) => (
    <div class="scrolls">
      <table class="crosstable">
        <thead>
          <tr>
            <th class="who">Player</th>
            <th class="total">Points</th>
            {headings}
          </tr>
        </thead>
        <tbody>
          {places.map((place) => (
            <tr key={place.player} class={rowClass(place, me)}>
              <th class="who" scope="row">
                <div>
                  <span class="hint">{place.rank}</span>
                  <Entrant tournament={t} place={place} />
                </div>
              </th>
              <td class="total">{pointsText(place.points)}</td>
              {cells(place)}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
  return (
    <Entrants tournament={t} me={me}>
      {table}
    </Entrants>
  );
}

function ByOpponent({ tournament: t, me }: Props) {
  const { crosstable, standings } = t;
  if (!crosstable) return <Waiting />;
  const cells = (place: Place) => {
    const row = standings.indexOf(place);
    return standings.map(({ player: opponent }, column) => {
      const meeting = {
        opponent,
        points: crosstable.points[row]?.[column] ?? 0,
        matches: crosstable.matches[row]?.[column] ?? 0,
      };
      if (!meeting.matches) return <td key={column} class={row === column ? "self" : undefined} />;
      return (
        <td key={column} class={tone(meeting)}>
          <a
            href={tournamentLink(t.id, { tab: "results", player: place.player, against: opponent })}
            title={`${place.player} against ${opponent}: ${pointsText(meeting.points)} of ${meeting.matches}`}
          >
            {pointsText(meeting.points)}
          </a>
        </td>
      );
    });
  };
  const headings = standings.map(({ player }) => (
    <th key={player} class="opponent" title={player}>
      <span>{player}</span>
    </th>
  ));
  return <Grid tournament={t} me={me} headings={headings} cells={cells} />;
}

/** Most players of a Swiss never meet, so its table has a column for each round. */
function ByRound({ tournament: t, me }: Props) {
  const results = useResults(t);
  const meetings = useMemo(() => {
    const found = new Map<string, Meeting>();
    for (const result of results.data ?? [])
      for (const [player, opponent] of [
        [result.host, result.challenger],
        [result.challenger, result.host],
      ] as const) {
        const [key, points] = [`${player}/${result.round}`, pointsOf(t, result, player)];
        const before = found.get(key) ?? { points: 0, matches: 0 };
        if (points !== undefined)
          found.set(key, { opponent, points: before.points + points, matches: before.matches + matchesOf(t, result) });
      }
    return found;
  }, [results.data]);
  const rounds = Array.from({ length: t.round }, (_, i) => i + 1);
  const cells = ({ player }: Place) =>
    rounds.map((round) => {
      const meeting = meetings.get(`${player}/${round}`);
      if (!meeting) return <td key={round} />;
      return (
        <td key={round} class={`round ${tone(meeting)}`}>
          <a href={tournamentLink(t.id, { tab: "results", player, against: meeting.opponent })}>
            {pointsText(meeting.points)} <small>{meeting.opponent || "bye"}</small>
          </a>
        </td>
      );
    });
  const headings = rounds.map((round) => <th key={round}>Round {round}</th>);
  return <Loaded from={results}>{() => <Grid tournament={t} me={me} headings={headings} cells={cells} />}</Loaded>;
}
