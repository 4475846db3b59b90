import type { Tournament } from "../chain/rows";

/** The seeds that meet in a round of one cycle, from 0, by Berger's tables. With an odd number, one is beyond the last. */
function berger(players: number, round: number): number[][] {
  const n = players + (players % 2);
  const pivot = (round * n) / 2;
  const seed = (offset: number) => ((pivot + offset + n - 1) % (n - 1)) + 1;
  return Array.from({ length: n / 2 }, (_, i) => (i ? [seed(i), seed(-i)] : round % 2 ? [n, seed(0)] : [seed(0), n]));
}

const gauntlet = (players: number) => Array.from({ length: players - 1 }, (_, i) => (i % 2 ? [i + 2, 1] : [1, i + 2]));

/** Who meets in a round, as far as that is known before their games begin. */
export function scheduled(t: Tournament, round: number): [string, string][] {
  if (t.format === "swiss")
    return round === t.round ? t.standings.flatMap(({ player, opponent }) => (opponent ? [[player, opponent]] : [])) : [];
  if (t.final || t.status === "cancelled" || !t.pairings) return [];
  const bySeed = new Map(t.standings.flatMap(({ seed, player }) => (seed ? [[seed, player]] : [])));
  const cycle = t.rounds / t.pairings.rounds;
  const seeds = t.format === "gauntlet" ? gauntlet(bySeed.size) : berger(bySeed.size, (round - 1) % cycle);
  // Every other cycle changes who moves first.
  const swapped = Math.floor((round - 1) / cycle) % 2;
  return seeds.flatMap((pair) => {
    const [first, second] = (swapped ? pair.reverse() : pair).map((seed) => bySeed.get(seed));
    return first && second ? [[first, second]] : [];
  });
}
