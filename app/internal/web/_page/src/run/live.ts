import { base64Encode } from "@bufbuild/protobuf/wire";
import type { Description, Key, Opening, PlayReply } from "../chain/rows";
import { Cell } from "../ui/cell";
import { Future } from "./future";
import { Held } from "./held";
import { Link, type Shot } from "./link";
import { encodeLog, playedInputs, type RunRecord, saveRun } from "./record";

const maxInputsPerTick = 16;
const countdownFrom = 3;
export const countdownLength = 1800;
const saveInterval = 500;
/** A run pauses when its next frame is this late. */
const maxStall = 2000;
/** After a hitch, a quick game makes up this many ticks in one frame, and drops the rest of the time. */
const maxCatchUp = 4;

/** Only an attempt can be "stalled", a pause that ends by itself. */
export type Phase = "ready" | "countdown" | "running" | "paused" | "stalled" | "elsewhere" | "ending" | "ended";

export interface LiveState {
  phase: Phase;
  tick: number;
  shot?: Shot;
  countdown?: number;
  /** Set while there is no connection. */
  trouble?: Error;
  /** Why the last turn, or the last checkpoint, was refused. */
  refused?: string;
  /** The turn that is on its way to the stepper. */
  trying?: number;
}

/**
 * Plays a run. The clock is here, so an input always belongs to the tick that was on screen,
 * however long the stepper takes to hear of it. The stepper only supplies the pictures.
 */
