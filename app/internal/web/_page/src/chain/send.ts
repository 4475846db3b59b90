import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { base64Encode } from "@bufbuild/protobuf/wire";
import { getPublicKey, hashes, sign } from "@noble/ed25519";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { Code } from "../gen/arcade/v1/code_pb";
import { type ActionSchema, TxBodySchema, TxSchema } from "../gen/arcade/v1/tx_pb";
import { chain, now, readInfo } from "./chain";
import { delay, explainDelay } from "./delay";
import { get, isPassing, isRefusal, pause, post, Refusal, Unreachable } from "./http";
import type { Account, Receipt } from "./rows";

// A page on plain HTTP has no crypto.subtle.
hashes.sha512 = sha512;

const txFormat = 1;
const signingPrefix = utf8ToBytes("arcade/tx\0");
const lifetime = 120_000;
/** How long the same bytes are sent again while their fate is unknown. */
const patience = 60_000;
const resendPause = 500;
const maxSignings = 4;
/** Refusals that go away once the page has read the node's time and the key's spent nonces again. */
const mistimed = [Code.NONCE_USED, Code.NONCE_TOO_OLD, Code.NONCE_AHEAD, Code.EXPIRED];

export type Action = NonNullable<MessageInitShape<typeof ActionSchema>["kind"]>;

export interface Signer {
  name: string;
  seed: string;
}

export const publicKeyOf = (seed: string) => bytesToHex(getPublicKey(hexToBytes(seed)));

export const microseconds = (ms: number) => BigInt(Math.round(ms * 1000));

let lastNonce = 0;

function signed(signer: Signer, kind: Action): Uint8Array {
  // The random last digits keep two tabs from choosing the same nonce.
  lastNonce = Math.max(lastNonce + 1, Math.floor((now() + Math.random()) * 1000));
  const seed = hexToBytes(signer.seed);
  const fields = create(TxBodySchema, {
    format: txFormat,
    chainId: chain.id,
    account: signer.name,
    publicKey: getPublicKey(seed),
    nonce: BigInt(lastNonce),
    expires: microseconds(now() + lifetime),
    actions: [{ kind }],
  });
  const body = toBinary(TxBodySchema, fields);
  return toBinary(TxSchema, create(TxSchema, { body, signature: sign(concatBytes(signingPrefix, body), seed) }));
}

/** Signs an action and resolves once it has succeeded for good. It signs again only if the first bytes surely did nothing. */
export async function send(signer: Signer, action: Action): Promise<Receipt> {
  for (let signings = 1; ; signings++) {
    const { receipt, resent } = await explainDelay(deliver(signed(signer, action)));
    if (receipt.code === Code.OK) return receipt;
    if (resent || !mistimed.includes(receipt.code) || signings === maxSignings)
      throw new Refusal(receipt.code, receipt.error ?? "");
    await readInfo();
    lastNonce = action.case === "createAccount" && action.value.name === signer.name ? 0 : await spentNonce(signer);
  }
}

async function spentNonce({ name, seed }: Signer): Promise<number> {
  const [account, publicKey] = [await get<Account>(["accounts", name]), publicKeyOf(seed)];
  return account.keys?.find((key) => key.public_key === publicKey)?.nonce ?? 0;
}

/** Sends the same bytes, which cannot act twice, until their outcome is known. */
async function deliver(tx: Uint8Array): Promise<{ receipt: Receipt; resent: boolean }> {
  let resent = false;
  for (const deadline = performance.now() + patience; performance.now() < deadline; await pause(resendPause)) {
    try {
      const receipt = await offer(tx, resent);
      resent ||= receipt.code === Code.OUTCOME_UNKNOWN;
      const waits = [Code.OUTCOME_UNKNOWN, Code.BUSY, Code.BLOCK_FULL].includes(receipt.code);
      if (!waits && !(resent && receipt.code === Code.RATE_LIMITED)) return { receipt, resent };
    } catch (error) {
      if (!isPassing(error)) throw error;
      resent ||= error instanceof Unreachable;
    }
  }
  throw resent
    ? new Refusal(Code.OUTCOME_UNKNOWN, "the node has not confirmed this, and it may still go through: look before you try again")
    : new Refusal(Code.BUSY, `the node cannot take this now (${delay.value || "too busy"}): try again`);
}

async function offer(tx: Uint8Array, resent: boolean): Promise<Receipt> {
  const [receipt] = (await post<{ results: [Receipt] }>(["txs"], { txs: [base64Encode(tx)] })).results;
  if (receipt.code === Code.OK || !resent) return receipt;
  // It may be refused only because the earlier copy went through.
  return get<Receipt>(["txs", bytesToHex(sha256(tx))]).catch((error) => {
    if (isRefusal(error, Code.NOT_FOUND)) return receipt;
    throw error;
  });
}
