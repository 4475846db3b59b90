import { fromBinary } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import { useRef } from "preact/hooks";
import { get, Refusal } from "../chain/http";
import type { Challenge, Match, Page } from "../chain/rows";
import { Code } from "../gen/arcade/v1/code_pb";
import { ChallengeSchema } from "../gen/arcade/v1/match_pb";
import { useLoad } from "../ui/load";
import { Loaded, Missing } from "../ui/parts";
import { ChallengeCard } from "./challenge";
import { MatchView, type Reading } from "./match";

const timed = (match: Match): Reading => ({ match, readAt: performance.now() });

const isGone = (error?: Error) => error instanceof Refusal && error.code === Code.NO_GAME;

/** Asks in ways that do not fail when the challenge has become a match, as it mostly has. */
async function standingChallenge(id: number): Promise<Challenge | undefined> {
  const { value } = await get<{ value: string | null }>(["row", "challenge", id]);
  if (!value) return undefined;
  const { from, invite } = fromBinary(ChallengeSchema, base64Decode(value));
  return (await get<Page<Challenge>>(["challenges"], { from, to: invite?.to })).rows.find((row) => row.id === id);
}

/** A challenge and the match that it becomes have one ID, and so one link. */
export function MatchPage({ id, at }: { id: number; at?: number }) {
  const begun = useRef(false);
  async function read(): Promise<Reading | Challenge> {
    if (!begun.current) {
      const challenge = await standingChallenge(id);
      if (challenge) return challenge;
      begun.current = true;
    }
    return timed(await get<Match>(["matches", id], { view: true }));
  }
  const found = useLoad(read, id, { match: id });
  if (isGone(found.error))
    return <Missing>There is no such match. Its challenge may have been declined or withdrawn, or have expired.</Missing>;
  return (
    <Loaded from={found}>
      {(data) => ("match" in data ? <MatchView key={at} {...data} start={at} /> : <ChallengeCard challenge={data} />)}
    </Loaded>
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
