// The finished runs that the chain does not have: a visitor's, and a player's until they are handed in.
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { hexToBytes } from "@noble/hashes/utils.js";
import { act, identity, inbox } from "../account/identity";
import { now } from "../chain/chain";
import { get } from "../chain/http";
import type { Run } from "../chain/rows";
import { keep, recall, whenAnotherTabKeeps } from "../chain/storage";
import { Cell, useCell } from "../ui/cell";
import { saveFile } from "../ui/share";
import { encodeLog, forgetRun, type Owner, playedInputs, type RunRecord } from "./record";

/** How many of a visitor's latest runs are kept, beside the best of each mode. */
const maxRecent = 5;

export interface FinishedRun extends Owner {
  rules: number;
  seed: string;
  /** The log, in base64. */
  inputs: string;
  ticks: number;
  score: number;
  work: number;
  endedAt: number;
}

const changes = new Cell(0);
const announce = () => changes.set(changes.value + 1);

/** Returns the runs, newest first. */
export const finishedRuns = () => recall<FinishedRun[]>("finished") ?? [];

export function useFinishedRuns(): FinishedRun[] {
  useCell(changes);
  return finishedRuns();
}

function store(runs: FinishedRun[]) {
  const visitors = runs.filter(({ player }) => !player);
  const byScore = visitors.toSorted((a, b) => b.score - a.score);
  const isBest = (run: FinishedRun) => run === byScore.find(({ game, mode }) => game === run.game && mode === run.mode);
  keep(
    "finished",
    runs.filter((run) => visitors.indexOf(run) < maxRecent || isBest(run)),
  );
  announce();
}

export function keepFinished(record: RunRecord, score: number): FinishedRun {
  const { player, game, mode, rules, seed, ticks, description } = record;
  const work = ticks * (description?.tick_work ?? 0) + playedInputs(record).length * (description?.input_work ?? 0);
  const run = { player, game, mode, rules, seed, inputs: base64Encode(encodeLog(record)), ticks, score, work, endedAt: now() };
  const runs = finishedRuns();
  if (!runs.some((other) => other.seed === seed)) store([run, ...runs]);
  return run;
}

export function forgetFinished(run: FinishedRun): void {
  forgetRun(run);
  store(finishedRuns().filter(({ seed }) => seed !== run.seed));
}

export const saveAsFile = ({ game, mode, rules, seed, inputs, score, ticks }: FinishedRun) =>
  saveFile(`${game}-${score}.json`, { format: 1, game, mode, rules, seed, inputs, score, ticks });

/** The runs that are on their way, by seed. */
const sending = new Map<string, Promise<Run>>();

/** Submitting the same run twice does no harm, so it stays stored until the chain has it. */
export function handIn(run: FinishedRun): Promise<Run> {
  const sent = sending.get(run.seed) ?? submit(run).finally(() => sending.delete(run.seed));
  sending.set(run.seed, sent);
  return sent;
}

async function submit(run: FinishedRun): Promise<Run> {
  const { game, mode, rules } = run;
  const [seed, inputs, score, work] = [hexToBytes(run.seed), base64Decode(run.inputs), BigInt(run.score), BigInt(run.work)];
  const { ids = [] } = await act({ case: "submit", value: { game, mode, rules, seed, inputs, score, work } });
  const judged = await get<Run>(["runs", ...ids]);
  forgetFinished(run);
  return judged;
}

/** Hands in the player's unsent runs whenever the node is heard from, whatever view is open. */
export function startHandingIn(): void {
  whenAnotherTabKeeps("finished", announce);
  inbox.follow(() => {
    if (!inbox.value) return;
    // A run that is refused stays in the list, where handing it in by hand shows why.
    for (const run of finishedRuns()) if (run.player === identity.value?.name) handIn(run).catch(() => {});
  });
}
