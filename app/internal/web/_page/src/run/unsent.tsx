import { useMe } from "../account/identity";
import { modeTitle } from "../chain/chain";
import { Confirm } from "../ui/confirm";
import { useTask } from "../ui/load";
import { Problem, Section } from "../ui/parts";
import { go, link } from "../ui/route";
import { count, when } from "../ui/words";
import { type FinishedRun, forgetFinished, handIn, saveAsFile, useFinishedRuns } from "./finished";

/** Lists the finished runs that only this browser has. */
export function UnsentRuns() {
  const me = useMe();
  const runs = useFinishedRuns();
  if (!runs.length) return null;
  return (
    <Section title="Runs that only this browser has">
      <ul class="list unsent">
        {runs.map((run) => (
          <Row key={run.seed} run={run} me={me} />
        ))}
      </ul>
    </Section>
  );
}

function Row({ run, me }: { run: FinishedRun; me: string }) {
  const task = useTask();
  const state = !run.player ? "unranked" : run.player === me ? "not yet handed in" : `waits for ${run.player} to sign in`;
  const send = () => task.run(async () => go(link(["run", (await handIn(run)).id])));
  return (
    <li>
      <div>
        <b>{count(run.score, "point")}</b>{" "}
        <span class="hint">
          {modeTitle(run, "runs")} · {when(new Date(run.endedAt).toISOString())} · {state}
        </span>
      </div>
      <div class="buttons">
        {me && (!run.player || run.player === me) && (
          <button type="button" disabled={task.busy} onClick={send}>
            Hand it in
          </button>
        )}
        <button type="button" onClick={() => saveAsFile(run)}>
          Save as a file
        </button>
        <Confirm text="Forget" onConfirm={() => forgetFinished(run)} />
      </div>
      <Problem error={task.error} />
    </li>
  );
}
