import { useLayoutEffect, useRef } from "preact/hooks";

/** Offers every plain key press to handle, which reports whether it has used it. */
export function useKeys(handle: (event: KeyboardEvent) => boolean): void {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const typing = (event.target as Element).matches?.("input:not([type=range]), textarea, select");
      if (typing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      if (latest.current(event)) event.preventDefault();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

/** Space plays and pauses a replay, unless a button has the focus. A finished board's cells do not count as buttons. */
export function useSpace(toggle: () => void): void {
  useKeys(({ key, target }) => {
    const used = key === " " && !(target as Element).matches?.("button:not(.cells *)");
    if (used) toggle();
    return used;
  });
}
