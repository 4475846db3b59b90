import { act } from "../account/identity";
import { isPassing, isRefusal, pause } from "../chain/http";
import type { Opening, PlayReply, TimedInput } from "../chain/rows";
import { whenAnotherTabKeeps } from "../chain/storage";
import { connected, nudge } from "../chain/watch";
import { Code } from "../gen/arcade/v1/code_pb";
import { countdownLength, LiveRun } from "../run/live";
import { encodeLog } from "../run/record";
import type { Cell } from "../ui/cell";
import { type Followed, inRealTime, knownTicks } from "./follow";
import { departsFrom, recoverRun, savedName, saveTail } from "./saved";

/** A frame that is later than this has broken the player's stride, so play goes on with a countdown. */
const maxHitch = 500;
/** What a checkpoint is allowed for its way to the chain. */
const deliveryTime = 1500;
const shortestStart = 900;
const retryPause = 500;
const checkInterval = 100;

/** Plays an attempt: a run that keeps to the chain's schedule, sends each leg as it ends, and gets its chance in return. */
export class PacedRun extends LiveRun {
  private readonly undo: (() => void)[];
  /** How many legs' chance the stepper has. */
  private chanceSent = 0;
  private nextLeg = 0;
  private sending = false;
  private lastSent = false;
  private closed = false;
  /** In a game of turns, the one that is on its way to the chain. */
  private turn?: TimedInput;
  /** Set from when the chain has a turn until its picture has come. */
  private turnPlayed = false;

  constructor(private readonly attempt: Cell<Followed>) {
    super(recoverRun(attempt.value));
    const timer = setInterval(() => this.keepToSchedule(), checkInterval);
    this.undo = [
      () => clearInterval(timer),
      attempt.follow(() => this.learn()),
      whenAnotherTabKeeps(savedName(attempt.value.id), () => this.giveWay()),
    ];
  }

  /** Legs that were played are still sent. */
  override close(): void {
    this.closed = true;
    super.close();
    for (const undo of this.undo) undo();
  }

  /** How far behind its schedule the run is. While the chain stands still, or may, so does the schedule. */
  private get lateness(): number {
    const { due_ms, readAt, held, legs, leg_ticks } = this.attempt.value;
    const passed = held || !connected.value ? 0 : performance.now() - readAt;
    return passed - due_ms + ((legs + 1) * leg_ticks - this.record.ticks) * this.tickLength;
  }

  /** The pause that would be left if play went on now. In a game of turns, the time that is left. */
  get timeLeft(): number {
    const { pause_left_ms, slack_ms } = this.attempt.value;
    if (!this.tickLength) return Math.max(0, -this.lateness);
    const free = this.phase === "running" && this.lateness < slack_ms;
    return Math.max(0, pause_left_ms - (free ? 0 : Math.max(0, this.lateness)));
  }

  get awaitsChance(): boolean {
    const { chance, leg_ticks } = this.attempt.value;
    return this.record.ticks >= chance.length * leg_ticks;
  }

  override get mayPause(): boolean {
    return this.attempt.value.pause_left_ms > Math.max(0, this.lateness);
  }

  /** An attempt starts by its schedule, and not by a key. */
  override resume(): void {
    if (!this.playable || document.hidden || (this.phase !== "paused" && this.phase !== "stalled")) return;
    const { pause_left_ms, slack_ms } = this.attempt.value;
    this.countDown(Math.min(countdownLength, pause_left_ms + slack_ms - deliveryTime - this.lateness));
  }

  /** One slip of a finger must not end an attempt. */
  override quit(): void {
    this.pause();
  }

  private keepToSchedule() {
    if (!this.playable || !this.tickLength) return;
    if (this.phase === "ready") {
      if (this.lateness < this.attempt.value.slack_ms / 2) this.countDown(Math.max(shortestStart, -this.lateness));
      else this.show({ phase: "paused" });
    } else if (this.phase === "stalled" ? this.nextShot() : this.phase === "paused" && !this.mayPause) this.resume();
  }

  protected override frameIsLate(by: number): void {
    if (by > maxHitch) this.halt("stalled");
  }

