import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { get } from "../chain/http";
import type { Ranking, Run, Score } from "../chain/rows";
import { useLoad } from "../ui/load";
import { Problem, Waiting } from "../ui/parts";
import { link } from "../ui/route";
import { count, number, sentence } from "../ui/words";
import { handIn, keepFinished, saveAsFile } from "./finished";
import type { Shot } from "./link";
import type { RunRecord } from "./record";

const unranked: Record<string, string> = {
  late: "Not ranked: it was handed in too long after it began.",
  superseded: "Not ranked: a newer run was started elsewhere.",
  offline: "Not ranked: it was played without a ticket.",
  contest: "Played in a contest, a leg at a time, and replayed by every validator.",
  imported: "An imported record, which is never ranked.",
};

const tooSoon = "Ranked among bots: it was handed in sooner than it could have been played.";

export const standingText = (run: Run) =>
  unranked[run.standing] ?? (run.too_soon ? tooSoon : "Replayed by every validator, and ranked.");

/** A first run is a player's best whatever it scores, but without a point there is nothing to praise. */
function placeText({ score, was_best }: Run, best: Score, total: number): string {
  const place = `place ${number(best.rank)} of ${number(total)}`;
  if (!best.score) return `No points yet: ${place}.`;
  return `${was_best && score === best.score ? "Your best yet" : `Your best is ${number(best.score)}`}: ${place}.`;
}

/** Keeps a finished run, hands it in if it has a player, and says what became of it. */
export function Result({ record, shot, again }: { record: RunRecord; shot: Shot; again: () => void }) {
  const { player, game, mode, ticks } = record;
  const finished = useMemo(() => (ticks ? keepFinished(record, shot.score) : undefined), [record]);
  const [tries, setTries] = useState(0);
  const judged = useLoad(async () => {
    if (!player || !finished) return null;
    const run = await handIn(finished);
    return { run, ranking: await get<Ranking<Score>>(["scores", game], { mode, player, bots: run.bot, limit: 1 }) };
  }, tries);
  const { run, ranking } = judged.data || {};
  const waiting = judged.data === undefined && !judged.error;
  // The focus stops short of the buttons, as the player may still be pressing Enter.
  const result = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => result.current?.focus({ preventScroll: true }), []);
  return (
    <div ref={result} tabIndex={-1} class="result stack" role="status">
      <p class="status">{count(shot.score, "point")}</p>
      {shot.over && shot.view.status && <p>{sentence(shot.view.status)}</p>}
      {waiting && <Waiting>Handing it in…</Waiting>}
      {run && <p class="hint">{standingText(run)}</p>}
      {run?.ranked && ranking?.own && (
        <p>
          <b>{placeText(run, ranking.own, ranking.total)}</b>
        </p>
      )}
      {!player && (
        <p>
          <a href={link(["account"])}>Pick a name</a>, and your next run is ranked. {finished && "This one stays in the lobby."}
        </p>
      )}
      <Problem error={judged.error} />
      {judged.error && <p class="hint">The run stays in the lobby, and is handed in as soon as it can be.</p>}
      <div class="buttons">
        {judged.error && (
          <button type="button" onClick={() => setTries(tries + 1)}>
            Hand it in again
          </button>
        )}
        <button type="button" class="primary" disabled={waiting} onClick={again}>
          Play again
        </button>
        {(run || (player && waiting)) && (
          <a class="button" href={run && link(["run", run.id])} aria-disabled={!run}>
            Replay
          </a>
        )}
        <a class="button" href={link(["top", game, "score", mode])}>
          Leaderboard
        </a>
        {!run && !waiting && finished && (
          <button type="button" onClick={() => saveAsFile(finished)}>
            Save as a file
          </button>
        )}
      </div>
    </div>
  );
}
