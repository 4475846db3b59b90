import { useState } from "preact/hooks";
import { useMe } from "../account/identity";
import { chain, modeTitle } from "../chain/chain";
import { get, isPassing } from "../chain/http";
import type { Account, Match, Page, Rating, Run, Standings } from "../chain/rows";
import { RatingChange } from "../match/playerbar";
import { opponentOf } from "../match/words";
import { PlayerTournaments } from "../tournament/list";
import { useLoad, usePages } from "../ui/load";
import { Choice, Empty, Loaded, Missing, PagedTable, Player, Section, Table } from "../ui/parts";
import { link, matchLink } from "../ui/route";
import { number, sentence, termsText, when } from "../ui/words";
import { RatingChart } from "./chart";
import { ratingText } from "./top";

/** How many of a player's latest matches the chart looks through. */
const chartedMatches = 200;

export function PlayerPage({ name }: { name: string }) {
  const account = useLoad(() => get<Account>(["accounts", name]));
  if (account.error && !isPassing(account.error)) return <Missing>{sentence(account.error.message)}</Missing>;
  return <Loaded from={account}>{(data) => <Profile account={data} />}</Loaded>;
}

function Profile({ account: { name, bot, creator, suspended } }: { account: Account }) {
  const me = useMe();
  const standings = useLoad(() => get<Standings>(["accounts", name, "standings"]));
  const running = usePages((before) => get<Page<Match>>(["matches"], { player: name, before }));
  const records = usePages((before) => get<Page<Match>>(["records"], { player: name, before }));
  const runs = usePages((before) => get<Page<Run>>(["accounts", name, "runs"], { before }));
  const boardGame = chain.games.find((game) => game.matches.length);
  const game = (match: Match) => <a href={matchLink(match)}>{modeTitle(match)}</a>;
  const opponent = (match: Match) => <Player name={opponentOf(match, name)} />;
  function recordCells(match: Match) {
    const change = match.ratings?.find(({ player }) => player === name);
    const result = match.aborted ? (
      "Aborted"
    ) : match.winner === "draw" ? (
      "Drew"
    ) : match.winner === name ? (
      <b class="gain">Won</b>
    ) : (
      <span class="loss">Lost</span>
    );
    return [game(match), opponent(match), result, change ? <RatingChange {...change} /> : "casual", when(match.ended_at)];
  }
  const runCells = (run: Run) => [
    <a href={link(["run", run.id])}>{modeTitle(run, run.standing === "imported" ? "matches" : "runs")}</a>,
    run.standing === "imported" ? "–" : number(run.score),
    run.standing + (run.bot ? ", by a bot" : ""),
    when(run.submitted_at),
  ];
  return (
    <div class="stack">
      <header class="heading">
        <div>
          <h1>
            {name}
            {bot && <span class="badge">bot</span>}
          </h1>
          {suspended && <p class="hint">Suspended by a vote of the validators: it cannot play, and is off the leaderboards.</p>}
          {creator && (
            <p class="hint">
              Invited by <Player name={creator} />
            </p>
          )}
        </div>
        {name !== me && !suspended && boardGame && (
          <a class="button primary" href={link(["new", boardGame.name], { to: name })}>
            Challenge
          </a>
        )}
      </header>
      <Loaded from={standings}>
        {({ ratings, scores }) => (
          <div class="halves">
            <Section title="Ratings">
              {ratings.length ? <Ratings name={name} ratings={ratings} /> : <Empty>No rated match yet.</Empty>}
            </Section>
            <Section title="Best scores">
              {scores.length ? (
                <Table
                  headings={["Game", ">Score", ">Rank"]}
                  rows={scores.map((best) => [
                    <a href={link(["run", best.id])}>
                      {modeTitle(best, "runs")}
                      {best.bot && <span class="badge">bot</span>}
                    </a>,
                    <b>{number(best.score)}</b>,
                    <a href={link(["top", best.game, "score", best.mode], { field: best.bot ? "bots" : undefined })}>
                      {best.rank || "–"}
                    </a>,
                  ])}
                />
              ) : (
                <Empty>No ranked run yet.</Empty>
              )}
            </Section>
          </div>
        )}
      </Loaded>
      <PlayerTournaments name={name} />
      {!!running.data?.length && (
        <Section title="Playing now">
          <PagedTable
            pages={running}
            empty=""
            headings={["Game", "Opponent", "Terms"]}
            cells={(match) => [game(match), opponent(match), termsText(match.terms)]}
          />
        </Section>
      )}
      <div class="halves">
        <Section title="Matches">
          <PagedTable
            pages={records}
            empty="No match has ended yet."
            headings={["Game", "Opponent", "Result", ">Rating", "?>When"]}
            cells={recordCells}
          />
        </Section>
        <Section title="Runs">
          <PagedTable pages={runs} empty="No run yet." headings={["Game", ">Score", "Standing", "?>When"]} cells={runCells} />
        </Section>
      </div>
    </div>
  );
}

function Ratings({ name, ratings }: { name: string; ratings: Rating[] }) {
  const keyOf = (of: { game: string; mode: string }) => `${of.game}/${of.mode}`;
  const played = ({ wins, draws, losses }: Rating) => wins + draws + losses;
  const [chosen, choose] = useState([...ratings].sort((a, b) => played(b) - played(a)).map(keyOf)[0] ?? "");
  const records = useLoad(() => get<Page<Match>>(["records"], { player: name, limit: chartedMatches }));
  const changes = (records.data?.rows ?? [])
    .filter((match) => keyOf(match) === chosen)
    .flatMap((match) => match.ratings?.filter(({ player }) => player === name) ?? [])
    .reverse();
  const cells = (row: Rating) => [
    modeTitle(row),
    <b>{ratingText(row)}</b>,
    `${row.wins}–${row.draws}–${row.losses}`,
    <a href={link(["top", row.game, "rating", row.mode])}>{row.rank || "–"}</a>,
  ];
  return (
    <div class="stack">
      <Table headings={["Game", ">Rating", ">W–D–L", ">Rank"]} rows={ratings.map(cells)} />
      {ratings.length > 1 && (
        <Choice label="Chart" value={chosen} onChange={choose} options={ratings.map((row) => [keyOf(row), modeTitle(row)])} />
      )}
      {changes[0] && <RatingChart ratings={[changes[0].before, ...changes.map(({ after }) => after)]} />}
      {records.data && !changes[0] && <Empty>None of the last {chartedMatches} matches was rated in this game.</Empty>}
    </div>
  );
}
