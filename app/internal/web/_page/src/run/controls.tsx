import { useLayoutEffect, useRef } from "preact/hooks";
import type { Key } from "../chain/rows";
import { useKeys } from "../ui/keys";
import { capital } from "../ui/words";
import type { LiveRun } from "./live";

/** How far a finger travels for one input. */
const swipeLength = 22;
const [repeatDelay, repeatInterval] = [220, 60];

const symbols: Record<string, string> = { left: "←", right: "→", up: "↑", down: "↓", enter: "Enter" };

export const keyText = ({ names: [name = ""] }: Key) => symbols[name] ?? name.toUpperCase();

/** The keys that repeat while held. Any other would turn or drop piece after piece. */
const repeats = (name: string) => ["left", "right", "down"].includes(name);

function press(run: LiveRun, name: string): boolean {
  const key = run.record.description?.keys.find(({ names }) => names.includes(name));
  if (key) run.input(key.input);
  return !!key;
}

export function useKeyboard(run: LiveRun): void {
  useKeys((event) => {
    const { phase } = run.state.value;
    const name = event.key.replace(/^Arrow/, "").toLowerCase();
    const realTime = !!run.record.description?.tick_ms;
    const onControl = (event.target as Element).matches?.("a, button, summary");
    if (phase === "ending" || phase === "ended") return false;
    // While the run is not being played, these two keys press the focused control as usual.
    if ((name === " " || name === "enter") && onControl && (phase !== "running" || !realTime)) return false;
    if (event.repeat && !repeats(name)) return name !== "tab";
    if (realTime && name === " ") run.toggle();
    else if (realTime && name === "escape" && phase !== "ready") run.quit();
    else return press(run, event.key) || press(run, name);
    return true;
  });
}

/** Makes a swipe act as its arrow key. A long one goes on, as a key that is held. */
export function useSwipes(run: LiveRun) {
  const stroke = useRef<{ x: number; y: number; name?: string } | undefined>(undefined);
  return {
    onPointerDown(event: PointerEvent) {
      stroke.current = (event.target as Element).closest("a, button") ? undefined : { x: event.clientX, y: event.clientY };
    },
    onPointerMove({ clientX: x, clientY: y, buttons }: PointerEvent) {
      const from = stroke.current;
      if (!from || !buttons) return;
      const [dx, dy] = [x - from.x, y - from.y];
      if (Math.max(Math.abs(dx), Math.abs(dy)) < swipeLength) return;
      const name = Math.abs(dx) > Math.abs(dy) ? (dx < 0 ? "left" : "right") : dy < 0 ? "up" : "down";
      stroke.current = { x, y, name };
      if (name !== from.name || repeats(name)) press(run, name);
    },
  };
}

/** The game's keys as buttons: a legend beside a keyboard, and the controls under a finger. */
export function Keypad({ run, keys }: { run: LiveRun; keys: Key[] }) {
  const timer = useRef(0);
  const release = () => clearTimeout(timer.current);
  useLayoutEffect(() => release, []);
  function hold(key: Key, wait: number) {
    release();
    run.input(key.input);
    if (run.record.description?.tick_ms && key.names.some(repeats))
      timer.current = setTimeout(() => hold(key, repeatInterval), wait);
  }
  const arrow = (key: Key) => key.names.find((name) => name in symbols && name !== "enter");
  return (
    <div class={keys.some(arrow) ? "keypad arrows" : "keypad"}>
      {keys.map((key) => (
        <button
          key={key.input}
          type="button"
          class={arrow(key)}
          onPointerDown={() => hold(key, repeatDelay)}
          onMouseDown={(event) => event.preventDefault()}
          onPointerUp={release}
          onPointerLeave={release}
          onPointerCancel={release}
          onClick={(event) => event.detail === 0 && run.input(key.input)}
        >
          <kbd>{keyText(key)}</kbd>
          <span>{capital(key.label)}</span>
        </button>
      ))}
    </div>
  );
}
