import { useLayoutEffect, useMemo } from "preact/hooks";
import { findRunMode } from "../chain/chain";
import { get } from "../chain/http";
import type { Attempt } from "../chain/rows";
import { watch } from "../chain/watch";
import { Cell, useCell } from "../ui/cell";
import { keepReading } from "../ui/load";

/** An attempt with all its inputs and chance so far, and the moment at which its times stood as it says. */
export type Followed = Attempt & { readAt: number };

export const readAttempt = async (id: number, from = 0): Promise<Followed> => ({
  ...(await get<Attempt>(["attempts", id], { from })),
  readAt: performance.now(),
});

/** Keeps a cell up to date until the result is called. Only the legs that are new are read. */
function follow(cell: Cell<Followed>): () => void {
  const { id } = cell.value;
  async function read(): Promise<Followed> {
    const from = Math.min(cell.value.legs, cell.value.chance.length);
    const latest = await readAttempt(id, from);
    const { inputs, chance } = cell.value;
    return {
      ...latest,
      inputs: [...inputs.filter(({ tick }) => tick < from * latest.leg_ticks), ...latest.inputs],
      chance: [...chance, ...latest.chance.slice(chance.length - from)],
    };
  }
  // Play waits for chance, so it is taken from its event, a round trip before a reading would bring it.
  const unwatch = watch({ match: id }, (events) => {
    for (const { type, detail = "" } of events) {
      const [leg, drawn] = detail.split(" ");
      const { chance } = cell.value;
      if (type === "chance" && drawn && Number(leg) === chance.length) cell.set({ ...cell.value, chance: [...chance, drawn] });
    }
  });
  const stop = keepReading(read, { match: id }, ({ data }) => data && cell.set(data));
  return () => {
    stop();
    unwatch();
  };
}

export function useFollowed(first: Followed): Cell<Followed> {
  const cell = useMemo(() => new Cell(first), [first]);
  useLayoutEffect(() => follow(cell), [cell]);
  useCell(cell);
  return cell;
}

export const inRealTime = (of: { game: string; mode: string }) => !!findRunMode(of)?.tick_ms;

/** How far an attempt can be replayed: a turn is committed before its chance is drawn. */
export const knownTicks = ({ ticks, chance, leg_ticks }: Attempt) => Math.min(ticks, chance.length * leg_ticks);
