import { base64Encode } from "@bufbuild/protobuf/wire";
import type { Description, PlayReply } from "../chain/rows";
import { Cell } from "../ui/cell";
import { Future } from "./future";
import { Link, type Shot } from "./link";
import { encodeLog, playedInputs, type RunRecord, saveRun } from "./record";

const maxInputsPerTick = 16;
const countdownFrom = 3;
const countdownStep = 600;
const saveInterval = 500;
/** A run pauses when its next frame is this late. */
const maxStall = 2000;
/** After a hitch, a quick game makes up this many ticks in one frame, and drops the rest of the time. */
const maxCatchUp = 4;

export type Phase = "ready" | "countdown" | "running" | "paused" | "ending" | "ended";

export interface LiveState {
  phase: Phase;
  tick: number;
  shot?: Shot;
  countdown?: number;
  /** Set while there is no connection. */
  trouble?: Error;
  /** Why the game refused the last turn. */
  refused?: string;
  /** The turn that is on its way to the node. */
  trying?: number;
}

/**
 * Plays a run. The clock is here, so an input always belongs to the tick that was on screen,
 * however long the node takes to hear of it. The node only supplies the pictures.
 */
export class LiveRun {
  readonly state: Cell<LiveState>;
  private readonly link: Link;
  private future?: Future;
  private sent = 0;
  private askedAt = 0;
  private due = 0;
  private savedAt = 0;
  private unsaved = false;
  private animation = 0;
  private timer?: number;

  constructor(readonly record: RunRecord) {
    this.state = new Cell({ phase: record.ended ? "ending" : record.ticks ? "paused" : "ready", tick: record.ticks });
    this.link = new Link({
      opening: () => {
        const { game, mode, rules, seed } = record;
        this.sent = playedInputs(record).length;
        return { game, mode, rules, seed, log: base64Encode(encodeLog(record)) };
      },
      opened: (description: Description) => {
        record.description = description;
        if (!description.tick_ms && !record.ended) this.show({ phase: "running" });
        this.ask();
      },
      lost: (trouble) => {
        this.pause();
        this.show({ trouble, trying: undefined });
      },
      idle: () => this.ask(),
    });
    this.link.reconnect();
    addEventListener("pagehide", this.pause);
    addEventListener("blur", this.pause);
  }

  close(): void {
    this.pause();
    this.link.close();
    removeEventListener("pagehide", this.pause);
    removeEventListener("blur", this.pause);
  }

  private get phase() {
    return this.state.value.phase;
  }

  private get tickLength() {
    return this.record.description?.tick_ms ?? 0;
  }

  private get playable() {
    return this.link.open && !!this.state.value.shot && !this.state.value.trouble;
  }

  private show(change: Partial<LiveState>) {
    this.state.set({ ...this.state.value, tick: this.record.ticks, ...change });
  }

  input(input: number): void {
    const { record } = this;
    if (!this.playable) return;
    if (this.phase === "ready") this.resume();
    if (this.phase !== "running") return;
    if (!this.tickLength) this.takeTurn(input);
    else if (record.inputs.at(-maxInputsPerTick)?.tick !== record.ticks) {
      record.inputs.push({ tick: record.ticks, input });
      this.unsaved = true;
      this.useFork();
      this.ask();
    }
  }

  readonly pause = () => {
    cancelAnimationFrame(this.animation);
    clearTimeout(this.timer);
    if (this.tickLength && (this.phase === "running" || this.phase === "countdown")) this.show({ phase: "paused" });
    this.save();
  };

  resume(): void {
    if (!this.playable) return;
    if (this.phase === "ready") this.countDown(0);
    else if (this.phase === "paused") this.countDown(countdownFrom);
  }

  toggle(): void {
    if (this.phase === "running" || this.phase === "countdown") this.pause();
    else this.resume();
  }

