import { chain } from "../chain/chain";
import { get } from "../chain/http";
import type { Match, Page, Place, Tournament } from "../chain/rows";
import { useTask } from "../ui/load";
import { Problem } from "../ui/parts";
import { Certificate, saveFile, saveText } from "../ui/share";
import { maxRows, readTournament } from "./read";

/** A spreadsheet takes a cell that starts with one of these for a formula. */
const cell = (value: unknown) =>
  `"${String(value ?? "")
    .replace(/^[=+\-@\t\r]/, "'$&")
    .replaceAll('"', '""')}"`;

/** The columns are those of `arcade export`. */
function standingsCSV(t: Tournament): string {
  const swiss = (field: keyof Place) => (t.format === "swiss" ? [field] : []);
  const fields: (keyof Place)[] = t.contest
    ? ["rank", "player", "score", "attempts", "runs", "withdrawn"]
    : [
        "rank",
        "player",
        "points",
        ...swiss("buchholz"),
        "sonneborn_berger",
        "wins",
        "draws",
        "losses",
        ...swiss("byes"),
        "withdrawn",
      ];
  const interventions = t.interventions.map(({ at, action, player = "" }) => `${at} ${action} ${player}`.trim()).join(" | ");
  const rows = t.standings.map((place) => {
    const reason = t.interventions.find(({ player }) => player === place.player)?.reason;
    return [...fields.map((field) => [place[field]].flat().join(" ")), reason, t.status, interventions].map(cell);
  });
  // The byte order mark tells a spreadsheet that this is UTF-8.
  return `\ufeff${[[...fields, "reason", "status", "interventions"], ...rows].map((row) => `${row.join()}\r\n`).join("")}`;
}

/** Saves the file of games that `arcade verify` reads. An aborted match was played again, and is left out. */
async function saveGames(id: number) {
  const tournament = await readTournament(id, true);
  const matches: Match[] = [];
  for (let [before, more] = ["", true]; more; ) {
    const page = await get<Page<Match>>(["records"], { tournament: id, before, limit: maxRows });
    matches.push(...page.rows.filter(({ aborted }) => !aborted));
    [before, more] = [page.next_key, page.more];
  }
  const games = matches.reverse().map((match) => {
    const { game, mode, rules, host, challenger, winner, reason, moves, round } = match;
    const occasion = { tournament: id, event: tournament.name, round, date: match.started_at };
    return {
      format: 1,
      game,
      mode,
      rules,
      id: match.id,
      chain_id: chain.id,
      host,
      challenger,
      winner,
      reason,
      moves,
      ...occasion,
    };
  });
  saveFile(`arcade-${id}.json`, { format: 1, tournament, games });
}

export function Downloads({ tournament: t }: { tournament: Tournament }) {
  const task = useTask();
  if (t.status === "open") return null;
  return (
    <section class="card stack downloads">
      <h2>Downloads</h2>
      <div class="buttons">
        <button type="button" onClick={() => saveText(`arcade-${t.id}.csv`, "text/csv", standingsCSV(t))}>
          Standings, CSV
        </button>
        {t.pairings && (
          <button type="button" disabled={task.busy} onClick={() => task.run(() => saveGames(t.id))}>
            Games, JSON
          </button>
        )}
        {t.final && <Certificate id={t.id} />}
      </div>
      <Problem error={task.error} />
      <p class="hint">
        {t.final ? "With the certificate" : "At the end there is a certificate, with which"}{" "}
        <code class="whole">arcade verify</code> replays every game and works out the standings again, without a node.
      </p>
    </section>
  );
}
