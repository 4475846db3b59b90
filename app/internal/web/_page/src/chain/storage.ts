import { chain } from "./chain";

const format = 1;

// Chains that have had the same address must not share keys or runs.
const place = (name: string) => `arcade/${chain.id}/${name}`;

export function recall<T>(name: string): T | undefined {
  try {
    const kept = JSON.parse(localStorage.getItem(place(name)) ?? "{}");
    return kept.format === format ? kept.value : undefined;
  } catch {
    return undefined;
  }
}

/** Keeps a value, or forgets it if it is undefined. Reports whether the browser allowed that. */
export function keep(name: string, value: unknown): boolean {
  try {
    if (value === undefined) localStorage.removeItem(place(name));
    else localStorage.setItem(place(name), JSON.stringify({ format, value }));
    return true;
  } catch {
    return false;
  }
}

/** Calls react at each such change, until the result is called. */
export function whenAnotherTabKeeps(name: string, react: () => void): () => void {
  const listener = (event: StorageEvent) => (event.key === null || event.key === place(name)) && react();
  addEventListener("storage", listener);
  return () => removeEventListener("storage", listener);
}
