import { base64Encode } from "@bufbuild/protobuf/wire";
import { useLayoutEffect, useRef } from "preact/hooks";
import { get } from "../chain/http";
import type { Ranking, Run, Score } from "../chain/rows";
import { useLoad } from "../ui/load";
import { Problem, Waiting } from "../ui/parts";
import { link } from "../ui/route";
import { saveFile } from "../ui/share";
import { count, number, sentence } from "../ui/words";
import type { Shot } from "./link";
import { encodeLog, forgetRun, type RunRecord, submitRun } from "./record";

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

/** Hands a run in, if it has a player, and says what became of it. */
export function Result({ record, shot, again }: { record: RunRecord; shot: Shot; again: () => void }) {
  const { player, game, mode, rules, seed, ticks } = record;
  const judged = useLoad(async () => {
    if (!player || !ticks) return forgetRun(record) && null;
    const run = await submitRun(record, shot.score);
    return { run, ranking: await get<Ranking<Score>>(["scores", game], { mode, player, bots: run.bot, limit: 1 }) };
  });
  const { run, ranking } = judged.data || {};
  const waiting = judged.data === undefined && !judged.error;
  // The focus stops short of the buttons, as the player may still be pressing Enter.
  const result = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => result.current?.focus({ preventScroll: true }), []);
  const save = () =>
    saveFile(`${game}-${shot.score}.json`, {
      format: 1,
      game,
      mode,
      rules,
      seed,
      inputs: base64Encode(encodeLog(record)),
      score: shot.score,
      ticks,
    });
  return (
    <div ref={result} tabIndex={-1} class="result stack" role="status">
      <p class="status">{count(shot.score, "point")}</p>
      {shot.over && shot.view.status && <p>{sentence(shot.view.status)}</p>}
      {waiting && <Waiting>Handing it in…</Waiting>}
      {run && <p class="hint">{standingText(run)}</p>}
      {run?.ranked && ranking?.own && (
        <p>
          <b>
            {run.was_best ? "Your best yet" : `Your best is ${number(ranking.own.score)}`}: place {number(ranking.own.rank)} of{" "}
            {number(ranking.total)}.
          </b>
        </p>
      )}
      {!player && (
        <p>
          <a href={link(["account"])}>Pick a name</a>, and your next run is ranked.
        </p>
      )}
      <Problem error={judged.error} />
      {judged.error && <p class="hint">The run stays in this browser until you play again.</p>}
      <div class="buttons">
        {judged.error && (
          <button type="button" onClick={() => location.reload()}>
            Hand it in again
          </button>
        )}
        <button type="button" class="primary" disabled={waiting} onClick={again}>
          Play again
        </button>
        {run && (
          <a class="button" href={link(["run", run.id])}>
            Replay
          </a>
        )}
        <a class="button" href={link(["top", game, "score", mode])}>
          Leaderboard
        </a>
        {!run && !waiting && ticks > 0 && (
          <button type="button" onClick={save}>
            Save as a file
          </button>
        )}
      </div>
    </div>
  );
}
