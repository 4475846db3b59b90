import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { get, isRefusal } from "../chain/http";
import { Code } from "../gen/arcade/v1/code_pb";
import { useLoad } from "./load";
import { Loaded, Missing, Waiting } from "./parts";
import { amend, link } from "./route";

const rowExists = async (table: string, id: number) => !!(await get<{ value: string | null }>(["row", table, id])).value;

/** Returns the section of the page that shows what has an ID, or "" if nothing has. */
async function sectionOf(id: number): Promise<string> {
  if (await rowExists("run", id)) return "run";
  if (await rowExists("challenge", id)) return "match";
  if (await rowExists("tournament", id)) return "tournament";
  if (await rowExists("attempt", id)) return "attempt";
  try {
    await get(["matches", id]);
    return "match";
  } catch (error) {
    if (isRefusal(error, Code.NO_GAME)) return "";
    throw error;
  }
}

/** Runs, attempts, matches and tournaments share one series of IDs, so one that is missing may be of another kind. */
export function Misplaced({ id, at, children }: { id: number; at?: number; children: ComponentChildren }) {
  const found = useLoad(() => sectionOf(id));
  useLayoutEffect(() => {
    if (found.data) amend(link([found.data, id], { at }));
  }, [found.data]);
  return <Loaded from={found}>{(there) => (there ? <Waiting /> : <Missing>{children}</Missing>)}</Loaded>;
}
