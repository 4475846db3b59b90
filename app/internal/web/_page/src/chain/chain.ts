import { get } from "./http";
import type { Info, Page, Rules } from "./rows";

/** What the page learns once. No view is shown before it is loaded. */
export const chain = { id: "", protocol: 1, signUp: "anyone" as Info["sign_up"], games: [] as Rules[] };

let clockError = 0;

/** The node's time in milliseconds. A device's own clock may be far off. */
export const now = () => Date.now() + clockError;

export async function readInfo(): Promise<void> {
  const info = await get<Info>(["info"]);
  // Another chain has taken over the address, and nothing on screen holds there.
  if (chain.id && chain.id !== info.chain_id) return location.reload();
  clockError = Date.parse(info.time) - Date.now();
  chain.id = info.chain_id;
  chain.protocol = info.protocol;
  chain.signUp = info.sign_up;
}

export async function loadChain(): Promise<void> {
  const [games] = await Promise.all([get<Page<Rules>>(["games"]), readInfo()]);
  chain.games = games.rows;
}

export const findGame = (name: string) => chain.games.find((game) => game.name === name);

export const findRunMode = (of: { game: string; mode: string }) => findGame(of.game)?.runs.find(({ name }) => name === of.mode);

export const gameTitle = (name: string) => findGame(name)?.title || name;

/** Names a mode only where the game has a choice of them. */
export function modeTitle(of: { game: string; mode: string }, kind: "matches" | "runs" = "matches"): string {
  return findGame(of.game)?.[kind].length === 1 ? gameTitle(of.game) : `${gameTitle(of.game)} ${of.mode}`;
}
