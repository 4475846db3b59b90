// What a browser shows while its key cannot sign.
import { publicKeyOf } from "../chain/send";
import { useCell } from "../ui/cell";
import { Confirm } from "../ui/confirm";
import { useTask } from "../ui/load";
import { Problem, Waiting } from "../ui/parts";
import { absolute, link, route } from "../ui/route";
import { Copyable, SharedLink } from "../ui/share";
import { dateText, inviter } from "../ui/words";
import { nodeFlag } from "./command";
import { describeThisDevice } from "./devices";
import { askForPlayKey, needsInvitation, register } from "./identity";
import { download } from "./keyfile";
import { forget, hold, type Identity, identity, type Lapse } from "./keyring";

const headlines: Record<Lapse, string> = {
  revoked: "Your key was revoked",
  expired: "Your key has expired",
  replaced: "Your key was replaced",
  taken: "Your name was taken",
};

/** A key may lapse in the middle of a match, whose player would otherwise just become a spectator. */
export function LapseNotice() {
  const lapse = useCell(identity)?.lapse;
  const [section] = useCell(route).path;
  const explained = !section || section === "account" || section === "sign-in";
  return (
    <div role="status">
      {lapse && !explained && (
        <a class="toast lapse" href={link(["account"])}>
          {headlines[lapse]}
        </a>
      )}
    </div>
  );
}

/** The refusal is that of a sign-up that has just failed. */
export function Unaccepted({ held, refusal }: { held: Identity; refusal?: Error }) {
  if (held.lapse) return <Lapsed held={held} lapse={held.lapse} />;
  return held.role === "active" && !needsInvitation() ? (
    <Unconfirmed held={held} refusal={refusal} />
  ) : (
    <Unapproved held={held} />
  );
}

function Lapsed({ held, lapse }: { held: Identity; lapse: Lapse }) {
  const task = useTask();
  const { name } = held;
  const reasons: Record<Lapse, string> = {
    revoked: `This browser was removed from the devices of ${name}.`,
    expired: `This browser could play as ${name} until ${dateText(held.expires)}.`,
    replaced: `The account ${name} has a new active key. If that was not your doing, somebody else had the old one.`,
    taken: `Somebody else got the name ${name} first.`,
  };
  // An active key is kept, since a node that is far behind would also call it replaced.
  const leave = () => (lapse === "replaced" ? hold() : forget(held));
  async function askAgain() {
    await askForPlayKey(name);
    if (lapse !== "replaced") forget(held);
  }
  return (
    <div class="stack">
      <p class="problem" role="alert">
        <b>{headlines[lapse]}.</b> {reasons[lapse]}
      </p>
      <Problem error={task.error} />
      <div class="buttons">
        {lapse !== "taken" && (
          <button type="button" class="primary" disabled={task.busy} onClick={() => task.run(askAgain)}>
            Ask for a new key
          </button>
        )}
        <button type="button" disabled={task.busy} onClick={() => task.run(async () => leave())}>
          {lapse === "taken" ? "Pick another name" : "Start over"}
        </button>
      </div>
    </div>
  );
}

/** The name may yet go to this key, so the key is put aside and not deleted. */
function AnotherName() {
  return (
    <button type="button" onClick={() => hold()}>
      Pick another name
    </button>
  );
}

function Unconfirmed({ held, refusal }: { held: Identity; refusal?: Error }) {
  const task = useTask();
  return (
    <div class="stack">
      <p>
        The chain has not confirmed your sign-up as <b>{held.name}</b> yet. This browser keeps the key, and signs you in when it
        does.
      </p>
      <Problem error={task.busy ? undefined : (task.error ?? refusal)} />
      <div class="buttons">
        <button type="button" class="primary" disabled={task.busy} onClick={() => task.run(() => register(held))}>
          Send it again
        </button>
        <AnotherName />
      </div>
    </div>
  );
}

function Unapproved({ held }: { held: Identity }) {
  const [name, key, play] = [held.name, publicKeyOf(held.seed), held.role === "play"];
  const fragment = play ? link(["approve", name, key], { device: describeThisDevice() }) : link(["invite", name, key]);
  const command = play ? `authorize ${key} --as ${name}` : `create ${name} --key ${key}`;
  return (
    <div class="stack">
      <p>
        {play
          ? `Open this link in the browser that holds the key of ${name}.`
          : `Only ${inviter()}s can add a player here. Send one this link, to invite you as ${name}.`}
      </p>
      <SharedLink label="Approval link" url={absolute(fragment)} />
      <p>{play ? "Or run this where the key is kept:" : "Or ask them to run:"}</p>
      <Copyable label="Command" text={`arcade account ${command} ${nodeFlag()}`} />
      <Waiting>
        Waiting for approval of the key that starts with <code>{key.slice(0, 8)}</code>…
      </Waiting>
      {play ? (
        <Confirm text="Forget this key" onConfirm={() => forget(held)} />
      ) : (
        <>
          <div class="buttons">
            <button type="button" onClick={() => download(held)}>
              Download the key
            </button>
            <AnotherName />
          </div>
          <p class="hint">
            The link gives the name to this key for good, so the browser keeps the key even if you pick another name.
          </p>
        </>
      )}
    </div>
  );
}
