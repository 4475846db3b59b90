// What keeps a live page from changing under a pointer.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Cell, useCell } from "./cell";

/** A pointer that has not stirred for this long is not about to press anything. */
const restAfter = 2000;
/** Longer than the gap in a double tap. */
const armAfter = 500;

/** The Steady part that a pointer is busy in, or the body if it is busy elsewhere. */
export const pointed = new Cell<Element | undefined>(undefined);

let resting: number | undefined;
for (const type of ["pointermove", "pointerdown"])
  addEventListener(type, ({ target }) => {
    pointed.set((target as Element).closest?.("[data-steady]") ?? document.body);
    clearTimeout(resting);
    resting = setTimeout(() => pointed.set(undefined), restAfter);
  });

/** Shows its children for the latest value, but keeps to the one that it has while a pointer is busy among them. Undefined is never kept. */
export function Steady<T>({ value, children }: { value: T; children: (held: T) => ComponentChildren }) {
  const element = useRef<HTMLDivElement>(null);
  const held = useRef(value);
  const busy = useCell(pointed);
  if (!busy || !element.current?.contains(busy) || held.current === undefined) held.current = value;
  return (
    <div ref={element} data-steady>
      {children(held.current)}
    </div>
  );
}

/** Returns the last value that has stood unchanged for some time, and until then the first. */
export function useDelayed<T>(value: T, ms: number, first = value): T {
  const [delayed, set] = useState(first);
  useLayoutEffect(() => {
    const timer = setTimeout(() => set(value), ms);
    return () => clearTimeout(timer);
  }, [value]);
  return delayed;
}

/** Is false for a moment after a control's meaning has changed, so that a tap meant for the old one does not press the new. */
export const useArmed = <T,>(meaning: T, first = meaning) => useDelayed(meaning, armAfter, first) === meaning;
