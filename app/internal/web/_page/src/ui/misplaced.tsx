import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { get, isRefusal } from "../chain/http";
import { Code } from "../gen/arcade/v1/code_pb";
import { useLoad } from "./load";
import { Loaded, Missing, Waiting } from "./parts";
import { amend, link } from "./route";

type Kind = "match" | "run";

async function exists(kind: Kind, id: number): Promise<boolean> {
  const { value } = await get<{ value: string | null }>(["row", kind === "run" ? "run" : "challenge", id]);
  if (value || kind === "run") return !!value;
  try {
    await get(["matches", id]);
    return true;
  } catch (error) {
    if (isRefusal(error, Code.NO_GAME)) return false;
    throw error;
  }
}

/** Runs and matches share one series of IDs, so one that is missing may be of the other kind. */
export function Misplaced({ other, id, at, children }: { other: Kind; id: number; at?: number; children: ComponentChildren }) {
  const found = useLoad(() => exists(other, id));
  useLayoutEffect(() => {
    if (found.data) amend(link([other, id], { at }));
  }, [found.data]);
  return <Loaded from={found}>{(there) => (there ? <Waiting /> : <Missing>{children}</Missing>)}</Loaded>;
}
