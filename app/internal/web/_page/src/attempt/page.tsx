import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { useMe } from "../account/identity";
import { modeTitle } from "../chain/chain";
import { isRefusal } from "../chain/http";
import { Code } from "../gen/arcade/v1/code_pb";
import { RunStage } from "../run/stage";
import { TournamentName } from "../tournament/fixture";
import { type Cell, useCell } from "../ui/cell";
import { useNow } from "../ui/countdown";
import { useLoad } from "../ui/load";
import { Misplaced } from "../ui/misplaced";
import { Loaded, Waiting } from "../ui/parts";
import { watchLink } from "../ui/route";
import { clockText } from "../ui/words";
import { type Followed, inRealTime, readAttempt, useFollowed } from "./follow";
import { Outcome } from "./outcome";
import { PacedRun } from "./paced";
import { forgetTail } from "./saved";
import { Watch } from "./watch";

/** An attempt's player plays it here, and anyone else watches. */
export function AttemptPage({ id, watch }: { id: number; watch: boolean }) {
  const [visit, setVisit] = useState(0);
  const found = useLoad(() => readAttempt(id), visit);
  if (isRefusal(found.error, Code.NO_ATTEMPT)) return <Misplaced id={id}>There is no such attempt.</Misplaced>;
  return (
    <Loaded from={found}>
      {(first) => <Following key={first.readAt} first={first} watch={watch} takeOver={() => setVisit(visit + 1)} />}
    </Loaded>
  );
}

function Following({ first, watch, takeOver }: { first: Followed; watch: boolean; takeOver: () => void }) {
  const me = useMe();
  const attempt = useFollowed(first);
  const { id, player, seed, ending } = attempt.value;
  useLayoutEffect(() => void (ending && forgetTail(id)), [ending]);
  if (!seed) return <Waiting>The attempt is about to begin…</Waiting>;
  if (watch || player !== me) return <Watch attempt={attempt} />;
  return first.ending || ending === "late" ? <Over attempt={attempt.value} /> : <Play attempt={attempt} takeOver={takeOver} />;
}

const Heading = ({ attempt }: { attempt: Followed }) => (
  <header>
    <h1>{modeTitle(attempt, "runs")}</h1>
    <p class="fixture">
      <TournamentName id={attempt.tournament} />
    </p>
  </header>
);

const Over = ({ attempt }: { attempt: Followed }) => (
  <section class="card narrow stack">
    <Heading attempt={attempt} />
    <Outcome attempt={attempt} />
  </section>
);

function Play({ attempt, takeOver }: { attempt: Cell<Followed>; takeOver: () => void }) {
  const run = useMemo(() => new PacedRun(attempt), [attempt]);
  useLayoutEffect(() => () => run.close(), [run]);
  const { phase, tick } = useCell(run.state);
  const { id, ending, held, max_ticks } = attempt.value;
  if (ending && !run.record.ended) return <Over attempt={attempt.value} />;
  if (phase === "elsewhere")
    return (
      <section class="card narrow stack">
        <Heading attempt={attempt.value} />
        <p role="status">This attempt is being played in another tab or on another device.</p>
        <div class="buttons">
          <a class="button primary" href={watchLink(id)}>
            Watch it
          </a>
          <button type="button" onClick={takeOver}>
            Play it here
          </button>
        </div>
      </section>
    );
  const realTime = inRealTime(attempt.value);
  const cause = held
    ? "The chain has stopped. That costs you no pause."
    : run.awaitsChance
      ? "The chain has not yet drawn what comes next."
      : "The node is slow to answer.";
  return (
    <RunStage
      run={run}
      header={<Heading attempt={attempt.value} />}
      result={<Outcome attempt={attempt.value} />}
      pacing={{
        times: (
          <p class="pacing">
            {realTime && (
              <span>
                Run left <b>{clockText((max_ticks - tick) * (run.record.description?.tick_ms ?? 0) + 500)}</b>
              </span>
            )}
            <span>
              {realTime ? "Pause left" : "Time left"}{" "}
              <b>
                <TimeLeft run={run} />
              </b>
            </span>
          </p>
        ),
        whileHalted:
          phase === "stalled" ? (
            <p>{cause} Play goes on by itself.</p>
          ) : (
            <p>
              It goes on by itself in <TimeLeft run={run} />.
            </p>
          ),
      }}
    />
  );
}

function TimeLeft({ run }: { run: PacedRun }) {
  useNow();
  return <span class="countdown">{clockText(run.timeLeft + 500)}</span>;
}
