// The ways in which a match comes about. Each ends at the match's address.
import { act, identity } from "../account/identity";
import { get } from "../chain/http";
import type { Challenge, Inbox, Terms } from "../chain/rows";
import { microseconds } from "../chain/send";
import type { Starter } from "../gen/arcade/v1/match_pb";
import { go, link } from "../ui/route";
import { day, minute } from "../ui/words";
import { type Asked, encodeTerms, shortClock } from "./terms";

/** A challenge with a short clock must not be accepted long after it was sent. */
const shortLifetime = 15 * minute;

const mirrored = { sender: "receiver", receiver: "sender", random: "random" };

type Offered = { game: string; mode: string; terms?: Terms };

export const sameTerms = (a: Offered, b: Offered) =>
  a.game === b.game && a.mode === b.mode && JSON.stringify(a.terms) === JSON.stringify(b.terms);

export async function invite(asked: { game: string; mode: string; to: string; terms: Asked; starter: Starter }) {
  const terms = encodeTerms(asked.terms);
  const clock = asked.terms.total_ms || asked.terms.per_move_ms;
  const lifetime = microseconds(clock > 0 && clock <= shortClock ? shortLifetime : day);
  const { ids: [id = 0] = [] } = await act({ case: "challenge", value: { ...asked, terms, lifetime } });
  // The challenge stands whatever fails from here on, and its view says how.
  const crossed = asked.to ? await giveWay(id).catch(() => undefined) : undefined;
  if (crossed) await accept(crossed.id);
  else go(link(["match", id]));
}

/**
 * Two players may ask each other for the same match at once. The later challenge gives way, since only its sender
 * is sure to see both. This withdraws it, and returns the earlier one.
 */
async function giveWay(id: number): Promise<Challenge | undefined> {
  const { sent, received } = await get<Inbox>(["accounts", identity.value?.name ?? "", "inbox"]);
  const mine = sent.find((challenge) => challenge.id === id);
  const earlier = received.rows.find(
    (theirs) =>
      theirs.id < id && theirs.from === mine?.to && theirs.starter === mirrored[mine.starter] && sameTerms(theirs, mine),
  );
  if (earlier) await act({ case: "withdraw", value: { id: BigInt(id) } });
  return earlier;
}

export async function accept(id: number) {
  await act({ case: "accept", value: { id: BigInt(id) } });
  go(link(["match", id]));
}

export async function openPlainGame(value: { game: string; mode: string; host: string; challenger: string }) {
  await act({ case: "create", value });
  go(link(["game", value.game, value.host, value.challenger]));
}
