import { useLayoutEffect } from "preact/hooks";
import { inbox, useMe } from "../account/identity";
import type { Match } from "../chain/rows";
import { keep, recall, whenAnotherTabKeeps } from "../chain/storage";
import { brief, opponentOf } from "../match/words";
import { Cell, useCell } from "../ui/cell";
import { chime } from "../ui/chime";
import { go, link, matchLink, route } from "../ui/route";
import { pointed } from "../ui/steady";

/** Long enough to see how the game before ended, and short beside the ten seconds of the shortest first move. */
const openAfter = 1500;
const maxRemembered = 50;

/** Counts the changes to the matches that some tab of this browser has shown. */
const changes = new Cell(0);
const opened = () => recall<number[]>("opened") ?? [];
const changed = () => changes.set(changes.value + 1);

export const startCalls = () => whenAnotherTabKeeps("opened", changed);

/** The tournament that the view on screen waits in, if it is one from which a match may open by itself. */
const waitingIn = new Cell<number | undefined>(undefined);

export function useWaitingRoom(tournament: number | undefined): void {
  useLayoutEffect(() => {
    waitingIn.set(tournament);
    return () => waitingIn.set(undefined);
  }, [tournament]);
}

/** Returns a tournament's match that the player has yet to see. */
export function useCall(): Match | undefined {
  useCell(changes);
  const here = link(useCell(route).path);
  const matches = useCell(inbox)?.matches.filter((match) => match.tournament && match.winner === "none") ?? [];
  const shown = matches.find((match) => matchLink(match) === here)?.id;
  useLayoutEffect(() => {
    if (!shown || opened().includes(shown)) return;
    keep("opened", [...opened(), shown].slice(-maxRemembered));
    changed();
  }, [shown]);
  return matches.find(({ id }) => id !== shown && !opened().includes(id));
}

/** Says that a match has begun. A player who is waiting for it is taken there, unless a pointer is busy. */
export function MatchCall({ match }: { match: Match }) {
  const me = useMe();
  const waiting = useCell(waitingIn) === match.tournament;
  useLayoutEffect(chime, [match.id]);
  useLayoutEffect(() => {
    if (!waiting) return undefined;
    const typing = () => document.activeElement?.matches("input, textarea, select");
    const timer = setInterval(() => document.hidden || pointed.value || typing() || go(matchLink(match)), openAfter);
    return () => clearInterval(timer);
  }, [match.id, waiting]);
  return (
    <a class="toast call" href={matchLink(match)}>
      Round {match.round}: play {brief(opponentOf(match, me))} now
    </a>
  );
}
