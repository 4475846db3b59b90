import { publicKeyOf } from "../chain/send";
import { saveFile } from "../ui/share";
import { findAccount, readName, standingOf } from "./identity";
import { hold, type Identity, revise } from "./keyring";

const keyFormat = 1;
const maxKeyFileBytes = 16 << 10;

export const keyFileName = ({ name, role }: Identity) => `${name}.${role}.json`;

/** Offers the file that `arcade key import` reads. */
export function download(held: Identity): void {
  const { name, role, seed } = held;
  saveFile(keyFileName(held), { format: keyFormat, name, role, public_key: publicKeyOf(seed), seed });
}

/** Unlike file.text(), a FileReader honours a byte order mark, so it reads the UTF-16 that Windows tools save. */
export async function readKeyFile(file: File): Promise<string> {
  if (file.size > maxKeyFileBytes) throw new Error("that file is too large to be a key");
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

function parseKey(pasted: string): { name?: string; seed: string } {
  // Neither form needs any space, and mail and chat add many kinds.
  const text = pasted.replace(/\s/g, "").replace(/^```(json)?|```$/g, "");
  const isSeed = (seed: unknown): seed is string => typeof seed === "string" && /^[0-9a-f]{64}$/i.test(seed);
  const bare = text.replace(/^0x/, "");
  if (isSeed(bare)) return { seed: bare.toLowerCase() };
  let file: Record<string, unknown>;
  try {
    file = { ...JSON.parse(text) };
  } catch {
    throw new Error("this is neither a whole key file nor a seed of 64 hexadecimal digits");
  }
  if (Number(file.format) > keyFormat) throw new Error("this key file is of a newer format than the page reads");
  if (file.encrypted_seed)
    throw new Error("this key has a passphrase, which the page cannot open: approve this browser with it instead");
  if (!isSeed(file.seed) || typeof file.name !== "string") throw new Error("this key file lacks its name or its seed");
  if (String(file.public_key).toLowerCase() !== publicKeyOf(file.seed))
    throw new Error("this key file is damaged: its seed does not match its public key");
  return { name: file.name, seed: file.seed.toLowerCase() };
}

/** Uses a key that the chain lists for a name. */
export async function adopt(name: string, seed: string, backedUp?: boolean): Promise<void> {
  const account = await findAccount(name);
  if (!account) throw new Error(`there is no account ${name} on this chain`);
  const key: Identity = { name, seed, role: "play", accepted: false, backedUp };
  const standing = standingOf(key, account);
  if (standing.lapse) throw new Error(`this key of ${name} has expired`);
  if (!standing.accepted) throw new Error(`this is not a key of ${name} on this chain, or it has expired or was revoked`);
  hold({ ...key, ...standing });
}

export async function restore(text: string, typedName: string): Promise<void> {
  const parsed = parseKey(text);
  if (!parsed.name && !typedName.trim()) throw new Error("a bare seed does not say whose it is: fill in the account's name");
  await adopt(readName(parsed.name ?? typedName), parsed.seed, true);
}

/** A page cannot tell whether a download was saved, so a backup counts only once it has been read back. */
export async function checkBackup(held: Identity, file: File): Promise<void> {
  if (parseKey(await readKeyFile(file)).seed !== held.seed)
    throw new Error("that file holds another key: download this one again");
  revise(held, { backedUp: true });
}
