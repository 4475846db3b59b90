import { useLayoutEffect, useRef } from "preact/hooks";
import type { Attempt, Tournament } from "../chain/rows";
import { useResults, useTournament } from "../tournament/read";
import { rankText, tournamentLink } from "../tournament/words";
import { useLoad } from "../ui/load";
import { Waiting } from "../ui/parts";
import { link } from "../ui/route";
import { count } from "../ui/words";
import { inRealTime, readAttempt } from "./follow";

const lateText = (attempt: Attempt) =>
  `${inRealTime(attempt) ? "fell further behind than its pauses allow" : "ran out of time"}, so the chain ended it. It counts as far as the chain had it.`;

export function OutcomeButtons({ attempt: { id, status, tournament }, again }: { attempt: Attempt; again?: boolean }) {
  return (
    <div class="buttons">
      <a class="button" href={tournamentLink(tournament)}>
        Standings
      </a>
      <a class="button" href={status === "ended" ? link(["run", id]) : undefined} aria-disabled={status !== "ended"}>
        Replay
      </a>
      {again && (
        <a class="button primary" href={link(["tournament", tournament, "play"])}>
          Next attempt
        </a>
      )}
    </div>
  );
}

/** Tells a player what became of their attempt. The score is the chain's, which has replayed it. */
export function Outcome({ attempt }: { attempt: Attempt }) {
  const { data: t } = useTournament(attempt.tournament);
  const place = t?.standings.find(({ player }) => player === attempt.player);
  const scored = attempt.status === "ended";
  const counted = t && place && scored && place.playing !== attempt.id;
  const left = counted && t.entry_open && !place.withdrawn ? (t.contest?.attempts ?? 0) - place.attempts : 0;
  // The focus stops short of the buttons, as the player may still be pressing Enter.
  const result = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => result.current?.focus({ preventScroll: true }), []);
  return (
    <div ref={result} tabIndex={-1} class="result stack" role="status">
      {scored && <p class="status">{count(attempt.score ?? 0, "point")}</p>}
      {attempt.ending === "late" && <p class="note">Your attempt {lateText(attempt)}</p>}
      {attempt.ending === "closed" && <p class="note">It began just after the contest had ended, so it could not be played.</p>}
      {!counted && <Waiting>The chain is replaying your attempt…</Waiting>}
      {counted && (
        <p>
          <b>You are {rankText(t, place)}.</b> {!place.runs.includes(attempt.id) && "This attempt is not among your best. "}
          {left > 0 && `You have ${count(left, "attempt")} left.`}
        </p>
      )}
      {counted && <OutcomeButtons attempt={attempt} again={left > 0} />}
    </div>
  );
}

/** Says so if a player's latest attempt was ended for lateness, which happens when they are not there to see it. */
export function LateNotice({ tournament, me }: { tournament: Tournament; me: string }) {
  const id = useResults(tournament).data?.findLast(({ host }) => host === me)?.id;
  const { data } = useLoad(async () => (id ? readAttempt(id) : null), id);
  return data?.ending === "late" ? <p class="note">Your last attempt {lateText(data)}</p> : null;
}
