import { useLayoutEffect, useState } from "preact/hooks";
import type { Choice, View } from "../chain/rows";
import { useBuilder } from "./builder";

/** Makes moves against the computer. One may take several inputs, and each waits until the run is ready for it. */
export function useTurns(view: View | undefined, ready: boolean, tick: number, give: (input: number) => void) {
  const [made, setMade] = useState<{ move: Choice; from: number; given: number }>();
  const inputs = made?.move.inputs ?? [];
  useLayoutEffect(() => {
    if (!made || !ready) return;
    const input = inputs[made.given];
    // A tick that did not pass means that an input was refused or lost.
    if (input === undefined || tick !== made.from + made.given) return setMade(undefined);
    give(input);
    setMade({ ...made, given: made.given + 1 });
  }, [made, ready]);
  const builder = useBuilder(view, ready && !made ? (move) => setMade({ move, from: tick, given: 0 }) : undefined);
  return { builder, pending: made && tick < made.from + inputs.length ? made.move : undefined };
}
