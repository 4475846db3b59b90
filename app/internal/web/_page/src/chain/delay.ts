import { Cell } from "../ui/cell";
import { get, pause } from "./http";
import type { NodeStatus } from "./rows";

/** A healthy chain confirms a transaction well within this. */
const slowAfter = 3000;
const askPause = 1000;

/** Set while a transaction is slow: to the node's reason, or to "" if it knows of none. */
export const delay = new Cell<string | undefined>(undefined);

const slow = new Set<Promise<unknown>>();

/** Waits for a delivery, and keeps delay up to date meanwhile. */
export function explainDelay<T>(delivery: Promise<T>): Promise<T> {
  async function ask() {
    slow.add(delivery);
    delay.set(delay.value ?? "");
    while (slow.has(delivery)) {
      const node = await get<NodeStatus>(["node"]).catch(() => undefined);
      if (slow.has(delivery)) delay.set(node && node.status !== "ok" ? node.detail : "");
      await pause(askPause);
    }
  }
  const timer = setTimeout(ask, slowAfter);
  return delivery.finally(() => {
    clearTimeout(timer);
    slow.delete(delivery);
    if (!slow.size) delay.set(undefined);
  });
}
