import { useEffect, useState } from "preact/hooks";
import { now } from "../chain/chain";
import { clockText } from "./words";

/** Returns the node's time, and draws the view again a few times a second. */
export function useNow(): number {
  const [, redraw] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => redraw(now()), 250);
    return () => clearInterval(timer);
  }, []);
  return now();
}

/** The time that is left until a moment on the node's clock. */
export function Countdown({ to }: { to: string | number }) {
  const left = new Date(to).getTime() - useNow();
  return <span class="countdown">{clockText(Math.max(0, left + 999))}</span>;
}
