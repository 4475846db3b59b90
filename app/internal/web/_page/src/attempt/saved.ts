// The end of an attempt's log, which the chain may not have yet. It is saved as it is played, so a reload takes nothing back.
import type { Attempt, TimedInput } from "../chain/rows";
import { keep, recall } from "../chain/storage";
import type { RunRecord } from "../run/record";
import { knownTicks } from "./follow";

/** Play is never more than two legs ahead of the chain. */
const savedLegs = 3;

interface Tail {
  from: number;
  ticks: number;
  inputs: TimedInput[];
  ended: boolean;
}

export const savedName = (id: number) => `attempt/${id}`;

export function saveTail({ id, leg_ticks }: Attempt, { ticks, inputs, ended }: RunRecord): void {
  const from = Math.max(0, ticks - savedLegs * leg_ticks);
  const tail: Tail = { from, ticks, ended, inputs: inputs.slice(inputs.findLastIndex(({ tick }) => tick < from) + 1) };
  keep(savedName(id), tail);
}

export const forgetTail = (id: number) => keep(savedName(id), undefined);

/** Reports whether the chain holds other inputs than these, from a tick on. */
export function departsFrom(attempt: Attempt, inputs: TimedInput[], from = 0): boolean {
  const text = (log: TimedInput[]) =>
    log.flatMap(({ tick, input }) => (tick >= from && tick < attempt.ticks ? [tick, input] : [])).join();
  return text(attempt.inputs) !== text(inputs);
}

/** Returns the run as far as it was played: what the chain has, and then what only this browser has. */
export function recoverRun(attempt: Attempt): RunRecord {
  const { player, game, mode, rules, seed } = attempt;
  const ticks = knownTicks(attempt);
  const inputs = attempt.inputs.filter(({ tick }) => tick < ticks);
  const committed = { player, game, mode, rules, seed, drawnAt: 0, ticks, inputs, ended: false };
  const tail = recall<Tail>(savedName(attempt.id));
  if (!tail || tail.ticks < ticks || tail.from > ticks || departsFrom(attempt, tail.inputs, tail.from)) return committed;
  return {
    ...committed,
    ticks: tail.ticks,
    ended: tail.ended,
    inputs: [...inputs, ...tail.inputs.filter(({ tick }) => tick >= ticks)],
  };
}
