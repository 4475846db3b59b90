import type { PlayReply, TimedInput } from "../chain/rows";
import { applyFrames, type Shot } from "./link";

/** What the stepper has shown of the ticks to come, given the first `known` inputs. */
export class Future {
  readonly first: number;
  private shots: Shot[];
  private forks: PlayReply["forks"];

  constructor(
    reply: PlayReply,
    public known: number,
  ) {
    this.first = reply.tick;
    this.shots = applyFrames(reply.frames);
    this.forks = reply.forks;
  }

  get last() {
    return this.first + this.shots.length - 1;
  }

  at(tick: number): Shot | undefined {
    return this.shots[tick - this.first];
  }

  /** Reports whether the stepper has shown that an input ends the run in its own tick. */
  isFatal({ tick, input }: TimedInput): boolean {
    return !!this.forks?.some((fork) => fork.tick === tick && fork.input === input && fork.frames[0]?.over);
  }

  /** Takes in the next input at once, if the stepper has shown what it does. */
  learn({ tick, input }: TimedInput): void {
    const fork = this.forks?.find((other) => other.tick === tick && other.input === input);
    if (!fork) return;
    this.shots = [...this.shots.slice(0, tick - this.first + 1), ...applyFrames(fork.frames, this.at(tick))];
    this.forks = undefined;
    this.known++;
  }
}
