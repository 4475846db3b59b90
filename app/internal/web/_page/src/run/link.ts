import { hangUp, isPassing, openSocket, Refusal, Unreachable } from "../chain/http";
import type { Description, Frame, Opening, PlayReply, PlayRequest, View } from "../chain/rows";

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
    if (!rest) throw new Error("the node's first frame has no view");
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

/** The connection to the node that steps a run. A hidden tab gives up its place there. */
export class Link {
  private socket?: WebSocket;
  private awaited: ((message: never) => void)[] = [];
  private timer?: number;
  private ready = false;

  constructor(private readonly owner: Owner) {
    document.addEventListener("visibilitychange", this.reconnect);
  }

  readonly reconnect = () => {
    if (this.socket) this.fail(new Unreachable());
    clearTimeout(this.timer);
    if (document.hidden) return;
    const socket = openSocket("play");
    this.socket = socket;
    socket.onopen = () => socket.send(JSON.stringify(this.owner.opening()));
    socket.onclose = () => this.fail(new Unreachable());
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.error) return this.fail(new Refusal(message.code, message.error));
      const handle = this.awaited.shift();
      this.watch();
      handle?.(message as never);
    };
    this.awaited.push((description: Description) => {
      this.ready = true;
      this.owner.opened(description);
    });
    this.watch();
  };

  get open() {
    return this.ready;
  }

  get busy() {
    return this.awaited.length > 0;
  }

  ask(request: PlayRequest, handle: (reply: PlayReply) => void): void {
    if (!this.ready) return;
    this.socket?.send(JSON.stringify(request));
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
    if (this.socket) hangUp(this.socket);
    [this.socket, this.awaited, this.ready] = [undefined, [], false];
  }
}
