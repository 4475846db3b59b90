import { BinaryWriter } from "@bufbuild/protobuf/wire";
import { bytesToHex, hexToBytes, randomBytes } from "@noble/hashes/utils.js";
import { act } from "../account/identity";
import { findRunMode, now } from "../chain/chain";
import { get } from "../chain/http";
import type { Description, Rules, Run, Ticket, TimedInput } from "../chain/rows";
import { keep, recall } from "../chain/storage";

/** A ticket's time runs from when it is drawn, so an older one that was never played is replaced. */
const freshTicket = 5 * 60_000;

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
}

type Owner = Pick<RunRecord, "player" | "game" | "mode">;

const nameOf = ({ player, game, mode }: Owner) => `run/${player}/${game}/${mode}`;

export const saveRun = (record: RunRecord) => keep(nameOf(record), record);

export const forgetRun = (owner: Owner) => keep(nameOf(owner), undefined);

/** Returns the run that this browser was in the middle of, or else begins one. */
export async function openRun(player: string, rules: Rules, mode: string): Promise<RunRecord> {
  const owner = { player, game: rules.name, mode };
  const kept = recall<RunRecord>(nameOf(owner));
  if (kept && (kept.ticks > 0 || (!kept.ended && now() - kept.drawnAt < freshTicket))) return kept;
  let ticket: Pick<Ticket, "rules" | "seed"> = { rules: rules.rules, seed: bytesToHex(randomBytes(32)) };
  if (player) {
    await act({ case: "start", value: { game: rules.name, mode } });
    ticket = await get<Ticket>(["tickets", player, rules.name], { mode });
  }
  const record = { ...owner, rules: ticket.rules, seed: ticket.seed, drawnAt: now(), ticks: 0, inputs: [], ended: false };
  saveRun(record);
  return record;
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

/** Submitting the same run twice does no harm, so it stays stored until the chain has it. */
export async function submitRun(record: RunRecord, score: number): Promise<Run> {
  const { game, mode, rules, ticks, description } = record;
  const work = ticks * (description?.tick_work ?? 0) + playedInputs(record).length * (description?.input_work ?? 0);
  const value = {
    game,
    mode,
    rules,
    seed: hexToBytes(record.seed),
    inputs: encodeLog(record),
    score: BigInt(score),
    work: BigInt(work),
  };
  const { ids = [] } = await act({ case: "submit", value });
  const run = await get<Run>(["runs", ...ids]);
  // The player may have begun another by now.
  if (recall<RunRecord>(nameOf(record))?.seed === record.seed) forgetRun(record);
  return run;
}
