import { useRef } from "preact/hooks";
import { get, Refusal } from "../chain/http";
import type { Challenge, Match, Page } from "../chain/rows";
import { Code } from "../gen/arcade/v1/code_pb";
import { useLoad } from "../ui/load";
import { Loaded, Missing } from "../ui/parts";
import { ChallengeCard } from "./challenge";
import { MatchView, type Reading } from "./match";

const timed = (match: Match): Reading => ({ match, readAt: performance.now() });

const isGone = (error?: Error) => error instanceof Refusal && error.code === Code.NO_GAME;

/** A challenge and the match that it becomes have one ID, and so one link. */
export function MatchPage({ id }: { id: number }) {
  const begun = useRef(false);
  async function read(): Promise<Reading | Challenge> {
    if (!begun.current) {
      const { value, height } = await get<{ value: string | null; height: number }>(["row", "challenge", id]);
      if (value) return get<Challenge>(["challenges", id], { height });
      begun.current = true;
    }
    return timed(await get<Match>(["matches", id], { view: true }));
  }
  const found = useLoad(read, id, { match: id });
  if (isGone(found.error))
    return <Missing>There is no such match. Its challenge may have been declined or withdrawn, or have expired.</Missing>;
  return (
    <Loaded from={found}>{(data) => ("match" in data ? <MatchView {...data} /> : <ChallengeCard challenge={data} />)}</Loaded>
  );
}

export function PlainGamePage({ game, host, challenger }: { game: string; host: string; challenger: string }) {
  async function read() {
    const { rows } = await get<Page<Match>>(["pairs", game, host, challenger], { view: true });
    const match = rows.find((row) => row.id === 0 && row.host === host);
    return match ? timed(match) : null;
  }
  const found = useLoad(read, "", { account: host });
  return (
    <Loaded from={found}>
      {(data) => (data ? <MatchView {...data} /> : <Missing>This game was closed, or never opened.</Missing>)}
    </Loaded>
  );
}