export class LiveRun {
  readonly state: Cell<LiveState>;
  readonly held = new Held();
  protected readonly link: Link;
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
    this.link = new Link(record, {
      opening: () => this.opening(),
      opened: (description: Description) => {
        record.description = description;
        if (!description.tick_ms && !record.ended) this.show({ phase: "running" });
        this.ask();
      },
      lost: (trouble) => {
        this.lost();
        this.show({ trouble, trying: undefined });
      },
      idle: () => this.ask(),
    });
    this.link.reconnect();
    addEventListener("pagehide", this.pause);
    addEventListener("blur", this.pause);
  }

  close(): void {
    this.halt("paused");
    this.link.close();
    removeEventListener("pagehide", this.pause);
    removeEventListener("blur", this.pause);
  }

  /** Leaves the run to another tab or device that is playing it. */
  giveWay(): void {
    this.unsaved = false;
    this.close();
    this.show({ phase: "elsewhere" });
  }

  protected get phase() {
    return this.state.value.phase;
  }

  protected get tickLength() {
    return this.record.description?.tick_ms ?? 0;
  }

  protected get playable() {
    return this.link.open && !!this.state.value.shot && !this.state.value.trouble;
  }

  get mayPause(): boolean {
    return true;
  }

  protected opening(): Opening {
    const { game, mode, rules, seed } = this.record;
    this.sent = playedInputs(this.record).length;
    return { game, mode, rules, seed, log: base64Encode(encodeLog(this.record)) };
  }

  /** Returns the chance that the stepper has not been told. Only an attempt has any. */
  protected freshChance(): string[] {
    return [];
  }

  /** Is called after each change to the log. */
  protected played(): void {
    this.unsaved = true;
  }

  protected frameIsLate(by: number): void {
    if (by > maxStall) this.halt("paused");
  }

  protected lost(): void {
    this.halt("paused");
  }

  protected show(change: Partial<LiveState>) {
    this.state.set({ ...this.state.value, tick: this.record.ticks, ...change });
  }

  /** Plays a key, which may then repeat until `held` is told of its release. */
  press(by: string, key: Key): void {
    if (this.tickLength) this.held.press(by, key, this.tickLength);
    this.input(key.input);
  }

  input(input: number): void {
    const { record } = this;
    if (!this.playable) return;
    if (this.phase === "ready") this.resume();
    if (this.phase !== "running") return;
    // Any key starts a run, so one that would end it on the spot does no more than that.
    if (this.tickLength && !record.ticks && !record.inputs.length && this.future?.isFatal({ tick: 0, input })) return;
    if (!this.tickLength) this.takeTurn(input);
    else if (record.inputs.at(-maxInputsPerTick)?.tick !== record.ticks) {
      record.inputs.push({ tick: record.ticks, input });
      this.played();
      this.useFork();
      this.ask();
    }
  }

  readonly pause = () => {
    if (this.mayPause) this.halt("paused");
  };

  protected halt(phase: "paused" | "stalled"): void {
    cancelAnimationFrame(this.animation);
    clearTimeout(this.timer);
    if (this.tickLength && ["running", "countdown", "stalled"].includes(this.phase)) this.show({ phase });
    this.save();
  }

  resume(): void {
    if (!this.playable) return;
    if (this.phase === "ready") this.countDown(0, 0);
    else if (this.phase === "paused") this.countDown(countdownLength);
  }

  toggle(): void {
    if (this.phase === "ready" || this.phase === "paused") this.resume();
    else this.pause();
  }

  /** What Esc does. */
  quit(): void {
    this.end();
  }

  /** Ends the run here. The stepper's answer then gives its last tick and its score. */
  end(): void {
    if (this.record.ended || this.state.value.trying !== undefined) return;
    this.record.ended = true;
    this.played();
    this.show({ phase: "ending" });
    this.halt("paused");
    this.ask();
  }

  protected countDown(length: number, countdown = countdownFrom) {
    this.show({ phase: countdown ? "countdown" : "running", countdown });
    if (countdown) this.timer = setTimeout(() => this.countDown(length, countdown - 1), length / countdownFrom);
    else {
      this.due = performance.now() + this.tickLength;
      this.animation = requestAnimationFrame(this.animate);
    }
  }

  private readonly animate = () => {
    const { record } = this;
    const time = performance.now();
    this.animation = requestAnimationFrame(this.animate);
    const quick = !record.description?.forks;
    // A tick that is due just after this frame would keep its key waiting for the next. The ticks after it keep their times.
    let early = quick && record.inputs.at(-1)?.tick === record.ticks ? this.tickLength / 2 : 0;
    for (let steps = quick ? maxCatchUp : 1; steps > 0 && this.due - early <= time; steps--, early = 0) {
      const shot = this.nextShot();
      if (!shot) return this.frameIsLate(time - this.due);
      record.ticks++;
      this.played();
      this.due += this.tickLength;
      this.show({ shot });
      if (shot.over) return this.end();
      for (const input of this.held.tick()) this.input(input);
      // No tick is rushed past the player to make up for a late one.
      if (steps === 1) this.due = Math.max(this.due, time + this.tickLength / 2);
      if (record.ticks - this.askedAt >= Math.min(1000 / this.tickLength / 4, 16)) this.ask();
    }
    if (time - this.savedAt > saveInterval) this.save();
  };

  /**
   * Until the stepper has answered an input, later pictures may be wrong. A game with slow ticks waits for
   * the answer. A quicker one shows them and is corrected, but never ends on one.
   */
  protected nextShot(): Shot | undefined {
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

  protected ask() {
    if (!this.link.open) return;
    const { ticks, inputs, ended } = this.record;
    const known = inputs.length;
    this.link.ask({ tick: ticks, inputs: inputs.slice(this.sent), chance: this.freshChance() }, (reply) =>
      ended ? this.conclude(reply) : this.foresee(reply, known),
    );
    [this.sent, this.askedAt] = [known, ticks];
  }

  protected foresee(reply: PlayReply, known: number) {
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
  protected takeTurn(input: number) {
    const { record } = this;
    if (this.state.value.trying !== undefined) return;
    const turn = { tick: record.ticks, input };
    this.show({ trying: input });
    this.link.ask({ tick: turn.tick + 1, inputs: [turn] }, (reply) => {
      if (reply.tick > turn.tick) {
        this.sent = record.inputs.push(turn);
        record.ticks = reply.tick;
        if (!saveRun(record)) return this.giveWay();
      }
      this.show({ refused: reply.refused, trying: undefined });
      this.foresee(reply, record.inputs.length);
    });
  }

  protected conclude(reply: PlayReply) {
    this.record.ticks = reply.tick;
    this.link.close();
    this.show({ phase: "ended", shot: new Future(reply, 0).at(reply.tick), trouble: undefined });
  }

  /** Writes only what is new, so that a tab that was merely opened does not take the run from another. */
  private save() {
    if (this.unsaved && !saveRun(this.record)) this.giveWay();
    [this.unsaved, this.savedAt] = [false, performance.now()];
  }
}
