import { useLayoutEffect, useRef } from "preact/hooks";

export type Press = Pick<KeyboardEvent, "key" | "code" | "repeat" | "target">;

/** Under a layout of another alphabet, a letter key stands for the Latin letter in its place. */
export const latinKey = ({ key, code }: Press) =>
  /^\P{ASCII}$/u.test(key) && /^Key[A-Z]$/.test(code) ? code.slice(-1).toLowerCase() : key;

const textFields = "input:not([type=range], [type=radio], [readonly]), textarea, select";

/** Offers every plain key press to handle, which reports whether it has used it. */
export function useKeys(handle: (press: Press) => boolean): void {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const { code, repeat, target } = event;
      const typing = (target as Element).matches?.(textFields);
      if (typing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      if (latest.current({ key: latinKey(event), code, repeat, target })) event.preventDefault();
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
