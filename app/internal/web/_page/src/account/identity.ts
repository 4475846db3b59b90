import { hexToBytes } from "@noble/hashes/utils.js";
import { chain, now } from "../chain/chain";
import { get } from "../chain/http";
import type { Account, AccountKey, Inbox, Page } from "../chain/rows";
import { type Action, publicKeyOf, send } from "../chain/send";
import { nudge } from "../chain/watch";
import { Cell, useCell } from "../ui/cell";
import { keepReading } from "../ui/load";
import { day } from "../ui/words";
import { aside, hold, type Identity, identity, newKey, openKeyring, revise } from "./keyring";

export { identity };

export const inbox = new Cell<Inbox | undefined>(undefined);

export const namePattern = /^[a-z][a-z0-9._-]{0,31}$/;
/** The chain refuses these. Where an invitation is needed, it would tell only the member who invites. */
const reservedNames = ["none", "draw", "local", "computer"];

/** Returns the name that this browser can sign for, or "". */
export function useMe(): string {
  const held = useCell(identity);
  return held?.accepted ? held.name : "";
}

export function act(action: Action) {
  if (!identity.value) return Promise.reject(new Error("pick a name first"));
  return send(identity.value, action);
}

export function readName(typed: string): string {
  const name = typed.trim().toLowerCase();
  if (!namePattern.test(name)) throw new Error("a name is 1 to 32 of a-z 0-9 . _ -, starting with a letter");
  if (reservedNames.includes(name)) throw new Error(`the name ${name} is reserved: choose another`);
  return name;
}

export async function findAccount(name: string): Promise<Account | undefined> {
  const { rows } = await get<Page<Account>>(["accounts"], { from: name, limit: 1 });
  return rows[0]?.name === name ? get<Account>(["accounts", name]) : undefined;
}

export const listedKey = (account: Account | undefined, publicKey: string) =>
  account?.keys?.find((key) => key.public_key === publicKey);

export const hasExpired = ({ expires }: Pick<AccountKey, "expires">) => !!expires && Date.parse(expires) <= now();

type Standing = Pick<Identity, "accepted" | "lapse" | "role" | "expires">;

/** Compares a key with its account, if that exists. */
export function standingOf(held: Identity, account: Account | undefined): Standing {
  const listed = listedKey(account, publicKeyOf(held.seed));
  const { role, expires } = listed ?? held;
  function lapse() {
    // The chain drops a key some time after it has expired.
    if (listed || held.accepted) return hasExpired({ expires }) ? "expired" : listed ? undefined : removal[role];
    return held.lapse ?? (account && role === "active" ? "taken" : undefined);
  }
  return { role, expires, lapse: lapse(), accepted: !!listed && !lapse() };
}

const removal = { play: "revoked", active: "replaced" } as const;

/** Stores a key for a name before the chain hears of it, so that no lost answer can lose the name. */
export async function claim(typed: string): Promise<Identity> {
  const name = readName(typed);
  const account = await findAccount(name);
  // The name may be on its way to a key that this browser made earlier, or have got there.
  const earlier = [identity.value, ...aside.value].find((key) => key?.name === name && key.role === "active");
  const key = earlier ?? newKey(name, "active");
  const claimed = { ...key, ...standingOf(key, account) };
  if (claimed.lapse) throw new Error(`the name ${name} is taken: choose another, or use “I have an account”`);
  hold(claimed);
  return claimed;
}

export const needsInvitation = () => chain.signUp !== "anyone";

export async function register(held: Identity): Promise<void> {
  try {
    await send(held, { case: "createAccount", value: { name: held.name, publicKey: hexToBytes(publicKeyOf(held.seed)) } });
  } catch (error) {
    // An earlier try with the same key may be what took the name.
    if (!standingOf(held, await findAccount(held.name)).accepted) throw error;
  }
  revise(held, { accepted: true });
}

export async function askForPlayKey(typed: string): Promise<void> {
  const name = readName(typed);
  if (!(await findAccount(name))) throw new Error(`there is no account ${name} on this chain`);
  hold(newKey(name, "play"));
}

/** Learns what has become of the key, and reads the inbox if it can sign. */
async function review(held: Identity): Promise<Inbox | undefined> {
  const standing = standingOf(held, await (held.accepted ? get<Account>(["accounts", held.name]) : findAccount(held.name)));
  if (identity.value === held) revise(held, standing);
  return standing.accepted ? get<Inbox>(["accounts", held.name, "inbox"]) : undefined;
}

/** Follows a key's account, until the result is called. */
function follow(held: Identity): () => void {
  const topic = held.accepted ? { account: held.name } : {};
  let timer: number | undefined;
  const stop = keepReading(
    () => review(held),
    topic,
    ({ data, error }) => {
      if (!error) inbox.set(data);
      // No event tells of an expiry. A timer cannot wait for a month.
      clearTimeout(timer);
      if (data && held.expires) timer = setTimeout(() => nudge(topic), Math.min(Date.parse(held.expires) - now(), day));
    },
  );
  return () => {
    stop();
    clearTimeout(timer);
  };
}

export function startIdentity(): void {
  let stop: (() => void) | undefined;
  identity.follow(() => {
    stop?.();
    inbox.set(undefined);
    stop = identity.value && follow(identity.value);
  });
  openKeyring();
}