  /** Ends the run here. The node's answer then gives its last tick and its score. */
  end(): void {
    if (this.record.ended || this.state.value.trying !== undefined) return;
    this.record.ended = this.unsaved = true;
    this.pause();
    this.show({ phase: "ending" });
    this.ask();
  }

  private countDown(countdown: number) {
    this.show({ phase: countdown ? "countdown" : "running", countdown });
    if (countdown) this.timer = setTimeout(() => this.countDown(countdown - 1), countdownStep);
    else {
      this.due = performance.now() + this.tickLength;
      this.animation = requestAnimationFrame(this.animate);
    }
  }

  private readonly animate = () => {
    const { record } = this;
    const time = performance.now();
    this.animation = requestAnimationFrame(this.animate);
    for (let steps = record.description?.forks ? 1 : maxCatchUp; steps > 0 && this.due <= time; steps--) {
      const shot = this.nextShot();
      if (!shot) {
        if (time - this.due > maxStall) this.pause();
        return;
      }
      record.ticks++;
      this.unsaved = true;
      this.due += this.tickLength;
      this.show({ shot });
      if (shot.over) return this.end();
      // No tick is rushed past the player to make up for a late one.
      if (steps === 1) this.due = Math.max(this.due, time + this.tickLength / 2);
      if (record.ticks - this.askedAt >= Math.min(1000 / this.tickLength / 4, 16)) this.ask();
    }
    if (time - this.savedAt > saveInterval) this.save();
  };

  /**
   * Until the node has answered an input, later pictures may be wrong. A game with slow ticks waits for
   * the answer. A quicker one shows them and is corrected, but never ends on one.
   */
  private nextShot(): Shot | undefined {
    const shot = this.future?.at(this.record.ticks + 1);
    return this.isCertain(this.record.ticks + 1) || !(this.record.description?.forks || shot?.over) ? shot : undefined;
  }

  /** Reports whether no input that is still on its way can change the picture of a tick. */
  private isCertain(tick: number): boolean {
    return tick <= (this.record.inputs[this.future?.known ?? 0]?.tick ?? tick);
  }

  private useFork() {
    const next = this.future && this.record.inputs[this.future.known];
    if (next) this.future?.learn(next);
  }

  private ask() {
    if (!this.link.open) return;
    const { ticks, inputs, ended } = this.record;
    const known = inputs.length;
    this.link.ask(ticks, inputs.slice(this.sent), (reply) => (ended ? this.conclude(reply) : this.foresee(reply, known)));
    [this.sent, this.askedAt] = [known, ticks];
  }

  private foresee(reply: PlayReply, known: number) {
    // A fork may already have told more than this reply knows.
    if (this.record.ended || (this.future && known < this.future.known)) return;
    const future = new Future(reply, known);
    this.future = future;
    this.useFork();
    const tick = Math.min(this.record.ticks, future.last);
    const shot = future.at(tick);
    if (shot?.over && this.isCertain(tick)) this.end();
    else if (shot && !shot.over) this.show({ shot, trouble: undefined });
  }

  /** A turn joins the log only once the game has accepted it. */
  private takeTurn(input: number) {
    const { record } = this;
    if (this.state.value.trying !== undefined) return;
    const turn = { tick: record.ticks, input };
    this.show({ trying: input });
    this.link.ask(turn.tick + 1, [turn], (reply) => {
      if (reply.tick > turn.tick) {
        this.sent = record.inputs.push(turn);
        record.ticks = reply.tick;
        saveRun(record);
      }
      this.show({ refused: reply.refused, trying: undefined });
      this.foresee(reply, record.inputs.length);
    });
  }

  private conclude(reply: PlayReply) {
    this.record.ticks = reply.tick;
    this.link.close();
    this.show({ phase: "ended", shot: new Future(reply, 0).at(reply.tick), trouble: undefined });
  }

  /** Writes only what is new, so a tab that was left open cannot undo another's play. */
  private save() {
    if (this.unsaved) saveRun(this.record);
    [this.unsaved, this.savedAt] = [false, performance.now()];
  }
}
