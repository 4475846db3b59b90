import { bytesToHex, hexToBytes, randomBytes } from "@noble/hashes/utils.js";
import { chain, now } from "../chain/chain";
import { get, Refusal } from "../chain/http";
import type { Account, Inbox, Page } from "../chain/rows";
import { type Action, publicKeyOf, type Signer, send } from "../chain/send";
import { keep, recall, whenAnotherTabKeeps } from "../chain/storage";
import { Code } from "../gen/arcade/v1/code_pb";
import { Cell, useCell } from "../ui/cell";
import { keepReading } from "../ui/load";

/** The key that this browser holds. It is accepted once the chain lists it for the account. */
export interface Identity extends Signer {
  role: "active" | "play";
  accepted: boolean;
  backedUp?: boolean;
}

export const identity = new Cell<Identity | undefined>(undefined);
export const inbox = new Cell<Inbox | undefined>(undefined);

/** Returns the name that this browser can sign for, or "". */
export function useMe(): string {
  const held = useCell(identity);
  return held?.accepted ? held.name : "";
}

export function act(action: Action) {
  if (!identity.value) return Promise.reject(new Error("pick a name first"));
  return send(identity.value, action);
}

export function hold(next: Identity | undefined): void {
  if (!keep("identity", next))
    throw new Error("this browser lets the page store nothing, so a key would be lost: allow site data for it");
  identity.set(next);
}

export function readName(typed: string): string {
  const name = typed.trim().toLowerCase();
  if (!/^[a-z][a-z0-9._-]{0,31}$/.test(name)) throw new Error("a name is 1 to 32 of a-z 0-9 . _ -, starting with a letter");
  return name;
}

export async function findAccount(name: string): Promise<Account | undefined> {
  const { rows } = await get<Page<Account>>(["accounts"], { from: name, limit: 1 });
  return rows[0]?.name === name ? get<Account>(["accounts", name]) : undefined;
}

export function keyOn(account: Account | undefined, seed: string) {
  const publicKey = publicKeyOf(seed);
  return account?.keys?.find((key) => key.public_key === publicKey && (!key.expires || Date.parse(key.expires) > now()));
}

const newSeed = () => bytesToHex(randomBytes(32));

export async function signUp(typed: string): Promise<void> {
  const name = readName(typed);
  if (await findAccount(name)) throw new Error(`the name ${name} is taken: choose another, or use “I have an account”`);
  const fresh: Identity = { name, seed: newSeed(), role: "active", accepted: false };
  if (chain.signUp !== "anyone") return hold(fresh);
  // The key is stored first, so that a lost answer cannot lose the name.
  if (!keep("identity", fresh)) return hold(fresh);
  try {
    await register(fresh);
  } catch (error) {
    hold(error instanceof Refusal && error.code !== Code.OUTCOME_UNKNOWN ? undefined : fresh);
    throw error;
  }
}

export async function register(held: Identity): Promise<void> {
  await send(held, { case: "createAccount", value: { name: held.name, publicKey: hexToBytes(publicKeyOf(held.seed)) } });
  hold({ ...held, accepted: true });
}

export async function askForPlayKey(typed: string): Promise<void> {
  const name = readName(typed);
  if (!(await findAccount(name))) throw new Error(`there is no account ${name} on this chain`);
  hold({ name, seed: newSeed(), role: "play", accepted: false });
}

/** Learns whether the key was accepted, revoked or has expired. */
async function review(held: Identity): Promise<Inbox | undefined> {
  const key = keyOn(await (held.accepted ? get<Account>(["accounts", held.name]) : findAccount(held.name)), held.seed);
  if (identity.value === held && (held.accepted !== !!key || (key && key.role !== held.role))) {
    hold({ ...held, accepted: !!key, role: key?.role ?? held.role });
  }
  return key && get<Inbox>(["accounts", held.name, "inbox"]);
}

export function startIdentity(): void {
  let stop = () => {};
  identity.follow(() => {
    const held = identity.value;
    stop();
    inbox.set(undefined);
    if (held)
      stop = keepReading(
        () => review(held),
        held.accepted ? { account: held.name } : {},
        ({ data, error }) => error || inbox.set(data),
      );
  });
  const read = () => identity.set(recall<Identity>("identity"));
  whenAnotherTabKeeps("identity", read);
  read();
}
