import { type Query, queryString } from "../chain/http";
import type { Match } from "../chain/rows";
import { Cell } from "./cell";

// The node's other paths are taken, so a view's address is in the fragment.
export interface Route {
  path: string[];
  query: URLSearchParams;
}

function parse(): Route {
  const [path = "", query] = location.hash.replace(/^#\/?/, "").split("?");
  const decode = (part: string) => new URLSearchParams(`p=${part}`).get("p") ?? "";
  return {
    path: path
      .split("/")
      .filter(Boolean)
      .map((part) => decode(part).toLowerCase()),
    query: new URLSearchParams(query),
  };
}

export const route = new Cell(parse());
addEventListener("hashchange", () => route.set(parse()));

export const link = (path: (string | number)[], query: Query = {}) =>
  `#/${path.map(encodeURIComponent).join("/")}${queryString(query)}`;

export const matchLink = (m: Match) => link(m.id ? ["match", m.id] : ["game", m.game, m.host, m.challenger]);

export const watchLink = (attempt: number) => link(["attempt", attempt], { watch: true });

export const absolute = (fragment: string) => new URL(fragment, location.href).href;

export const go = (fragment: string) => location.assign(fragment);

/** Changes the address without a step in the browser's history. */
export const amend = (fragment: string) => location.replace(fragment);
