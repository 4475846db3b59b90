import { useRef } from "preact/hooks";
import { get } from "../chain/http";
import type { Page, Tournament, TournamentResult } from "../chain/rows";
import { useLoad } from "../ui/load";

export const maxRows = 1000;

export const readTournament = (id: number, crosstable = false) => get<Tournament>(["tournaments", id], { crosstable });

/** Follows a tournament. The crosstable is most of a large one's bytes, so it is read only while it is looked at. */
export const useTournament = (id: number, crosstable = false) =>
  useLoad(
    () => readTournament(id, crosstable),
    [id, crosstable],
    { tournament: id },
    (event) => event.id === id || event.type === "attempt",
  );

/** Reads all that the standings rest on. Results never change, so each is read once. */
export function useResults(t: Tournament) {
  const known = useRef<TournamentResult[]>([]);
  return useLoad(async () => {
    while (known.current.length < t.results) {
      const from = known.current.length + 1;
      const { rows } = await get<Page<TournamentResult>>(["tournaments", t.id, "results"], { from, limit: maxRows });
      if (!rows.length) break;
      // Another reading may have got there first.
      known.current = [...known.current, ...rows.slice(known.current.length + 1 - from)];
    }
    return known.current;
  }, t.results);
}

/** A bye scores as a whole pairing. */
export const matchesOf = (t: Tournament, result: TournamentResult) =>
  result.kind === "bye" ? (t.pairings?.games ?? 0) : result.matches;

/** What a result gave a player, or undefined if it is played again. */
export function pointsOf(t: Tournament, result: TournamentResult, player: string): number | undefined {
  if (result.kind === "aborted" || result.kind === "unclaimed") return undefined;
  return matchesOf(t, result) * (result.winner === player ? 1 : result.winner === "draw" ? 0.5 : 0);
}
