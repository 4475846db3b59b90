// What happens to a player's matches while they look at something else.
import { useLayoutEffect, useState } from "preact/hooks";
import { inbox, useMe } from "../account/identity";
import { gameTitle } from "../chain/chain";
import { get } from "../chain/http";
import type { Match } from "../chain/rows";
import { watch } from "../chain/watch";
import { Cell } from "../ui/cell";
import { link, matchLink, route } from "../ui/route";
import { brief, fateOfOffers, opponentOf, statusOf } from "./words";

const shownFor = 8000;
const maxEnded = 6;

/** The matches that have ended out of the player's sight during this visit, latest first. */
export const ended = new Cell<Match[]>([]);

const onScreen = (address: string) => address === link(route.value.path);

/** Compares the readings of the inbox, since events can be missed, until the result is called. */
function followMatches(me: string, tell: (news: string) => void): () => void {
  let known = inbox.value?.matches ?? [];
  const tellResult = (match: Match) =>
    tell(`${gameTitle(match.game)} with ${brief(opponentOf(match, me))} is over. ${statusOf(match, me)}.`);

  async function compare(before: Match, after: Match | undefined) {
    if (after) {
      const fate = fateOfOffers(before, after, me);
      if (fate) tell(fate);
      if (after.ended && !before.ended) tellResult(after);
    } else if (before.id) {
      const record = await get<Match>(["matches", before.id]);
      if (!record.ended) return;
      ended.set([record, ...ended.value].slice(0, maxEnded));
      tellResult(record);
    }
  }
  return inbox.follow(() => {
    const matches = inbox.value?.matches;
    if (!matches) return;
    for (const before of known.filter((match) => !onScreen(matchLink(match)))) {
      const after = matches.find((match) => matchLink(match) === matchLink(before));
      compare(before, after).catch(() => tell(`Your match with ${brief(opponentOf(before, me))} is over.`));
    }
    known = matches;
  });
}

/** The chain keeps nothing of a challenge that came to nothing, so only its event tells why. */
const followChallenges = (me: string, tell: (news: string) => void) =>
  watch({ account: me }, (events) => {
    for (const { type, host, by = "", game = "", id = 0 } of events) {
      if (host !== me || onScreen(link(["match", id]))) continue;
      if (type === "decline") tell(`${brief(by)} declined your challenge to ${gameTitle(game)}.`);
      if (type === "expire") tell(`Your challenge to ${gameTitle(game)} has expired.`);
    }
  });

/** It cannot be pressed, since it may appear under a thumb that is playing. */
export function MatchNews() {
  const me = useMe();
  const [news, setNews] = useState<{ text: string }>();
  const [visible, setVisible] = useState(!document.hidden);
  useLayoutEffect(() => {
    if (!me) return undefined;
    const tell = (text: string) => setNews({ text });
    const notice = () => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", notice);
    const stops = [followMatches(me, tell), followChallenges(me, tell)];
    return () => {
      document.removeEventListener("visibilitychange", notice);
      for (const stop of stops) stop();
      ended.set([]);
    };
  }, [me]);
  useLayoutEffect(() => {
    if (!news || !visible) return undefined;
    const timer = setTimeout(() => setNews(undefined), shownFor);
    return () => clearTimeout(timer);
  }, [news, visible]);
  return <div role="status">{news && <p class="toast news">{news.text}</p>}</div>;
}
