import { turnLength } from "../board/history";
import type { Run } from "../chain/rows";
import { Cell } from "../ui/cell";
import { Future } from "./future";
import { Link, type Shot } from "./link";

export interface PlaybackState {
  tick: number;
  playing: boolean;
  speed: number;
  tickLength: number;
  shot?: Shot;
  trouble?: Error;
}

/** Shows any moment of a run that the chain holds. */
export class Playback {
  readonly state: Cell<PlaybackState>;
  private readonly link: Link;
  private future?: Future;
  private animation = 0;
  private due = 0;

  constructor(
    private readonly run: Run,
    start?: number,
  ) {
    this.state = new Cell<PlaybackState>({
      tick: Math.min(start ?? 0, run.ticks),
      playing: start === undefined,
      speed: 1,
      tickLength: 0,
    });
    const { game, mode, rules, seed, inputs, paced } = run;
    this.link = new Link(run, {
      opening: () => ({
        game,
        mode,
        rules,
        seed,
        log: paced?.inputs ?? inputs,
        replay: true,
        paced: paced && { max_ticks: 0, chance: paced.chance ?? [] },
      }),
      opened: ({ tick_ms }) => {
        this.show({ tickLength: tick_ms, trouble: undefined });
        this.fetch();
      },
      lost: (trouble) => this.show({ trouble }),
      idle: () => this.fetch(),
    });
    this.link.reconnect();
    this.animate();
  }

  close(): void {
    cancelAnimationFrame(this.animation);
    this.link.close();
  }

  seek(tick: number): void {
    this.show({ playing: false });
    this.moveTo(tick);
  }

  toggle(): void {
    const { playing, tick } = this.state.value;
    if (!playing && tick === this.run.ticks) this.moveTo(0);
    this.show({ playing: !playing });
  }

  setSpeed(speed: number): void {
    this.show({ speed });
  }

  private show(change: Partial<PlaybackState>) {
    this.state.set({ ...this.state.value, ...change });
  }

  private moveTo(tick: number) {
    const { future } = this;
    const shot = future?.at(tick);
    this.show({ tick, shot: shot ?? this.state.value.shot });
    if (!future || !shot || (future.last < this.run.ticks && tick > (2 * future.first + future.last) / 3)) this.fetch();
  }

  /** One request at a time, so that a drag of the scrubber does not queue up behind itself. */
  private fetch() {
    if (this.link.busy) return;
    this.link.ask({ tick: this.state.value.tick }, (reply) => {
      this.future = new Future(reply, 0);
      this.moveTo(this.state.value.tick);
    });
  }

  private readonly animate = () => {
    this.animation = requestAnimationFrame(this.animate);
    const { playing, speed, tickLength } = this.state.value;
    const [time, length] = [performance.now(), (tickLength || turnLength) / speed];
    let { tick } = this.state.value;
    if (!playing || !this.future?.at(tick)) this.due = time + length;
    for (; this.due <= time && tick < this.run.ticks && this.future?.at(tick); this.due += length) tick++;
    if (tick !== this.state.value.tick) this.moveTo(tick);
    if (playing && tick === this.run.ticks) this.show({ playing: false });
  };
}
