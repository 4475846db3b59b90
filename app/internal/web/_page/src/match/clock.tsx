import { useEffect, useRef, useState } from "preact/hooks";
import { connected } from "../chain/watch";
import { useCell } from "../ui/cell";
import { clockText } from "../ui/words";

/** Under this the clock shows tenths, in red. */
const lowTime = 10_000;
const tenth = 100;

interface Props {
  ms: number;
  /** For the clock of the player on turn, the moment at which it had ms left. */
  since?: number;
  /** Set during an outage of the chain. */
  held: boolean;
}

/** Only the chain can say that time is up, so the clock of the player on turn never shows zero. */
export function Clock({ ms, since, held }: Props) {
  const [, redraw] = useState(0);
  // Once the connection is lost the page cannot know the time, so it stands until the next reading.
  const lost = useRef<{ at: number; since?: number }>(undefined);
  if (lost.current?.since !== since) lost.current = undefined;
  if (!useCell(connected)) lost.current ??= { at: performance.now(), since };

  const onTurn = since !== undefined;
  const still = onTurn && (held || !!lost.current);
  const running = onTurn && !still;
  useEffect(() => {
    if (!running) return undefined;
    const timer = setInterval(() => redraw(performance.now()), tenth);
    return () => clearInterval(timer);
  }, [running]);

  const passed = onTurn && !held ? (lost.current?.at ?? performance.now()) - since : 0;
  const left = Math.max(still ? 1000 : onTurn ? tenth : 0, ms - passed);
  if (still)
    return (
      <span class="clock held" role="timer">
        <small>{held ? "held" : "offline"}</small> {clockText(left)}
      </span>
    );
  return (
    <span class={`clock${running ? " running" : ""}${left < lowTime ? " low" : ""}`} role="timer">
      {clockText(left)}
      {left < lowTime && <small>.{Math.floor(left / tenth) % 10}</small>}
    </span>
  );
}
