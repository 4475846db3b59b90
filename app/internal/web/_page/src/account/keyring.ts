// The keys that this browser keeps: one in use, and any that were put aside. Only forget deletes one.
import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import type { Signer } from "../chain/send";
import { keep, recall, whenAnotherTabKeeps } from "../chain/storage";
import { Cell } from "../ui/cell";

/** Why a key cannot sign for its name. A name is "taken" if it got another key first. */
export type Lapse = "revoked" | "expired" | "replaced" | "taken";

export interface Identity extends Signer {
  role: "active" | "play";
  /** Set while the chain lists the key for the account. A key with neither this nor a lapse is waiting. */
  accepted: boolean;
  lapse?: Lapse;
  expires?: string;
  /** Set once the page has read the key back from a file. */
  backedUp?: boolean;
}

export const identity = new Cell<Identity | undefined>(undefined);
export const aside = new Cell<Identity[]>([]);

export const newKey = (name: string, role: Identity["role"]): Identity => ({
  name,
  role,
  seed: bytesToHex(randomBytes(32)),
  accepted: false,
});

export const isSame = (key: Signer | undefined, other: Signer) => key?.seed === other.seed && key.name === other.name;

/** Changes start from the storage, since another tab may have written it a moment ago. */
const stored = () => ({ used: recall<Identity>("identity"), others: recall<Identity[]>("aside") ?? [] });

function show(): void {
  const { used, others } = stored();
  if (JSON.stringify(used) !== JSON.stringify(identity.value)) identity.set(used);
  aside.set(others);
}

function write(place: "identity" | "aside", value: unknown): void {
  if (!keep(place, value))
    throw new Error("this browser lets the page store nothing, so a key would be lost: allow site data for it");
}

/** Puts the key in use aside, and uses the next, if one is given. */
export function hold(next?: Identity): void {
  const { used, others } = stored();
  const all = used ? [used, ...others] : others;
  // In this order, a write that fails leaves every key stored.
  write("aside", all);
  write("identity", next);
  write("aside", next ? all.filter((key) => !isSame(key, next)) : all);
  show();
  // Only a secure page may ask that its data be kept when the disk runs short.
  if (next?.role === "active") void navigator.storage?.persist();
}

/** Records news of the key in use. It does nothing if that is another key by now. */
export function revise(key: Signer, news: Partial<Identity>): void {
  const { used } = stored();
  if (isSame(used, key)) write("identity", { ...used, ...news });
  show();
}

export function forget(key: Signer): void {
  const { used, others } = stored();
  if (isSame(used, key)) write("identity", undefined);
  write(
    "aside",
    others.filter((other) => !isSame(other, key)),
  );
  show();
}

export function openKeyring(): void {
  whenAnotherTabKeeps("identity", show);
  whenAnotherTabKeeps("aside", show);
  show();
}
