import { useState } from "preact/hooks";
import { useLoad, useTask } from "../ui/load";
import { Problem, Section } from "../ui/parts";
import { nodeFlag } from "./command";
import { checkBackup, download, keyFileName } from "./keyfile";
import type { Identity } from "./keyring";

export function FileField({ label, onChoose }: { label: string; onChoose: (file: File) => void }) {
  function choose(input: HTMLInputElement) {
    const file = input.files?.[0];
    if (file) onChoose(file);
    input.value = "";
  }
  return (
    <label class="labelled">
      {label}
      <input type="file" onChange={(event) => choose(event.currentTarget)} />
    </label>
  );
}

export function Backup({ held }: { held: Identity }) {
  const task = useTask();
  const [offered, setOffered] = useState(false);
  const persisted = useLoad(async () => !!(await navigator.storage?.persisted()));
  const wanted = held.role === "active" && !held.backedUp;
  function offer() {
    download(held);
    setOffered(true);
  }
  return (
    <Section title="Backup">
      <div class="stack">
        <p>
          {held.role === "active"
            ? "This browser holds the key of your account. If its data is cleared and you have no backup, nobody can give the name back."
            : "This browser holds a play key: it can play for you, but cannot change your account."}
        </p>
        <p class="hint">
          {persisted.data ? "It has agreed to keep the key." : "It has not promised to keep the key."} Safari erases a site's data
          after seven days without a visit.
        </p>
        <button type="button" class={wanted && !offered ? "primary" : undefined} onClick={offer}>
          Download the key
        </button>
        {wanted && (
          <FileField
            label="Then choose the saved file, to check it"
            onChoose={(file) => task.run(() => checkBackup(held, file))}
          />
        )}
        <Problem error={task.error} />
        {held.backedUp && (
          <p class="gain" role="status">
            Your backup has been checked.
          </p>
        )}
        <p class="hint">
          Keep the file secret. This page restores from it. For a terminal, run <code>arcade key import {keyFileName(held)}</code>{" "}
          in its folder, and add <code>{nodeFlag()}</code> to the commands that follow.
        </p>
      </div>
    </Section>
  );
}
