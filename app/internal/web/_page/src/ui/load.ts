import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isPassing, pause } from "../chain/http";
import type { ChainEvent, Page } from "../chain/rows";
import { type Topic, watch } from "../chain/watch";

const retryPause = 1000;
/** The least time between two readings of a topic that changes all the time, such as the lobby. */
const crowdPause = 500;

export interface Loading<T> {
  data?: T;
  error?: Error;
}

/** Picks the events of a topic that are worth reading again for. */
type Concern = (event: ChainEvent) => boolean;

/** Reads now, and again after news on the topic, one reading at a time, until the result is called. */
export function keepReading<T>(
  read: () => Promise<T>,
  topic: Topic | undefined,
  show: (loading: Loading<T>) => void,
  concerns: Concern = () => true,
): () => void {
  let [wanted, busy, stopped] = [false, false, false];

  async function refresh() {
    wanted = true;
    if (busy) return;
    for (busy = true; wanted && !stopped; ) {
      wanted = false;
      try {
        const data = await read();
        if (!stopped) show({ data });
        if (!topic?.account && !topic?.match) await pause(crowdPause);
      } catch (error) {
        if (!stopped) show({ error: error as Error });
        wanted ||= isPassing(error);
        await pause(retryPause);
      }
    }
    busy = false;
  }
  void refresh();
  const unwatch = topic && watch(topic, (events) => (!events.length || events.some(concerns)) && refresh());
  return () => {
    stopped = true;
    unwatch?.();
  };
}

/** Reads whenever the key changes or the topic has news. The old data stays until the new has come. */
export function useLoad<T>(read: () => Promise<T>, key: unknown = "", topic?: Topic, concerns?: Concern): Loading<T> {
  const [loading, setLoading] = useState<Loading<T>>({});
  // What was read before stays on screen through an outage.
  const show = (next: Loading<T>) => setLoading(({ data }) => (isPassing(next.error) ? { data, ...next } : next));
  const latest = useRef(read);
  latest.current = read;
  useLayoutEffect(() => keepReading(() => latest.current(), topic, show, concerns), [JSON.stringify([key, topic])]);
  return loading;
}

export interface Pages<T> extends Loading<T[]> {
  more?: () => void;
}

/** Reads a list that grows by a page at each call of more. */
export function usePages<T>(read: (start: string) => Promise<Page<T>>): Pages<T> {
  const [earlier, setEarlier] = useState({ rows: [] as T[], start: "" });
  const { data, error } = useLoad(async () => {
    const page = await read(earlier.start);
    return { ...page, rows: [...earlier.rows, ...page.rows] };
  }, earlier.start);
  return { data: data?.rows, error, more: data?.more ? () => setEarlier({ rows: data.rows, start: data.next_key }) : undefined };
}

export interface Task {
  busy: boolean;
  error?: Error;
  run(job: () => Promise<unknown>): void;
}

/** Runs one job at a time for a person, and keeps what went wrong. */
export function useTask(): Task {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const running = useRef(false);
  async function run(job: () => Promise<unknown>) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    const error = await job().then(
      () => undefined,
      (cause: Error) => cause,
    );
    running.current = false;
    setState({ busy: false, error });
  }
  return { ...state, run };
}
