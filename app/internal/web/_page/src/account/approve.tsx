import { hexToBytes } from "@noble/hashes/utils.js";
import { useState } from "preact/hooks";
import { now } from "../chain/chain";
import type { Account } from "../chain/rows";
import { microseconds } from "../chain/send";
import { useCell } from "../ui/cell";
import { TextField } from "../ui/fields";
import { useLoad, useTask } from "../ui/load";
import { Choice, Loaded, Missing, Problem } from "../ui/parts";
import { day, inviter } from "../ui/words";
import { deviceOf, maxDeviceNameLength, noteDevice } from "./devices";
import { act, findAccount, hasExpired, listedKey, namePattern, readName } from "./identity";
import { identity } from "./keyring";

interface Request {
  name: string;
  publicKey: string;
  invitation: boolean;
  /** What the device calls itself. */
  device: string;
}

/** A new browser shows a link that leads here. Approving adds its play key to an account, or creates its account. */
export function Approve(request: Request) {
  if (!/^[0-9a-f]{64}$/.test(request.publicKey) || !namePattern.test(request.name))
    return <Missing>This link is damaged or cut short. Copy it again.</Missing>;
  return (
    <section class="card narrow stack">
      <h1>{request.invitation ? `Invite ${request.name}` : `Let a device play as ${request.name}`}</h1>
      <Decision {...request} />
    </section>
  );
}

/** Says why a request cannot be granted by anyone, if it cannot. */
function obstacleTo({ name, publicKey, invitation }: Request, account?: Account): string | undefined {
  if (invitation) return account && `Somebody else has the name ${name}. The newcomer has to pick another, and send a new link.`;
  if (!account) return `There is no account ${name} on this chain.`;
  const used = listedKey(account, publicKey) || deviceOf(publicKey).admitted;
  return used
    ? "This link has been used, and its key has since expired or been revoked. The device has to ask for a new key."
    : undefined;
}

function Decision(request: Request) {
  const { name, publicKey, invitation } = request;
  const held = useCell(identity);
  const [done, setDone] = useState(false);
  const found = useLoad(async () => ({ account: await findAccount(readName(name)) }));
  function decide(account?: Account) {
    const listed = listedKey(account, publicKey);
    if (done || (listed && !hasExpired(listed))) return <p role="status">Approved. The other device can play now.</p>;
    const obstacle = obstacleTo(request, account);
    if (obstacle) return <p class="problem">{obstacle}</p>;
    if (held?.accepted && held.role === "active" && (invitation || held.name === name))
      return <Consent {...request} onDone={() => setDone(true)} />;
    return (
      <p class="problem">
        This browser cannot approve that. Open the link where the active key of {invitation ? `a ${inviter()}` : name} is kept.
      </p>
    );
  }
  return <Loaded from={found}>{({ account }) => decide(account)}</Loaded>;
}

function Consent({ name, publicKey, invitation, device, onDone }: Request & { onDone: () => void }) {
  const [days, setDays] = useState("30");
  const [deviceName, setDeviceName] = useState(device.slice(0, maxDeviceNameLength));
  const task = useTask();
  const key = hexToBytes(publicKey);
  const invite = () => act({ case: "createAccount", value: { name, publicKey: key } });
  async function authorize() {
    await act({ case: "authorize", value: { publicKey: key, expires: microseconds(now() + Number(days) * day) } });
    noteDevice(publicKey, { name: deviceName.trim(), added: new Date(now()).toISOString(), admitted: true });
  }
  return (
    <>
      <p>
        Approve only if {invitation ? "the newcomer's screen" : "a device of your own"} shows a key that starts with{" "}
        <code>{publicKey.slice(0, 8)}</code>.{" "}
        {invitation ? "The chain records that you invited them." : "It can then move, resign and submit runs in your name."}
      </p>
      {!invitation && (
        <>
          <TextField label="Name of the device" maxLength={maxDeviceNameLength} value={deviceName} onChange={setDeviceName} />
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
        </>
      )}
      <button
        type="button"
        class="primary"
        disabled={task.busy}
        onClick={() => task.run(() => (invitation ? invite() : authorize()).then(onDone))}
      >
        Approve
      </button>
      <Problem error={task.error} />
    </>
  );
}
