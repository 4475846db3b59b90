import { useState } from "preact/hooks";
import { get } from "../chain/http";
import type { Match, Page, Tournament, TournamentResult } from "../chain/rows";
import { useLoad } from "../ui/load";
import { Pager, pageOf } from "../ui/pager";
import { Empty, Loaded, Player, Table } from "../ui/parts";
import { amend, link } from "../ui/route";
import { Steady } from "../ui/steady";
import { number } from "../ui/words";
import { maxRows, pointsOf, useResults } from "./read";
import { scheduled } from "./schedule";
import { rowsOnPage } from "./standings";
import { entrantLink, pointsText, rankText, tournamentLink } from "./words";

interface Props {
  tournament: Tournament;
  me: string;
  results: TournamentResult[];
  /** If set, only this player's results are shown, and perhaps only those against one opponent. */
  player: string;
  against: string;
}

/** A game of a pairing: over, or else running. */
type Game = { id?: number; result?: TournamentResult };

interface Pairing {
  round: number;
  left: string;
  right: string;
  games: Game[];
}

/** How far a player's own list looks ahead. */
const roundsAhead = 20;

const lastRound = (t: Tournament) => (t.format === "swiss" || t.final ? t.round : t.rounds);

export function Results({ tournament: t, me, query }: { tournament: Tournament; me: string; query: URLSearchParams }) {
  const results = useResults(t);
  const [player, against] = [query.get("player") ?? "", query.get("against") ?? ""];
  const place = t.standings.find((other) => other.player === player);
  const round = Math.min(Math.max(Math.floor(Number(query.get("round"))) || t.round, 1), lastRound(t));
  const props = { tournament: t, me, player, against };
  return (
    <>
      {player && (
        <div class="toolbar">
          <p>
            <Player name={player} />
            {against ? ` against ${against}` : place && t.started_at && ` is ${rankText(t, place)}`}
          </p>
          <a class="button" href={tournamentLink(t.id, { tab: "results" })}>
            All players
          </a>
        </div>
      )}
      <Loaded from={results}>
        {(all) =>
          t.contest ? <Attempts key={player} {...props} results={all} /> : <Rounds {...props} results={all} round={round} />
        }
      </Loaded>
    </>
  );
}

/** Gathers the games of some rounds into pairings, with those whose first game has yet to begin. */
function pairingsOf(t: Tournament, rounds: number[], results: TournamentResult[], running: Match[]): Pairing[] {
  const pairings = new Map<string, Pairing>();
  function add(round: number, left: string, right: string, game?: Game) {
    if (!rounds.includes(round)) return;
    const key = [round, ...[left, right].sort()].join("/");
    const pairing = pairings.get(key) ?? { round, left, right, games: [] };
    pairings.set(key, pairing);
    if (game && !(game.id && pairing.games.some(({ id }) => id === game.id))) pairing.games.push(game);
  }
  for (const result of results) add(result.round, result.host, result.challenger, { id: result.id, result });
  for (const { round = 0, host, challenger, id } of running) add(round, host, challenger, { id });
  for (const round of rounds) for (const [left, right] of scheduled(t, round)) add(round, left, right);
  return [...pairings.values()];
}

