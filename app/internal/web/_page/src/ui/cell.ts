import { useLayoutEffect, useState } from "preact/hooks";

/** A value that views can follow. */
export class Cell<T> {
  private readonly listeners = new Set<() => void>();

  constructor(public value: T) {}

  set(value: T) {
    if (value === this.value) return;
    this.value = value;
    for (const listener of this.listeners) listener();
  }

  follow(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }
}

export function useCell<T>(cell: Cell<T>): T {
  const [, show] = useState({ value: cell.value });
  useLayoutEffect(() => cell.follow(() => show({ value: cell.value })), [cell]);
  return cell.value;
}