  protected override lost(): void {
    if (this.phase !== "paused") this.halt(document.hidden ? "paused" : "stalled");
  }

  protected override opening(): Opening {
    const { max_ticks, chance } = this.attempt.value;
    this.chanceSent = chance.length;
    return { ...super.opening(), paced: { max_ticks, chance } };
  }

  protected override freshChance(): string[] {
    // Whatever a reload or an outage has kept from the chain goes as soon as the run can be played again.
    void this.sendLegs();
    const fresh = this.attempt.value.chance.slice(this.chanceSent);
    this.chanceSent += fresh.length;
    return fresh;
  }

  protected override played(): void {
    if (this.tickLength) saveTail(this.attempt.value, this.record);
    void this.sendLegs();
  }

  protected override foresee(reply: PlayReply, known: number): void {
    if (this.turnPlayed && reply.tick === this.record.ticks) {
      this.turnPlayed = false;
      this.show({ trying: undefined });
    }
    super.foresee(reply, known);
  }

  protected override conclude(reply: PlayReply): void {
    super.conclude(reply);
    void this.sendLegs();
  }

  /** A turn is only checked here. It is played once the chain has it and has drawn its chance. */
  protected override takeTurn(input: number): void {
    if (this.turn || this.state.value.trying !== undefined) return;
    const turn = { tick: this.record.ticks, input };
    this.show({ trying: input, refused: undefined });
    this.link.ask({ tick: turn.tick + 1, inputs: [turn] }, ({ refused }) => {
      if (refused || turn.tick !== this.record.ticks) return this.show({ refused, trying: undefined });
      this.turn = turn;
      void this.sendLegs();
    });
  }

  private learn() {
    const [attempt, { record }] = [this.attempt.value, this];
    if (record.ended) return;
    if (inRealTime(record)) {
      if (attempt.ticks > record.ticks || departsFrom(attempt, record.inputs)) this.giveWay();
      else if (attempt.chance.length > this.chanceSent) this.ask();
    } else if (knownTicks(attempt) > record.ticks) {
      record.ticks = knownTicks(attempt);
      record.inputs = attempt.inputs.filter(({ tick }) => tick < record.ticks);
      [this.turn, this.turnPlayed] = [undefined, true];
      this.ask();
    }
  }

  /** Returns the checkpoint that the chain needs next, if it has been played. */
  private nextCheckpoint() {
    const { record, turn } = this;
    const { id, legs, leg_ticks, ending } = this.attempt.value;
    const leg = Math.max(this.nextLeg, legs);
    const from = leg * leg_ticks;
    const unsent = record.ticks + (turn ? 1 : 0) - from;
    const last = this.phase === "ended" && unsent <= leg_ticks;
    if (ending || this.lastSent || this.phase === "elsewhere" || (unsent < leg_ticks && !last)) return undefined;
    const inputs = [...record.inputs, ...(turn ? [turn] : [])].flatMap(({ tick, input }) =>
      tick < from ? [] : { tick: tick - from, input },
    );
    const ticks = Math.min(Math.max(unsent, 0), leg_ticks);
    return { attempt: BigInt(id), leg, last, inputs: encodeLog({ ...record, ticks, inputs }) };
  }

  /** Sends checkpoints one at a time, while play goes on. */
  private async sendLegs() {
    if (this.sending) return;
    this.sending = true;
    const topic = { match: this.attempt.value.id };
    for (let value = this.nextCheckpoint(); value; value = this.nextCheckpoint()) {
      try {
        await act({ case: "checkpoint", value });
        [this.nextLeg, this.lastSent] = [value.leg + 1, value.last];
        this.show({ refused: undefined });
        // A stream can be dead without saying so.
        if (this.awaitsChance) nudge(topic);
      } catch (error) {
        // A reading shows whether the leg did arrive, another device sent it, or the attempt is over.
        nudge(topic);
        const explained = [Code.WRONG_LEG, Code.ATTEMPT_ENDED, Code.OUTCOME_UNKNOWN].some((code) => isRefusal(error, code));
        if (!explained && !isPassing(error)) this.show({ refused: (error as Error).message });
        if (this.closed) break;
        await pause(retryPause);
      }
    }
    this.sending = false;
  }
}
