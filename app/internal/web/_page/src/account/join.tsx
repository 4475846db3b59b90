import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useCell } from "../ui/cell";
import { useTask } from "../ui/load";
import { Problem } from "../ui/parts";
import { UsableKeys } from "./aside";
import { FileField } from "./backup";
import { askForPlayKey, claim, needsInvitation, register } from "./identity";
import { download, readKeyFile, restore } from "./keyfile";
import { identity, isSame } from "./keyring";
import { Unaccepted } from "./unaccepted";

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
  const [withBackup, setWithBackup] = useState(false);
  const [returning, setReturning] = useState(false);
  const task = useTask();
  if (held?.accepted) return null;
  if (held && !task.busy) return <Unaccepted key={held.seed} held={held} refusal={task.error} />;
  if (returning) return <Returning back={() => setReturning(false)} />;
  async function join() {
    const key = await claim(name);
    if (withBackup) download(key);
    if (!key.accepted && !needsInvitation()) await register(key);
    if (identity.value?.accepted && isSame(identity.value, key)) then?.();
  }
  return (
    <div class="stack">
      <Form inline onSubmit={() => task.run(join)}>
        <NameField label="Pick a name" value={name} onInput={setName} />
        <button type="submit" class="primary" disabled={task.busy}>
          {needsInvitation() ? "Ask for an invitation" : verb}
        </button>
      </Form>
      <Problem error={task.error} />
      <label class="check">
        <input type="checkbox" checked={withBackup} onChange={() => setWithBackup(!withBackup)} />
        Download a backup of my key
      </label>
      <p class="hint">
        No password: your key stays in this browser. Safari erases it after seven days away.{" "}
        <button type="button" class="link" onClick={() => setReturning(true)}>
          I have an account
        </button>
      </p>
      <UsableKeys />
    </div>
  );
}

function Returning({ back }: { back: () => void }) {
  const [name, setName] = useState("");
  const [pasted, setPasted] = useState("");
  const task = useTask();
  return (
    <div class="stack">
      <Form inline onSubmit={() => task.run(() => askForPlayKey(name))}>
        <NameField label="Account name" value={name} onInput={setName} />
        <button type="submit" class="primary" disabled={task.busy}>
          Add this browser
        </button>
      </Form>
      <p class="hint">You will approve it from the browser or terminal that has your key.</p>
      <FileField label="Or restore a backup" onChoose={(file) => task.run(async () => restore(await readKeyFile(file), name))} />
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
