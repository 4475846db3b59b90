import { useState } from "preact/hooks";
import type { Key } from "../chain/rows";
import { latinKey } from "../ui/keys";
import { capital } from "../ui/words";
import { chooseRepeat, chosenRepeat, keyName, keyText, type Repeat, rebind, restoreDefaults, useBindings } from "./bindings";
import { repeats } from "./held";

/** The keys that the page or the browser needs for itself. */
const reserved = /^(escape|tab|control|alt|altgraph|meta|capslock|dead|unidentified|f\d+)$/;

function Slider({ label, part, min, max }: { label: string; part: keyof Repeat; min: number; max: number }) {
  const repeat = chosenRepeat();
  return (
    <label>
      {label} {repeat[part]} ms
      <input
        type="range"
        aria-label={label}
        min={min}
        max={max}
        value={repeat[part]}
        onInput={(event) => chooseRepeat({ ...repeat, [part]: event.currentTarget.valueAsNumber })}
      />
    </label>
  );
}

/** Lets a player choose the keys of a game in real time, and how held ones repeat. */
export function KeySettings({ game, keys, onOpen }: { game: string; keys: Key[]; onOpen?: () => void }) {
  const bindings = useBindings(game, keys);
  const [asked, setAsked] = useState<number>();
  function capture(event: KeyboardEvent, key: Key) {
    const name = keyName(latinKey(event));
    if (asked !== key.input || event.repeat || (reserved.test(name) && name !== "escape")) return;
    event.preventDefault();
    if (name !== "escape") rebind(game, bindings, key, name);
    setAsked(undefined);
  }
  return (
    <details class="hint settings" onToggle={(event) => event.currentTarget.open && onOpen?.()}>
      <summary>Keys and repeat</summary>
      <div class="stack">
        <div class="bindings">
          {bindings.map((key) => (
            <button
              key={key.input}
              type="button"
              aria-label={`Change the key for ${key.label}`}
              aria-pressed={asked === key.input}
              onClick={({ currentTarget }) => {
                // Safari gives a clicked button no focus.
                currentTarget.focus();
                setAsked(key.input);
              }}
              onBlur={() => setAsked((now) => (now === key.input ? undefined : now))}
              onKeyDown={(event) => capture(event, key)}
              // Firefox would press the button again at the release of a space that was just bound.
              onKeyUp={(event) => key.names[0] === "space" && asked === undefined && event.preventDefault()}
            >
              {capital(key.label)} <kbd>{asked === key.input ? "Press a key" : key.names.map(keyText).join(" ")}</kbd>
            </button>
          ))}
        </div>
        {keys.some(repeats) && (
          <>
            <Slider label="A held key repeats after" part="delay" min={33} max={500} />
            <Slider label="Then every" part="interval" min={17} max={200} />
          </>
        )}
        <button type="button" onClick={() => restoreDefaults(game)}>
          Restore the defaults
        </button>
      </div>
    </details>
  );
}
