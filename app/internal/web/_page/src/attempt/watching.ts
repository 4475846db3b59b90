import { base64Encode } from "@bufbuild/protobuf/wire";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { turnLength } from "../board/history";
import { applyFrames, Link, type Shot } from "../run/link";
import { encodeLog } from "../run/record";
import { Cell, useCell } from "../ui/cell";
import { type Followed, knownTicks } from "./follow";

/** So many fit in one request. */
const maxInputs = 400;
/** A watcher who has fallen further behind than this many legs skips to the latest. */
const maxBacklog = 3;

interface WatchState {
  shot?: Shot;
  tick: number;
  tickLength: number;
  /** Set while all that the chain has is shown. */
  caughtUp: boolean;
  trouble?: Error;
}

/** Shows an attempt as its legs reach the chain, each at the speed at which it was played. */
class Watching {
  readonly state = new Cell<WatchState>({ tick: 0, tickLength: 0, caughtUp: false });
  private readonly link: Link;
  private readonly unfollow: () => void;
  private queue: { tick: number; shot: Shot }[] = [];
  /** The ticks and the legs' chance that the stepper has. */
  private sent = { ticks: 0, chance: 0 };
  private animation = 0;
  private due = 0;

  constructor(private readonly attempt: Cell<Followed>) {
    this.link = new Link(attempt.value, {
      opening: () => {
        const { game, mode, rules, seed, max_ticks, chance, inputs, leg_ticks } = attempt.value;
        const ticks = Math.max(this.state.value.tick, knownTicks(attempt.value) - leg_ticks);
        [this.sent, this.queue] = [{ ticks, chance: chance.length }, []];
        const log = base64Encode(encodeLog({ game, mode, ticks, inputs }));
        return { game, mode, rules, seed, log, watch: true, paced: { max_ticks, chance } };
      },
      opened: ({ tick_ms }) => {
        this.show({ tickLength: tick_ms, trouble: undefined });
        this.fetch();
      },
      lost: (trouble) => this.show({ trouble }),
      idle: () => this.fetch(),
    });
    this.unfollow = attempt.follow(() => this.fetchNews());
    this.link.reconnect();
    this.animate();
  }

  close(): void {
    cancelAnimationFrame(this.animation);
    this.unfollow();
    this.link.close();
  }

  private show(change: Partial<WatchState>) {
    this.state.set({ ...this.state.value, ...change });
  }

  private fetchNews() {
    if (knownTicks(this.attempt.value) > this.sent.ticks) this.fetch();
  }

  private fetch() {
    if (!this.link.open || this.link.busy) return;
    const { inputs, chance, leg_ticks } = this.attempt.value;
    const unsent = inputs.filter(({ tick }) => tick >= this.sent.ticks);
    const tick = Math.min(knownTicks(this.attempt.value), unsent[maxInputs]?.tick ?? Infinity);
    const request = { tick, inputs: unsent.filter((input) => input.tick < tick), chance: chance.slice(this.sent.chance) };
    this.sent = { ticks: tick, chance: chance.length };
    this.link.ask(request, (reply) => {
      const have = this.queue.at(-1)?.tick ?? (this.state.value.shot ? this.state.value.tick : -1);
      const frames = applyFrames(reply.frames).map((shot, i) => ({ tick: reply.tick + i, shot }));
      this.queue.push(...frames.filter((frame) => frame.tick > have));
      if (this.queue.length > maxBacklog * leg_ticks) this.queue = this.queue.slice(-leg_ticks);
      this.fetchNews();
    });
  }

  private readonly animate = () => {
    this.animation = requestAnimationFrame(this.animate);
    const time = performance.now();
    const length = this.state.value.tickLength || turnLength;
    if (!this.queue.length) this.due = time;
    const shown = this.queue.splice(0, Math.max(0, Math.ceil((time - this.due) / length)));
    this.due += shown.length * length;
    if (shown.length) this.show({ ...shown.at(-1), caughtUp: !this.queue.length });
  };
}

export function useWatching(attempt: Cell<Followed>): WatchState {
  const watching = useMemo(() => new Watching(attempt), [attempt]);
  useLayoutEffect(() => () => watching.close(), [watching]);
  return useCell(watching.state);
}
