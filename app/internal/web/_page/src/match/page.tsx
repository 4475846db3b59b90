import { fromBinary } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { get, isRefusal } from "../chain/http";
import type { Challenge, Match, Page } from "../chain/rows";
import { watch } from "../chain/watch";
import { Code } from "../gen/arcade/v1/code_pb";
import { ChallengeSchema } from "../gen/arcade/v1/match_pb";
import { useLoad } from "../ui/load";
import { Misplaced } from "../ui/misplaced";
import { Loaded, Missing } from "../ui/parts";
import { ChallengeCard } from "./challenge";
import { MatchView, type Reading } from "./match";

const timed = (match: Match): Reading => ({ match, readAt: performance.now() });

const fates: Record<string, (by?: string) => string> = {
  decline: (by) => `It was declined by ${by}.`,
  withdraw: (by) => `It was withdrawn by ${by}.`,
  expire: () => "It has expired.",
};

/** Most IDs are already matches. /v1/challenges/ID would then answer 404, which browsers log as an error, so this reads the row. */
async function standingChallenge(id: number): Promise<Challenge | undefined> {
  const { value } = await get<{ value: string | null }>(["row", "challenge", id]);
  if (!value) return undefined;
  const { from, invite } = fromBinary(ChallengeSchema, base64Decode(value));
  return (await get<Page<Challenge>>(["challenges"], { from, to: invite?.to })).rows.find((row) => row.id === id);
}

/** A challenge and the match that it becomes have one ID, and so one link. */
export function MatchPage({ id, at }: { id: number; at?: number }) {
  const begun = useRef(false);
  const stood = useRef(false);
  // The chain keeps nothing of a challenge that came to nothing, so only its event tells why.
  const [fate, setFate] = useState<string>();
  useLayoutEffect(
    () =>
      watch({ match: id }, (events) => {
        for (const { type, by } of events) if (fates[type]) setFate(fates[type](by));
      }),
    [id],
  );
  async function read(): Promise<Reading | Challenge> {
    if (!begun.current) {
      const challenge = await standingChallenge(id);
      stood.current ||= !!challenge;
      if (challenge) return challenge;
      begun.current = true;
    }
    return timed(await get<Match>(["matches", id], { view: true }));
  }
  const found = useLoad(read, id, { match: id });
  const gone = isRefusal(found.error, Code.NO_GAME);
  if (fate || (gone && stood.current))
    return <Missing title="The challenge is over">{fate ?? "It was declined or withdrawn, or has expired."}</Missing>;
  if (gone)
    return (
      <Misplaced id={id} at={at}>
        There is no such match. Its challenge may have been declined or withdrawn, or have expired.
      </Misplaced>
    );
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
