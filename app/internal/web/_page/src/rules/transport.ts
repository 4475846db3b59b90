import { hangUp, openSocket, Refusal, Unreachable } from "../chain/http";
import type { Opening, PlayRequest } from "../chain/rows";
import { askModule, closeRun } from "./module";

/** The page's end of a transport. Its functions are never called from within send, nor after close. */
export interface Receiver {
  opening(): Opening;
  /** Takes the description, and then each reply in order. */
  receive(message: unknown): void;
  fail(error: Error): void;
}

/** Carries one run's messages to a stepper. */
export interface Transport {
  send(request: PlayRequest): void;
  close(): void;
}

export function toNode({ opening, receive, fail }: Receiver): Transport {
  const socket = openSocket("play");
  socket.onopen = () => socket.send(JSON.stringify(opening()));
  socket.onclose = () => fail(new Unreachable());
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.error) fail(new Refusal(message.code, message.error));
    else receive(message);
  };
  return { send: (request) => socket.send(JSON.stringify(request)), close: () => hangUp(socket) };
}

let lastRun = 0;

/** Answers in a microtask, and so before the browser draws or handles another key. */
export function toModule({ opening, receive, fail }: Receiver): Transport {
  const run = ++lastRun;
  let closed = false;
  function answer(ask: () => unknown) {
    if (!closed)
      try {
        receive(ask());
      } catch (error) {
        fail(error as Error);
      }
  }
  queueMicrotask(() => answer(() => askModule("open", opening(), run)));
  return {
    send: (request) => queueMicrotask(() => answer(() => askModule("ask", request, run))),
    close() {
      closed = true;
      closeRun(run);
    },
  };
}
