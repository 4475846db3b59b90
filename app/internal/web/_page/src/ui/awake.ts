import { useLayoutEffect } from "preact/hooks";

/** Keeps the screen from sleeping. A browser may refuse, and offers it only over HTTPS and on this computer. */
export function useAwake(wanted: boolean): void {
  useLayoutEffect(() => {
    const lock = wanted ? navigator.wakeLock?.request().catch(() => undefined) : undefined;
    return () => void lock?.then((held) => held?.release());
  }, [wanted]);
}
