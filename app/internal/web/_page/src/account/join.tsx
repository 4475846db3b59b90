import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { chain } from "../chain/chain";
import { publicKeyOf } from "../chain/send";
import { useCell } from "../ui/cell";
import { Confirm } from "../ui/confirm";
import { useTask } from "../ui/load";
import { Problem, Waiting } from "../ui/parts";
import { absolute, link } from "../ui/route";
import { Copyable, SharedLink } from "../ui/share";
import { inviter } from "../ui/words";
import { readKeyFile, restore } from "./backup";
import { askForPlayKey, hold, type Identity, identity, register, signUp } from "./identity";

export function NameField(props: {
  label: string;
  value: string;
  onInput: (value: string) => void;
  optional?: boolean;
  hint?: string;
}) {
  return (
    <label class="labelled">
      {props.label}
      <input
        name="name"
        value={props.value}
        required={!props.optional}
        placeholder={props.hint}
        maxLength={40}
        autocomplete="off"
        autocapitalize="none"
        spellcheck={false}
        onInput={(event) => props.onInput(event.currentTarget.value)}
      />
    </label>
  );
}

export function Form({ onSubmit, children, inline }: { onSubmit: () => void; children: ComponentChildren; inline?: boolean }) {
  function submit(event: Event) {
    event.preventDefault();
    onSubmit();
  }
  return (
    <form class={inline ? "inline" : "stack"} onSubmit={submit}>
      {children}
    </form>
  );
}

/** Gets this browser a key that the chain accepts. The callback `then` runs after sign-up, to do what the visitor came for. */
export function Join({ verb = "Start playing", then }: { verb?: string; then?: () => void }) {
  const held = useCell(identity);
  const [name, setName] = useState("");
  const [returning, setReturning] = useState(false);
  const task = useTask();
  if (held) return held.accepted ? null : <Unaccepted held={held} />;
  if (returning) return <Returning back={() => setReturning(false)} />;
  async function join() {
    await signUp(name);
    if (identity.value?.accepted) then?.();
  }
  return (
    <div class="stack">
      <Form inline onSubmit={() => task.run(join)}>
        <NameField label="Pick a name" value={name} onInput={setName} />
        <button type="submit" class="primary" disabled={task.busy}>
          {chain.signUp === "anyone" ? verb : "Ask for an invitation"}
        </button>
      </Form>
      <Problem error={task.error} />
      <p class="hint">
        No password: your key is made in this browser and stays here.{" "}
        <button type="button" class="link" onClick={() => setReturning(true)}>
          I have an account
        </button>
      </p>
    </div>
  );
}

function Returning({ back }: { back: () => void }) {
  const [name, setName] = useState("");
  const [pasted, setPasted] = useState("");
  const task = useTask();
  function open(input: HTMLInputElement) {
    const file = input.files?.[0];
    if (file) task.run(async () => restore(await readKeyFile(file), name));
    input.value = "";
  }
  return (
    <div class="stack">
      <Form inline onSubmit={() => task.run(() => askForPlayKey(name))}>
        <NameField label="Account name" value={name} onInput={setName} />
        <button type="submit" class="primary" disabled={task.busy}>
          Add this browser
        </button>
      </Form>
      <p class="hint">You will approve it from the browser or terminal that has your key.</p>
      <label class="labelled">
        Or restore a backup
        <input type="file" onChange={(event) => open(event.currentTarget)} />
      </label>
      <Form inline onSubmit={() => task.run(() => restore(pasted, name))}>
        <label class="labelled">
          Or paste one
          <textarea
            rows={1}
            required
            spellcheck={false}
            autocomplete="off"
            value={pasted}
            onInput={(event) => setPasted(event.currentTarget.value)}
          />
        </label>
        <button type="submit" disabled={task.busy}>
          Restore
        </button>
      </Form>
      <Problem error={task.error} />
      <p class="hint">
        <button type="button" class="link" onClick={back}>
          I am new here
        </button>
      </p>
    </div>
  );
}

function Unaccepted({ held }: { held: Identity }) {
  const task = useTask();
  const [name, key, play] = [held.name, publicKeyOf(held.seed), held.role === "play"];
  const forget = <Confirm text="Forget this key" onConfirm={() => hold(undefined)} />;
  if (!play && chain.signUp === "anyone") {
    return (
      <div class="stack">
        <p>
          The chain does not list this browser's key for <b>{name}</b>. The sign-up may have been cut short, or the key replaced.
        </p>
        <Problem error={task.error} />
        <div class="buttons">
          <button type="button" class="primary" disabled={task.busy} onClick={() => task.run(() => register(held))}>
            Sign up again
          </button>
          {forget}
        </div>
      </div>
    );
  }
  return (
    <div class="stack">
      <p>
        {play
          ? `Open this link in the browser that holds the key of ${name}.`
          : `Only ${inviter()}s can add a player here. Send one this link, to invite you as ${name}.`}
      </p>
      <SharedLink label="Approval link" url={absolute(link([play ? "approve" : "invite", name, key]))} />
      <p>{play ? "Or run this where the key is kept:" : "Or ask them to run:"}</p>
      <Copyable
        label="Command"
        text={play ? `arcade account authorize ${key} --as ${name}` : `arcade account create ${name} --key ${key}`}
      />
      <Waiting>
        Waiting for approval of the key that starts with <code>{key.slice(0, 8)}</code>…
      </Waiting>
      {forget}
    </div>
  );
}
