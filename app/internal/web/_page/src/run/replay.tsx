import { useLayoutEffect, useMemo } from "preact/hooks";
import { Board, Stage } from "../board/board";
import { Scrubber } from "../board/history";
import { Panels } from "../board/picture";
import { modeTitle } from "../chain/chain";
import { get, isRefusal } from "../chain/http";
import type { Run } from "../chain/rows";
import { Code } from "../gen/arcade/v1/code_pb";
import { TournamentName } from "../tournament/fixture";
import { useCell } from "../ui/cell";
import { useSpace } from "../ui/keys";
import { useLoad } from "../ui/load";
import { Misplaced } from "../ui/misplaced";
import { Choice, Loaded, Player, Problem } from "../ui/parts";
import { link } from "../ui/route";
import { Certificate } from "../ui/share";
import { capital, clockText, count, sentence, when } from "../ui/words";
import { Imported } from "./imported";
import { Playback } from "./playback";
import { standingText } from "./result";
import { RunLink } from "./share";
import { shapeOf } from "./stage";

export function ReplayPage({ id, at }: { id: number; at?: number }) {
  const run = useLoad(() => get<Run>(["runs", id]));
  if (run.error && isRefusal(run.error, Code.NOT_FOUND))
    return (
      <Misplaced id={id} at={at}>
        {sentence(run.error.message)}
      </Misplaced>
    );
  return (
    <Loaded from={run}>
      {(data) => (data.standing === "imported" ? <Imported key={at} run={data} start={at} /> : <Replay run={data} at={at} />)}
    </Loaded>
  );
}

function Replay({ run, at }: { run: Run; at?: number }) {
  const playback = useMemo(() => new Playback(run, at), [run, at]);
  useLayoutEffect(() => () => playback.close(), [playback]);
  const { shot, tick, tickLength, playing, speed, trouble } = useCell(playback.state);
  useSpace(() => playback.toggle());
  if (!shot) return <Loaded from={{ error: trouble }}>{() => null}</Loaded>;
  const moment = (ticks: number) => (tickLength ? clockText(ticks * tickLength) : ticks);
  return (
    <Stage view={shot.view} kind={tickLength ? `playback ${shapeOf(shot.view)}` : "replay"}>
      <Board view={shot.view} />
      <aside class="card side">
        <header>
          <h1>{modeTitle(run, "runs")}</h1>
          <p class="hint">
            <Player name={run.player} bot={run.bot} /> · {count(run.score, "point")} · {when(run.submitted_at)}
          </p>
          {run.paced && (
            <p class="fixture">
              <TournamentName id={run.paced.tournament} />
              {run.paced.paused_ms > 0 && ` · paused for ${clockText(run.paced.paused_ms)}`}
              {run.paced.ending === "late" && " · ended for lateness"}
            </p>
          )}
        </header>
        <Scrubber at={tick} length={run.ticks} onSeek={(to) => playback.seek(to)} unit="step" />
        <div class="transport">
          <button type="button" class="primary" onClick={() => playback.toggle()}>
            {playing ? "Pause" : "Play"}
          </button>
          <Choice
            label="Speed"
            value={String(speed)}
            onChange={(value) => playback.setSpeed(Number(value))}
            options={[
              ["1", "1×"],
              ["2", "2×"],
              ["4", "4×"],
            ]}
          />
          <span class="hint">
            {moment(tick)} / {moment(run.ticks)}
          </span>
        </div>
        <Panels view={shot.view} score={shot.score} />
        {shot.view.status && <p class="status">{capital(shot.view.status)}</p>}
        <Problem error={trouble} />
        <p class="hint">{standingText(run)}</p>
        <RunLink run={run} at={playing || tick === run.ticks ? undefined : tick} />
        <div class="buttons">
          <a class="button" href={link(run.paced ? ["tournament", run.paced.tournament] : ["play", run.game, run.mode])}>
            Try to beat it
          </a>
          <Certificate id={run.id} />
        </div>
      </aside>
    </Stage>
  );
}
