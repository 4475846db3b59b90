import { hexToBytes } from "@noble/hashes/utils.js";
import { useState } from "preact/hooks";
import { now } from "../chain/chain";
import { get } from "../chain/http";
import type { Account, AccountKey } from "../chain/rows";
import { microseconds, publicKeyOf } from "../chain/send";
import { useCell } from "../ui/cell";
import { Confirm } from "../ui/confirm";
import { useLoad, useTask } from "../ui/load";
import { Choice, Loaded, Missing, Problem, Section, Table } from "../ui/parts";
import { link } from "../ui/route";
import { inviter, when } from "../ui/words";
import { backUp } from "./backup";
import { act, hold, type Identity, identity } from "./identity";
import { Join } from "./join";

const day = 86_400_000;

export function AccountPage() {
  const held = useCell(identity);
  if (!held?.accepted)
    return (
      <section class="card narrow stack">
        <h1>Join the game</h1>
        <Join />
      </section>
    );
  return (
    <div class="narrow stack">
      <header class="heading">
        <h1>{held.name}</h1>
        <a class="button" href={link(["player", held.name])}>
          Your results
        </a>
      </header>
      <Section title="Backup">
        <div class="stack">
          <p>
            {held.role === "active"
              ? "This browser holds the key of your account. If its data is cleared and you have no backup, nobody can give the name back."
              : "This browser holds a play key: it can play for you, but cannot change your account."}
          </p>
          <button type="button" class={held.backedUp ? undefined : "primary"} onClick={() => backUp(held)}>
            Download the key
          </button>
          <p class="hint">
            Keep the file secret. This page restores from it, and so does <code>arcade key import FILE</code>.
          </p>
        </div>
      </Section>
      <Keys held={held} />
      <Section title="Sign out">
        <div class="stack">
          <p>
            This deletes the key from this browser.
            {held.role === "active" && !held.backedUp && <b> You have not downloaded it, so the account would be lost.</b>}
          </p>
          <Confirm text="Sign out" onConfirm={() => hold(undefined)} />
        </div>
      </Section>
    </div>
  );
}

function Keys({ held }: { held: Identity }) {
  const account = useLoad(() => get<Account>(["accounts", held.name]), held.name, { account: held.name });
  const task = useTask();
  const own = publicKeyOf(held.seed);
  function cells(key: AccountKey) {
    const revoke = () => task.run(() => act({ case: "revoke", value: { publicKey: hexToBytes(key.public_key) } }));
    const revocable = key.role === "play" && held.role === "active";
    return [
      <code title={key.public_key}>{key.public_key.slice(0, 8)}</code>,
      key.role,
      key.expires ? when(key.expires) : "never",
      revocable ? (
        <Confirm key={key.public_key} text="Revoke" disabled={task.busy} onConfirm={revoke} />
      ) : (
        key.public_key === own && "this browser"
      ),
    ];
  }
  return (
    <Section title="Devices">
      <Loaded from={account}>
        {({ keys = [] }) => <Table headings={["Key", "Role", "Expires", ">Use"]} rows={keys.map(cells)} />}
      </Loaded>
      <Problem error={task.error} />
      <p class="hint">To add a phone, open this site on it, choose “I have an account”, and open here the link that it shows.</p>
    </Section>
  );
}

/** A new browser shows a link that leads here. Approving adds its play key to an account, or creates its account. */
export function Approve({ name, publicKey, invitation }: { name: string; publicKey: string; invitation: boolean }) {
  const held = useCell(identity);
  const [days, setDays] = useState("30");
  const [done, setDone] = useState(false);
  const task = useTask();
  if (!/^[0-9a-f]{64}$/.test(publicKey) || !/^[a-z][a-z0-9._-]{0,31}$/.test(name))
    return <Missing>This link is damaged or cut short. Copy it again.</Missing>;
  async function approve() {
    const key = hexToBytes(publicKey);
    await (invitation
      ? act({ case: "createAccount", value: { name, publicKey: key } })
      : act({ case: "authorize", value: { publicKey: key, expires: microseconds(now() + Number(days) * day) } }));
    setDone(true);
  }
  const able = held?.accepted && held.role === "active" && (invitation || held.name === name);
  return (
    <section class="card narrow stack">
      <h1>{invitation ? `Invite ${name}` : `Let a device play as ${name}`}</h1>
      {done && <p role="status">Approved. The other device can play now.</p>}
      {!able && (
        <p class="problem">
          This browser cannot approve that. Open the link where the active key of {invitation ? `a ${inviter()}` : name} is kept.
        </p>
      )}
      {able && !done && (
        <>
          <p>
            Approve only if {invitation ? "the newcomer's screen" : "a device of your own"} shows a key that starts with{" "}
            <code>{publicKey.slice(0, 8)}</code>.{" "}
            {invitation ? "The chain records that you invited them." : "It can then move, resign and submit runs in your name."}
          </p>
          {!invitation && (
            <Choice
              label="For how long"
              value={days}
              onChange={setDays}
              options={[
                ["1", "A day"],
                ["30", "30 days"],
                ["365", "A year"],
              ]}
            />
          )}
          <Problem error={task.error} />
          <button type="button" class="primary" disabled={task.busy} onClick={() => task.run(approve)}>
            Approve
          </button>
        </>
      )}
    </section>
  );
}
