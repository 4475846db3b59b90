import type { Key } from "../chain/rows";
import { arrowOf, chosenRepeat } from "./bindings";

/** With ticks this far apart a key steers, as in snake, so an earlier one must not come back after a later one. */
const slowTick = 50;

/** Whether a key repeats while held. Any other would turn or drop piece after piece. */
export const repeats = (key: Key) => ["left", "right", "down"].includes(arrowOf(key) ?? "");

interface Hold {
  /** The key or the finger that holds it. */
  by: string;
  input: number;
  sideways: boolean;
  ticks: number;
}

/** The keys that are held down. They repeat by the game's ticks, so a slow frame changes nothing. */
export class Held {
  private holds: Hold[] = [];
  private delay = 0;
  private interval = 0;

  press(by: string, key: Key, tickLength: number): void {
    const { delay, interval } = chosenRepeat();
    // A tap may span the end of one tick, which must not count as holding it.
    this.delay = Math.max(2, Math.round(delay / tickLength));
    this.interval = Math.max(1, Math.round(interval / tickLength));
    this.release(tickLength >= slowTick ? undefined : by);
    if (repeats(key)) this.holds.push({ by, input: key.input, sideways: arrowOf(key) !== "down", ticks: 0 });
  }

  /** Lets go of one key, or of all. */
  release(by?: string): void {
    this.holds = by === undefined ? [] : this.holds.filter((hold) => hold.by !== by);
  }

  /** Counts a tick, and returns the inputs that repeat in it. Of left and right, the later one wins. */
  tick(): number[] {
    return this.holds.flatMap((hold) => {
      const latest = this.holds.findLast(({ sideways }) => sideways === hold.sideways);
      hold.ticks = hold === latest ? hold.ticks + 1 : 0;
      return hold.ticks >= this.delay && (hold.ticks - this.delay) % this.interval === 0 ? hold.input : [];
    });
  }
}
