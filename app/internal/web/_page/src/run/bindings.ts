// What a player has chosen about the keyboard. It holds for runs and attempts alike.
import type { Key } from "../chain/rows";
import { keep, recall } from "../chain/storage";
import { Cell, useCell } from "../ui/cell";

/** In milliseconds: how long a key is held before it repeats, and then how often it does. */
export interface Repeat {
  delay: number;
  interval: number;
}

export const defaultRepeat: Repeat = { delay: 167, interval: 33 };

/** No input of a game, but it has a key like one. */
export const pauseKey: Key = { names: ["space"], label: "pause", input: -1 };

/** The names of the keys, by the input that they were bound to. */
type Chosen = Record<number, string[]>;

interface Settings {
  repeat?: Repeat;
  games?: Record<string, Chosen | undefined>;
}

/** The settings once they were changed in this visit, so that they hold even where nothing can be stored. */
const changed = new Cell<Settings | undefined>(undefined);

const settings = () => changed.value ?? recall<Settings>("controls") ?? {};

function change(part: (before: Settings) => Settings) {
  const before = recall<Settings>("controls") ?? settings();
  changed.set({ ...before, ...part(before) });
  keep("controls", changed.value);
}

const chooseKeys = (game: string, chosen?: Chosen) => change(({ games }) => ({ games: { ...games, [game]: chosen } }));

export const chosenRepeat = () => settings().repeat ?? defaultRepeat;

export const chooseRepeat = (repeat: Repeat) => change(() => ({ repeat }));

export function restoreDefaults(game: string): void {
  chooseKeys(game);
  chooseRepeat(defaultRepeat);
}

/** Returns a game's keys, and last the pause, under the names that the player has given them. */
export function useBindings(game: string, keys: Key[]): Key[] {
  useCell(changed);
  const chosen = settings().games?.[game] ?? {};
  return [...keys, pauseKey].map((key) => ({ ...key, names: chosen[key.input] ?? key.names }));
}

/** Makes a name the only key of an input. What thereby loses its last key gets the input's former ones. */
export function rebind(game: string, bindings: Key[], target: Key, name: string): void {
  const without = (names: string[]) => names.filter((other) => other !== name);
  const namesOf = ({ input, names }: Key) =>
    input === target.input ? [name] : without(names).length ? without(names) : without(target.names);
  chooseKeys(game, Object.fromEntries(bindings.map((key) => [key.input, namesOf(key)])));
}

/** Names a browser's key as games do. */
export const keyName = (key: string) => (key === " " ? "space" : key.replace(/^Arrow/, "").toLowerCase());

const symbols: Record<string, string> = { left: "←", right: "→", up: "↑", down: "↓" };

export const keyText = (name = "") => symbols[name] ?? name.charAt(0).toUpperCase() + name.slice(1);

/** Returns the arrow that the game itself has for a key. Swipes and the keypad go by that, whatever the keyboard does. */
export const arrowOf = ({ names }: Key) => names.find((name) => name in symbols);
