import { hexToBytes } from "@noble/hashes/utils.js";
import { useState } from "preact/hooks";
import { now } from "../chain/chain";
import { get } from "../chain/http";
import type { Account, AccountKey } from "../chain/rows";
import { publicKeyOf } from "../chain/send";
import { keep, recall } from "../chain/storage";
import { Confirm } from "../ui/confirm";
import { useLoad, useTask } from "../ui/load";
import { Loaded, Problem, Section } from "../ui/parts";
import { dateText, when } from "../ui/words";
import { act, hasExpired } from "./identity";
import type { Identity } from "./keyring";

export const maxDeviceNameLength = 40;

/** What this browser knows of another's key. It is not on the chain, where anyone could read it for good. */
interface Device {
  name?: string;
  added?: string;
  /** Set once the key has been the account's. */
  admitted?: boolean;
}

export const deviceOf = (publicKey: string) => recall<Device>(`device/${publicKey}`) ?? {};

export const noteDevice = (publicKey: string, news: Device) => keep(`device/${publicKey}`, { ...deviceOf(publicKey), ...news });

// Each list goes from the particular to the general, since browsers also claim to be their forebears.
const browsers = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
const systems = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  ChromeOS: /CrOS/,
  Windows: /Windows/,
  Mac: /Mac/,
  Linux: /Linux/,
};

/** A name for its owner to improve on, such as "Safari on iPhone". */
export function describeThisDevice(): string {
  const first = (kinds: Record<string, RegExp>) => Object.entries(kinds).find(([, sign]) => sign.test(navigator.userAgent))?.[0];
  return [first(browsers) ?? "A browser", first(systems)].filter(Boolean).join(" on ");
}

const earliestUse = Date.UTC(2020, 0);

/** Arcade's own clients use the time as a nonce, and a new key starts from the nonce that added it. Other clients may just count. */
export function lastActive({ nonce }: AccountKey): string {
  return nonce / 1000 > earliestUse ? when(new Date(Math.min(nonce / 1000, now())).toISOString()) : "";
}

export function expiryText(key: AccountKey): string {
  return key.expires ? `${hasExpired(key) ? "expired" : "expires"} ${dateText(key.expires)}` : "";
}

export function Devices({ held }: { held: Identity }) {
  const account = useLoad(() => get<Account>(["accounts", held.name]), held.name, { account: held.name });
  const task = useTask();
  const own = publicKeyOf(held.seed);
  // A key that is revoked keeps its place, so that the next one does not move under the pointer.
  const [seen] = useState(new Map<string, AccountKey>());
  for (const key of account.data?.keys ?? []) seen.set(key.public_key, key);
  async function revoke(publicKey: string) {
    noteDevice(publicKey, { admitted: true });
    await act({ case: "revoke", value: { publicKey: hexToBytes(publicKey) } });
  }
  function use({ public_key, role }: AccountKey, listed: AccountKey[]) {
    if (!listed.some((key) => key.public_key === public_key)) return <span class="hint">removed</span>;
    if (public_key === own) return <span class="hint">this browser</span>;
    const revocable = role === "play" && held.role === "active";
    return revocable && <Confirm text="Revoke" disabled={task.busy} onConfirm={() => task.run(() => revoke(public_key))} />;
  }
  return (
    <Section title="Devices">
      <div class="stack">
        <Loaded from={account}>
          {({ keys = [] }) => (
            <ul class="devices">
              {[...seen.values()].map((key) => (
                <li key={key.public_key}>
                  <DeviceName publicKey={key.public_key} fallback={key.public_key === own ? describeThisDevice() : ""} />
                  <div class="use">{use(key, keys)}</div>
                  <DeviceFacts of={key} />
                </li>
              ))}
            </ul>
          )}
        </Loaded>
        <Problem error={task.error} />
        <p class="hint">
          To add a phone, open this site on it, choose “I have an account”, and open here the link that it shows. The names are
          kept in this browser alone.
        </p>
      </div>
    </Section>
  );
}

function DeviceName({ publicKey, fallback }: { publicKey: string; fallback: string }) {
  const [name, setName] = useState(deviceOf(publicKey).name ?? fallback);
  function rename(typed: string) {
    setName(typed);
    noteDevice(publicKey, { name: typed });
  }
  return (
    <input
      aria-label={`Name of the device ${publicKey.slice(0, 8)}`}
      placeholder="Name this device"
      maxLength={maxDeviceNameLength}
      value={name}
      onInput={(event) => rename(event.currentTarget.value)}
    />
  );
}

function DeviceFacts({ of: key }: { of: AccountKey }) {
  const [{ added }, active] = [deviceOf(key.public_key), lastActive(key)];
  const dates = [added && `added ${dateText(added)}`, active && `last active ${active}`, expiryText(key)];
  return (
    <p class="hint details">
      {key.role} key <code title={key.public_key}>{key.public_key.slice(0, 8)}</code>
      {dates.map((date) => date && ` · ${date}`)}
    </p>
  );
}
