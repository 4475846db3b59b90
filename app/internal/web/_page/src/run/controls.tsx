import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Key } from "../chain/rows";
import { useKeys } from "../ui/keys";
import { capital } from "../ui/words";
import { arrowOf, keyName, keyText, pauseKey } from "./bindings";
import { repeats } from "./held";
import type { LiveRun } from "./live";

/** How far a finger travels for one input. */
const swipeLength = 22;
/** Longer than the gap between the taps of someone who is still playing. */
const thumbsRest = 800;

const keysOf = (run: LiveRun) => run.record.description?.keys ?? [];

export function useKeyboard(run: LiveRun, bindings: Key[]): void {
  useKeys((press) => {
    const { phase } = run.state.value;
    const name = keyName(press.key);
    const realTime = !!run.record.description?.tick_ms;
    const onControl = (press.target as Element).matches?.("a, button, summary");
    if (phase === "ending" || phase === "ended") return false;
    // While the run is not being played, these keys work the focused control as usual.
    if (onControl && (phase !== "running" || !realTime) && (name === "space" || name === "enter")) return false;
    if (phase !== "running" && (press.target as Element).matches?.("input")) return false;
    const bound = bindings.find(({ names }) => names.includes(press.key)) ?? bindings.find(({ names }) => names.includes(name));
    const key = keysOf(run).find(({ input }) => input === bound?.input);
    if (key) {
      if (!press.repeat) run.press(press.code, key);
      else if (!realTime && repeats(key)) run.input(key.input);
      return true;
    }
    if (!realTime || (bound?.input !== pauseKey.input && (name !== "escape" || phase === "ready"))) return false;
    if (press.repeat) return true;
    if (bound) run.toggle();
    else run.quit();
    return true;
  });
  useLayoutEffect(() => {
    // A Mac reports no other key's release while Command is down.
    const release = ({ key, code }: KeyboardEvent) => run.held.release(key === "Meta" ? undefined : code);
    const releaseAll = () => run.held.release();
    addEventListener("keyup", release);
    addEventListener("blur", releaseAll);
    return () => {
      removeEventListener("keyup", release);
      removeEventListener("blur", releaseAll);
    };
  }, [run]);
}

/** Makes a swipe act as its arrow key. A long one goes on, as a key that is held. */
export function useSwipes(run: LiveRun) {
  const stroke = useRef<{ x: number; y: number; name?: string } | undefined>(undefined);
  return {
    onPointerDown({ target, clientX: x, clientY: y }: PointerEvent) {
      stroke.current = (target as Element).closest("a, button, footer") ? undefined : { x, y };
    },
    onPointerMove({ clientX: x, clientY: y, buttons }: PointerEvent) {
      const from = stroke.current;
      if (!from || !buttons) return;
      const [dx, dy] = [x - from.x, y - from.y];
      if (Math.max(Math.abs(dx), Math.abs(dy)) < swipeLength) return;
      const name = Math.abs(dx) > Math.abs(dy) ? (dx < 0 ? "left" : "right") : dy < 0 ? "up" : "down";
      stroke.current = { x, y, name };
      const key = keysOf(run).find(({ names }) => names.includes(name));
      if (key && (name !== from.name || repeats(key))) run.input(key.input);
    },
  };
}

/** Is true from the end of a run until the screen has been left alone for a moment, as its links appear where the keypad was. */
export function useStillTapping(ended: boolean): boolean {
  const [rested, setRested] = useState(false);
  useLayoutEffect(() => {
    if (!ended || rested) return undefined;
    let timer: number | undefined;
    const wait = () => {
      clearTimeout(timer);
      timer = setTimeout(() => setRested(true), thumbsRest);
    };
    const onTouch = ({ pointerType }: PointerEvent) => pointerType === "touch" && wait();
    wait();
    addEventListener("pointerdown", onTouch);
    return () => {
      clearTimeout(timer);
      removeEventListener("pointerdown", onTouch);
    };
  }, [ended, rested]);
  return ended && !rested;
}

/** The game's keys as buttons: a legend beside a keyboard, and the controls under a finger. */
export function Keypad({ run, bindings }: { run: LiveRun; bindings: Key[] }) {
  const keys = keysOf(run);
  const release = ({ pointerId }: PointerEvent) => run.held.release(`pointer ${pointerId}`);
  return (
    <div class={keys.some(arrowOf) ? "keypad arrows" : "keypad"}>
      {keys.map((key, i) => (
        <button
          key={key.input}
          type="button"
          class={arrowOf(key)}
          onPointerDown={({ pointerId }) => run.press(`pointer ${pointerId}`, key)}
          onMouseDown={(event) => event.preventDefault()}
          onPointerUp={release}
          onPointerLeave={release}
          onPointerCancel={release}
          onClick={(event) => event.detail === 0 && run.input(key.input)}
        >
          <kbd>{keyText(bindings[i]?.names[0])}</kbd>
          {arrowOf(key) && <i aria-hidden="true">{keyText(arrowOf(key))}</i>}
          <span>{capital(key.label)}</span>
        </button>
      ))}
    </div>
  );
}
