import { Code } from "../gen/arcade/v1/code_pb";

import { Cell } from "../ui/cell";

const answerTimeout = 20_000;

/** Whether the latest request was answered. */
export const answering = new Cell(true);

/** What the node or the chain's rules said no to. */
export class Refusal extends Error {
  constructor(
    readonly code: Code,
    message: string,
  ) {
    super(message);
  }
}

/** No answer came, so the request may or may not have arrived. */
export class Unreachable extends Error {
  constructor() {
    super("The node does not answer.");
  }
}

export const isRefusal = (error: unknown, code: Code) => error instanceof Refusal && error.code === code;

/** Reports whether asking again later may help. */
export const isPassing = (error: unknown) => error instanceof Unreachable || isRefusal(error, Code.BUSY);

export type Query = Record<string, string | number | boolean | undefined>;

export function queryString(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return given.length ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

/** The address is relative to the page, so a node works under any path of a proxy. */
export function address(path: (string | number)[], query: Query = {}): URL {
  return new URL(`v1/${path.map(encodeURIComponent).join("/")}${queryString(query)}`, location.href);
}

export function openSocket(path: string, query: Query = {}): WebSocket {
  return new WebSocket(address([path], query).href.replace(/^http/, "ws"));
}

export function hangUp(socket: WebSocket): void {
  socket.onclose = socket.onmessage = null;
  // Browsers complain of a socket that is closed while it connects.
  if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
  else if (socket.readyState === WebSocket.OPEN) socket.close();
}

async function call<T>(url: URL, options: RequestInit): Promise<T> {
  let response: Response;
  let body: { code?: number; error?: string | { code: number; what: string } };
  try {
    response = await fetch(url, { ...options, cache: "no-store", signal: AbortSignal.timeout(answerTimeout) });
    body = await response.json();
  } catch {
    answering.set(false);
    throw new Unreachable();
  }
  answering.set(true);
  if (response.ok) return body as T;
  if (typeof body.error === "object") throw new Refusal(body.error.code, body.error.what);
  throw body.code && body.error ? new Refusal(body.code, body.error) : new Unreachable();
}

export const get = <T>(path: (string | number)[], query?: Query) => call<T>(address(path, query), {});

/** Asks CometBFT's own RPC, which the node serves beside its routes. */
export const askComet = async <T>(method: string, query: Query) =>
  (await call<{ result?: T }>(new URL(method + queryString(query), location.href), {})).result;

export const post = <T>(path: string[], body: unknown) => call<T>(address(path), { method: "POST", body: JSON.stringify(body) });

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
