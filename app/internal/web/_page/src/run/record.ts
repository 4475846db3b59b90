import { BinaryWriter } from "@bufbuild/protobuf/wire";
import { findRunMode } from "../chain/chain";
import type { Description, TimedInput } from "../chain/rows";
import { keep, recall } from "../chain/storage";

/** All that the browser keeps of a run. The player is empty for a visitor, who has no ticket. */
export interface RunRecord {
  player: string;
  game: string;
  mode: string;
  rules: number;
  seed: string;
  drawnAt: number;
  ticks: number;
  inputs: TimedInput[];
  /** Set once no more is to be played. */
  ended: boolean;
  description?: Description;
  /** How often it was saved, by which a tab knows that another has gone on with it. */
  saves?: number;
}

export type Owner = Pick<RunRecord, "player" | "game" | "mode">;

export const savedName = ({ player, game, mode }: Owner) => `run/${player}/${game}/${mode}`;

export const recallRun = (owner: Owner) => recall<RunRecord>(savedName(owner));

function write(record: RunRecord) {
  const saves = (record.saves ?? 0) + 1;
  if (keep(savedName(record), { ...record, saves })) record.saves = saves;
}

export function saveNewRun(owner: Owner, rules: number, seed: string, drawnAt: number): RunRecord {
  const record = { ...owner, rules, seed, drawnAt, ticks: 0, inputs: [], ended: false };
  write(record);
  return record;
}

/** Saves a run, unless another tab has changed it since this one did. Reports whether it is still this tab's. */
export function saveRun(record: RunRecord): boolean {
  const kept = recallRun(record);
  const own = !record.saves || (kept?.seed === record.seed && kept.saves === record.saves);
  if (own) write(record);
  return own;
}

/** Forgets a run, but not one that was begun after it. */
export function forgetRun(run: Owner & Pick<RunRecord, "seed">): void {
  if (recallRun(run)?.seed === run.seed) keep(savedName(run), undefined);
}

type Log = Pick<RunRecord, "game" | "mode" | "ticks" | "inputs">;

/** The inputs of the ticks that were played. Later ones still wait for theirs. */
export const playedInputs = ({ inputs, ticks }: Log) => inputs.filter(({ tick }) => tick < ticks);

/** Encodes the log as docs/formats.md says. */
export function encodeLog(log: Log & Pick<RunRecord, "description">): Uint8Array {
  const kinds = log.description?.inputs ?? findRunMode(log)?.submission?.inputs ?? 0;
  const writer = new BinaryWriter().uint32(log.ticks);
  let previous = 0;
  for (const { tick, input } of playedInputs(log)) {
    writer.uint64((tick - previous) * kinds + input);
    previous = tick;
  }
  return writer.finish();
}
