// A player has one ticket for each mode, and a new one voids the old. So none is drawn while another may be in use.
import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import { act } from "../account/identity";
import { findRunMode, now } from "../chain/chain";
import { get, isPassing, isRefusal } from "../chain/http";
import type { Rules, Ticket } from "../chain/rows";
import { Code } from "../gen/arcade/v1/code_pb";
import { minute } from "../ui/words";
import { finishedRuns, handIn } from "./finished";
import { type Owner, type RunRecord, recallRun, saveNewRun } from "./record";

/** How much longer than its own length the chain lets a ranked run take, and how long a game of turns. */
const [pauseAllowance, boardAllowance] = [30 * minute, 120 * minute];

const allowanceOf = (owner: Owner) => (findRunMode(owner)?.tick_ms ? pauseAllowance : boardAllowance);

/** The time by which a run must be handed in to be ranked, if no more of it is played. */
export const dueAt = (record: RunRecord) =>
  record.drawnAt + allowanceOf(record) + record.ticks * (findRunMode(record)?.tick_ms ?? 0);

/** A ticket's time runs from when it is drawn, so no run begins on one that has lost much of it. */
export const isFresh = (record: RunRecord) => now() - record.drawnAt < allowanceOf(record) / 6;

/** Returns the player's ticket, or null if it is used or there never was one. */
export async function readOpenTicket({ player, game, mode }: Owner): Promise<Ticket | null> {
  try {
    const ticket = await get<Ticket>(["tickets", player, game], { mode });
    return ticket.used ? null : ticket;
  } catch (error) {
    if (isRefusal(error, Code.NOT_FOUND)) return null;
    throw error;
  }
}

const drawnAt = ({ started_at }: Ticket) => (started_at ? Date.parse(started_at) : now());

/** Reports whether a run on a ticket could still be ranked, however long it is. */
function mayBeInUse(ticket: Ticket): boolean {
  const mode = findRunMode(ticket);
  return now() < drawnAt(ticket) + allowanceOf(ticket) + (mode?.submission?.max_ticks ?? 0) * (mode?.tick_ms ?? 0);
}

export interface Wish {
  /** Whether the player has asked for a new run, and not merely loaded the page. */
  begin?: boolean;
  /** The seed of a run or a ticket that the player has agreed to give up. */
  giveUp?: string;
}

/** A run to play, or else none until the player asks again. A ticket that is in use elsewhere may be why. */
export interface Opened {
  record?: RunRecord;
  elsewhere?: Ticket;
}

/** Returns the run that this browser was in the middle of, or else begins one if that is wished and spoils no other. */
export async function openRun(player: string, rules: Rules, mode: string, { begin, giveUp }: Wish): Promise<Opened> {
  const owner = { player, game: rules.name, mode };
  const kept = recallRun(owner);
  const finished = finishedRuns().filter((run) => run.player === player && run.game === owner.game && run.mode === mode);
  const current = kept?.seed === giveUp || (begin && finished.some(({ seed }) => seed === kept?.seed)) ? undefined : kept;
  if (current?.ticks) return { record: current };
  const unplayed = current?.ended ? undefined : current;
  if (!player) return { record: unplayed ?? saveNewRun(owner, rules.rules, bytesToHex(randomBytes(32)), now()) };

  for (const run of finished)
    await handIn(run).catch((error) => {
      if (isPassing(error) || isRefusal(error, Code.OUTCOME_UNKNOWN)) throw error;
    });
  const open = await readOpenTicket(owner);
  if (unplayed && unplayed.seed === open?.seed && isFresh(unplayed)) return { record: unplayed };
  const known = [giveUp, kept?.seed, ...finished.map(({ seed }) => seed)];
  if (open && !known.includes(open.seed) && mayBeInUse(open)) return { elsewhere: open };
  if (!begin) return {};
  await act({ case: "start", value: { game: rules.name, mode } });
  const ticket = await get<Ticket>(["tickets", player, rules.name], { mode });
  return { record: saveNewRun(owner, ticket.rules, ticket.seed, drawnAt(ticket)) };
}
