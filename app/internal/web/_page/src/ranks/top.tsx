import type { ComponentChildren } from "preact";
import { useMe } from "../account/identity";
import { chain, findGame } from "../chain/chain";
import { get, type Query } from "../chain/http";
import type { Ranking, Rating, Score } from "../chain/rows";
import { useLoad } from "../ui/load";
import { Empty, Loaded, Missing, Player, Table, Tabs } from "../ui/parts";
import { link, type Route } from "../ui/route";
import { number, when } from "../ui/words";

const pageLength = 25;

export const ratingText = ({ rating, provisional }: Rating) => `${Math.round(rating)}${provisional ? "?" : ""}`;

const ratingCells = (row: Rating) => [
  row.rank,
  <Player name={row.player} bot={row.bot} />,
  <b>{ratingText(row)}</b>,
  row.wins,
  row.draws,
  row.losses,
];

const scoreCells = (row: Score) => [
  row.rank,
  <Player name={row.player} bot={row.bot} />,
  <b>{number(row.score)}</b>,
  row.attempts,
  when(row.achieved_at),
  <a href={link(["run", row.id])}>Watch</a>,
];

export function TopPage({ path, query }: Route) {
  const rules = path[1] ? findGame(path[1]) : chain.games[0];
  const by = path[2] ?? (rules?.matches.length ? "rating" : "score");
  const modes = (by === "rating" ? rules?.matches : by === "score" && rules?.runs) || [];
  const mode = modes.find(({ name }) => !path[3] || name === path[3])?.name;
  if (!rules || !mode) return <Missing>This chain has no such leaderboard.</Missing>;

  const game = rules.name;
  const fields = by === "rating" ? { all: "Everyone", people: "People", bots: "Bots" } : { people: "People", bots: "Bots" };
  const field = query.get("field") ?? Object.keys(fields)[0];
  const offset = Math.max(0, Math.floor(Number(query.get("offset"))) || 0);
  const here = (more: Query) => link(["top", game, by, mode], { field: query.get("field") ?? undefined, ...more });
  const kinds = [
    ["rating", "Rated matches"],
    ["score", "Against the computer"],
  ] as const;
  const shared = { game, offset, pageAt: (at: number) => here({ offset: at || undefined }) };
  return (
    <div class="medium stack">
      <h1>Leaderboards</h1>
      <Tabs
        label="Game"
        tabs={chain.games.map((g) => ({ text: g.title || g.name, href: link(["top", g.name]), current: g === rules }))}
      />
      <section class="card stack" key={here({ offset })}>
        <div class="filters">
          {rules.matches.length > 0 && rules.runs.length > 0 && (
            <Tabs
              label="Kind"
              tabs={kinds.map(([kind, text]) => ({ text, href: link(["top", game, kind]), current: kind === by }))}
            />
          )}
          {modes.length > 1 && (
            <Tabs
              label="Mode"
              tabs={modes.map(({ name }) => ({ text: name, href: link(["top", game, by, name]), current: name === mode }))}
            />
          )}
          <Tabs
            label="Players"
            tabs={Object.entries(fields).map(([name, text]) => ({ text, href: here({ field: name }), current: name === field }))}
          />
        </div>
        {by === "rating" ? (
          <Ladder
            {...shared}
            route="ratings"
            query={{ mode, field }}
            cells={ratingCells}
            headings={["Rank", "Player", ">Rating", ">Won", "?>Drawn", ">Lost"]}
          >
            Nobody has a rating here yet. <a href={link(["new", game])}>Play a rated match</a> to get one.
          </Ladder>
        ) : (
          <Ladder
            {...shared}
            route="scores"
            query={{ mode, bots: field === "bots" }}
            cells={scoreCells}
            headings={["Rank", "Player", ">Score", "?>Attempts", "?>When", ">Replay"]}
          >
            No score stands here yet. <a href={link(["play", game, mode])}>Set the first.</a>
          </Ladder>
        )}
      </section>
      {by === "rating" && <p class="hint">A question mark means that a rating rests on few matches.</p>}
    </div>
  );
}

interface LadderProps<T> {
  route: string;
  game: string;
  query: Query;
  offset: number;
  headings: string[];
  cells: (row: T) => ComponentChildren[];
  pageAt: (offset: number) => string;
  /** What an empty board says. */
  children: ComponentChildren;
}

function Ladder<T extends { player: string }>({ route, game, query, offset, headings, cells, pageAt, children }: LadderProps<T>) {
  const me = useMe();
  const ranking = useLoad(() => get<Ranking<T>>([route, game], { ...query, offset, limit: pageLength, player: me }), me, {});
  return (
    <Loaded from={ranking}>
      {({ rows, own, total }) => {
        if (!total) return <Empty>{children}</Empty>;
        const shown = own && !rows.some(({ player }) => player === me) ? [...rows, own] : rows;
        return (
          <>
            <Table headings={headings} rows={shown.map(cells)} marked={shown.findIndex(({ player }) => player === me)} />
            <div class="buttons">
              {offset > 0 && (
                <a class="button" href={pageAt(Math.max(0, offset - pageLength))}>
                  Higher
                </a>
              )}
              {offset + pageLength < total && (
                <a class="button" href={pageAt(offset + pageLength)}>
                  Lower
                </a>
              )}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
