import { Cell } from "../ui/cell";
import { hangUp, openSocket, type Query, queryString } from "./http";
import type { ChainEvent, Update } from "./rows";

const reconnectPause = 1000;
/** Three of the node's heartbeats. */
const maxSilence = 45_000;

/** An account, a match or an attempt, a tournament, or the lobby. The empty topic is everything. */
export type Topic = { account?: string; match?: number; tournament?: number; lobby?: true };

type Listener = (events: ChainEvent[]) => void;

export const connected = new Cell(true);

const streams = new Map<string, Stream>();

/** A stream only says when to read again, so it need not resume: each new connection says so too. */
class Stream {
  readonly listeners = new Set<Listener>();
  lost = false;
  private socket?: WebSocket;
  private timer?: number;

  constructor(private readonly topic: Query) {
    this.connect();
  }

  connect() {
    this.close();
    let held: boolean | undefined;
    this.socket = openSocket("stream", this.topic);
    this.socket.onclose = () => this.retry();
    this.socket.onmessage = ({ data }) => {
      this.expectNews();
      this.report(false);
      const update: Partial<Update> = JSON.parse(data);
      // The first update counts as a change, as does the start or the end of an outage.
      if (held !== !!update.held || update.events?.length) this.tell(update.events ?? []);
      held = !!update.held;
    };
    this.expectNews();
  }

  tell(events: ChainEvent[]) {
    for (const listener of this.listeners) listener(events);
  }

  private expectNews() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.retry(), maxSilence);
  }

  private retry() {
    this.close();
    this.report(true);
    this.timer = setTimeout(() => this.connect(), reconnectPause);
  }

  report(lost: boolean) {
    const wasConnected = connected.value;
    this.lost = lost;
    connected.set(![...streams.values()].some((stream) => stream.lost));
    // Clocks stand still while any stream is lost, and only a new reading starts them again.
    if (connected.value && !wasConnected) for (const stream of streams.values()) stream.tell([]);
  }

  close() {
    clearTimeout(this.timer);
    if (this.socket) hangUp(this.socket);
  }
}

// A phone that has slept holds connections that are dead and do not say so.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) for (const stream of streams.values()) stream.connect();
});

/** Has all that follows a topic read again. */
export const nudge = (topic: Topic) => streams.get(queryString(topic))?.tell([]);

/** Calls listener whenever something may have happened on a topic, until the result is called. Events may be missed. */
export function watch(topic: Topic, listener: Listener): () => void {
  const key = queryString(topic);
  const stream = streams.get(key) ?? new Stream(topic);
  streams.set(key, stream);
  stream.listeners.add(listener);
  return () => {
    stream.listeners.delete(listener);
    if (stream.listeners.size > 0) return;
    streams.delete(key);
    stream.close();
    stream.report(false);
  };
}
