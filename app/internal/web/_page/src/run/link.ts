import { isPassing, Unreachable } from "../chain/http";
import type { Description, Frame, Opening, PlayReply, PlayRequest, View } from "../chain/rows";
import { loadRules, type RulesOf } from "../rules/module";
import { type Transport, toModule, toNode } from "../rules/transport";

/** How long the node may take to answer before the connection counts as lost. */
const answerTimeout = 10_000;
/** The node drops a connection that says nothing for two minutes. */
const keepAlive = 45_000;
const reconnectPause = 1000;

/** A run at one tick. */
export interface Shot {
  view: View;
  score: number;
  over: boolean;
}

/** Turns frames, each a difference from the one before, into whole pictures. */
export function applyFrames(frames: Frame[], before?: Shot): Shot[] {
  let view = before?.view;
  return frames.map((frame) => {
    const rest = frame.view ?? view;
    if (!rest) throw new Error("the first frame has no view");
    if (frame.view || frame.cells || !view) {
      const earlier = view?.grid.cells;
      const cells = Array.from({ length: rest.grid.rows * rest.grid.columns }, (_, i) => earlier?.[i] ?? 0);
      for (let i = 0, pairs = frame.cells ?? []; i < pairs.length; i += 2) cells[pairs[i] ?? 0] = pairs[i + 1] ?? 0;
      view = { ...rest, grid: { ...rest.grid, cells } };
    }
    return { view, score: frame.score, over: !!frame.over };
  });
}

interface Owner {
  opening(): Opening;
  opened(description: Description): void;
  /** The link tries again by itself if the error is a passing one. */
  lost(error: Error): void;
  idle(): void;
}

/**
 * The connection to the stepper of a run: the one in the page if it has the game, or else the node's.
 * A hidden tab lets go of it, which pauses the run and frees its place at the node.
 */
export class Link {
  private transport?: Transport;
  /** Counts the connections that were dropped, so that one which is still loading can tell that it was. */
  private dropped = 0;
  private awaited: ((message: never) => void)[] = [];
  private timer?: number;
  private ready = false;

  constructor(
    private readonly game: RulesOf,
    private readonly owner: Owner,
  ) {
    document.addEventListener("visibilitychange", this.reconnect);
  }

  readonly reconnect = () => {
    if (this.transport) this.fail(new Unreachable());
    this.drop();
    if (document.hidden) return;
    const { dropped } = this;
    void loadRules(this.game).then((local) => dropped === this.dropped && this.connect(local ? toModule : toNode));
  };

  private connect(open: typeof toNode) {
    this.awaited.push((description: Description) => {
      this.ready = true;
      this.owner.opened(description);
    });
    this.transport = open({
      opening: () => this.owner.opening(),
      receive: (message) => {
        const handle = this.awaited.shift();
        this.watch();
        handle?.(message as never);
      },
      fail: (error) => this.fail(error),
    });
    this.watch();
  }

  get open() {
    return this.ready;
  }

  get busy() {
    return this.awaited.length > 0;
  }

  ask(request: PlayRequest, handle: (reply: PlayReply) => void): void {
    if (!this.ready) return;
    this.transport?.send(request);
    if (this.awaited.push(handle) === 1) this.watch();
  }

  close(): void {
    document.removeEventListener("visibilitychange", this.reconnect);
    this.drop();
  }

  private watch() {
    clearTimeout(this.timer);
    this.timer = this.busy
      ? setTimeout(() => this.fail(new Unreachable()), answerTimeout)
      : setTimeout(() => this.owner.idle(), keepAlive);
  }

  private fail(error: Error) {
    this.drop();
    if (isPassing(error)) this.timer = setTimeout(this.reconnect, reconnectPause);
    this.owner.lost(error);
  }

  private drop() {
    clearTimeout(this.timer);
    this.transport?.close();
    this.dropped++;
    [this.transport, this.awaited, this.ready] = [undefined, [], false];
  }
}