function Rounds({ tournament: t, me, results, player, against, round }: Props & { round: number }) {
  const playing = t.standings.map((place) => place.playing);
  const running = useLoad(() => get<Page<Match>>(["matches"], { tournament: t.id, limit: maxRows }), playing);
  const [turned, turn] = useState({ view: "", page: 0 });
  if (!t.round) return <Empty>The pairings are drawn at the start.</Empty>;

  const view = player ? `${player}/${against}` : String(round);
  const page = turned.view === view ? turned.page : 0;
  const rounds = player ? Array.from({ length: Math.min(lastRound(t), t.round + roundsAhead) }, (_, i) => i + 1) : [round];
  const has = (pairing: Pairing, name: string) => pairing.left === name || pairing.right === name;
  const seeds = new Map(t.standings.map((place) => [place.player, place.player === me ? -1 : place.seed]));
  // Seeds never change, so neither does the order of a round.
  const order = ({ left, right }: Pairing) => Math.min(seeds.get(left) ?? Infinity, seeds.get(right) ?? Infinity);
  const shown = pairingsOf(t, rounds, results, running.data?.rows ?? [])
    .filter((pairing) => !player || (has(pairing, player) && (!against || has(pairing, against))))
    .map((pairing) => (player && pairing.right === player ? { ...pairing, left: player, right: pairing.left } : pairing))
    .sort((a, b) => a.round - b.round || order(a) - order(b));
  const show = (to: number) => amend(tournamentLink(t.id, { tab: "results", round: to }));
  return (
    <>
      <div class="toolbar">
        {!player && (
          <div class="pager">
            <button type="button" aria-label="Previous round" disabled={round === 1} onClick={() => show(round - 1)}>
              ‹
            </button>
            <b>Round {round}</b>
            <button type="button" aria-label="Next round" disabled={round === lastRound(t)} onClick={() => show(round + 1)}>
              ›
            </button>
          </div>
        )}
        <Pager page={page} size={rowsOnPage} total={shown.length} onTurn={(to) => turn({ view, page: to })} />
      </div>
      <Steady key={player ? `${view}/${page}` : page} value={pageOf(shown, page, rowsOnPage)}>
        {(pairings) =>
          pairings.length ? (
            <ol class="pairings">
              {pairings.map((pairing) => (
                <PairingRow
                  key={`${pairing.round}/${pairing.left}`}
                  tournament={t}
                  pairing={pairing}
                  me={me}
                  numbered={!!player}
                />
              ))}
            </ol>
          ) : (
            <Empty>No game yet.</Empty>
          )
        }
      </Steady>
    </>
  );
}

const remarks: Partial<Record<TournamentResult["kind"], string>> = {
  forfeit: "forfeit",
  unplayed: "not played",
  aborted: "aborted",
  unclaimed: "aborted",
};

function PairingRow(props: { tournament: Tournament; pairing: Pairing; me: string; numbered: boolean }) {
  const { tournament, pairing, me, numbered } = props;
  const { round, left, right, games } = pairing;
  const scored = (name: string, among: Game[]) =>
    among.reduce((sum, { result }) => sum + ((result && pointsOf(tournament, result, name)) ?? 0), 0);
  const score = (among: Game[]) => `${pointsText(scored(left, among))}–${pointsText(scored(right, among))}`;
  const side = (name: string, other: string) => (
    <a class={scored(name, games) > scored(other, games) ? "name ahead" : "name"} href={entrantLink(tournament, name)}>
      {name}
    </a>
  );
  const chip = (game: Game, i: number) => {
    const { id, result } = game;
    const points = result && games.length > 1 && pointsOf(tournament, result, left) !== undefined ? score([game]) : "";
    const text = result ? `${points} ${remarks[result.kind] ?? ""}`.trim() || "replay" : "live";
    return (
      <a key={i} class={result ? "chip" : "chip live"} href={id ? link(["match", id]) : undefined}>
        {text}
      </a>
    );
  };
  return (
    <li class={left === me || (right && right === me) ? "marked" : undefined}>
      <span class="hint">{numbered && `R${round}`}</span>
      {side(left, right)}
      <b>{right ? (games.some(({ result }) => result) ? score(games) : "–") : `+${pointsText(scored(left, games))}`}</b>
      {right ? side(right, left) : <span class="hint">bye</span>}
      <span class="chips">{right && games.map(chip)}</span>
    </li>
  );
}

function Attempts({ tournament: t, results, player }: Props) {
  const [page, turn] = useState(0);
  const counted = new Set(t.standings.flatMap(({ runs }) => runs));
  const shown = results.filter(({ host }) => !player || host === player).reverse();
  if (!shown.length) return <Empty>No attempt has ended yet.</Empty>;
  const cells = ({ number: n, host, score, id = 0 }: TournamentResult) => [
    <span class="hint">{n}</span>,
    <a class="name" href={entrantLink(t, host)}>
      {host}
    </a>,
    counted.has(id) ? <b title="It counts in the standings">{number(score)}</b> : <span class="hint">{number(score)}</span>,
    <a href={link(["run", id])}>Replay</a>,
  ];
  return (
    <>
      <div class="toolbar">
        <Pager page={page} size={rowsOnPage} total={shown.length} onTurn={turn} />
      </div>
      <Steady key={page} value={pageOf(shown, page, rowsOnPage)}>
        {(rows) => <Table headings={["#", "Player", ">Score", ">Run"]} rows={rows.map(cells)} />}
      </Steady>
    </>
  );
}
