import { publicKeyOf } from "../chain/send";
import { saveFile } from "../ui/share";
import { findAccount, hold, type Identity, keyOn, readName } from "./identity";

const keyFormat = 1;
const maxKeyFileBytes = 16 << 10;

/** Saves the file that `arcade key import` reads. */
export function backUp(held: Identity): void {
  const { name, role, seed } = held;
  saveFile(`${name}.${role}.json`, { format: keyFormat, name, role, public_key: publicKeyOf(seed), seed });
  hold({ ...held, backedUp: true });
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

export async function restore(text: string, typedName: string): Promise<void> {
  const parsed = parseKey(text);
  if (!parsed.name && !typedName.trim()) throw new Error("a bare seed does not say whose it is: fill in the account's name");
  const name = readName(parsed.name ?? typedName);
  const account = await findAccount(name);
  if (!account) throw new Error(`there is no account ${name} on this chain`);
  const key = keyOn(account, parsed.seed);
  if (!key) throw new Error(`this is not a key of ${name} on this chain, or it has expired or was revoked`);
  hold({ name, seed: parsed.seed, role: key.role, accepted: true, backedUp: true });
}
