import { useLayoutEffect, useState } from "preact/hooks";
import { act } from "../account/identity";
import { chain } from "../chain/chain";
import { isRefusal } from "../chain/http";
import type { Choice, Match } from "../chain/rows";
import { Code } from "../gen/arcade/v1/code_pb";
import { OfferKind as Kind } from "../gen/arcade/v1/match_pb";
import { useTask } from "../ui/load";
import { type OfferKind, offersBy, opponentOf } from "./words";

export type MatchAction = "undo" | "restart" | "draw" | "resign" | "abort" | "claim" | "close";

const offers: Record<OfferKind, { agreement: MatchAction; code: Kind }> = {
  draw: { agreement: "draw", code: Kind.DRAW },
  takeback: { agreement: "undo", code: Kind.TAKEBACK },
  restart: { agreement: "restart", code: Kind.RESTART },
  abort: { agreement: "abort", code: Kind.ABORT },
};

/** Under protocol 1 an action cannot name the offer that it declines, and so declines them all. */
export const declinesSingly = () => chain.protocol >= 2;

export type Actions = ReturnType<typeof useActions>;

/** What a player does in a match. A refusal is shown until the next action, an offer of the opponent, or the end of the match. */
export function useActions(match: Match, me: string) {
  const { game, host, challenger, id, revision, ended } = match;
  const task = useTask();
  const [moved, setMoved] = useState<{ move: Choice; revision: number }>();
  const [refusal, setRefusal] = useState<{ error: Error; occasion: string }>();
  const occasion = `${ended}/${offersBy(match, opponentOf(match, me))}`;
  useLayoutEffect(() => setRefusal(undefined), [occasion]);

  // Naming the position on screen keeps an action off one that the player has not seen.
  const fields = { game, host, challenger, id: BigInt(id), by: me, revision: BigInt(revision) };
  function attempt(job: () => Promise<unknown>): Promise<boolean> {
    setRefusal(undefined);
    return job().then(
      () => true,
      (error) => {
        setRefusal({ error, occasion });
        return false;
      },
    );
  }
  const run = (job: () => Promise<unknown>) => task.run(() => attempt(job));
  // Whoever resigns means it whatever the opponent has played meanwhile.
  const send = (kind: MatchAction) =>
    run(() => act({ case: kind, value: kind === "resign" ? { ...fields, revision: 0n } : fields }));

  return {
    busy: task.busy,
    error: refusal?.occasion === occasion && !isRefusal(refusal.error, Code.GAME_ENDED) ? refusal.error : undefined,
    /** The move that is on its way. */
    pending: moved?.revision === revision ? moved.move : undefined,
    run,
    send,
    agree: (kind: OfferKind) => send(offers[kind].agreement),
    decline: (kind: OfferKind) =>
      run(() => act({ case: "declineOffer", value: { ...fields, offer: declinesSingly() ? offers[kind].code : undefined } })),
    // It does not wait for other actions, since the clock runs.
    async move(move: Choice) {
      const sent = { move, revision };
      setMoved(sent);
      if (!(await attempt(() => act({ case: "move", value: { ...fields, move: move.move } }))))
        setMoved((latest) => (latest === sent ? undefined : latest));
    },
  };
}
