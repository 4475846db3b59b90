import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Board, Stage } from "../board/board";
import { History, readPosition, Scrubber } from "../board/history";
import { Panels } from "../board/picture";
import { modeTitle } from "../chain/chain";
import { get } from "../chain/http";
import type { Run } from "../chain/rows";
import { useCell } from "../ui/cell";
import { useKeys } from "../ui/keys";
import { useLoad } from "../ui/load";
import { Choice, Loaded, Player, Problem } from "../ui/parts";
import { absolute, link } from "../ui/route";
import { Certificate, Copyable } from "../ui/share";
import { capital, clockText, count, when } from "../ui/words";
import { Playback } from "./playback";
import { standingText } from "./result";

export function ReplayPage({ id, at }: { id: number; at?: number }) {
  const run = useLoad(() => get<Run>(["runs", id]));
  return (
    <Loaded from={run}>
      {(data) => (data.standing === "imported" ? <Imported run={data} /> : <Replay run={data} at={at} />)}
    </Loaded>
  );
}

function Replay({ run, at }: { run: Run; at?: number }) {
  const playback = useMemo(() => new Playback(run, at), [run, at]);
  useLayoutEffect(() => () => playback.close(), [playback]);
  const { shot, tick, tickLength, playing, speed, trouble } = useCell(playback.state);
  useKeys(({ key, target }) => {
    const used = key === " " && !(target as Element).matches?.("button");
    if (used) playback.toggle();
    return used;
  });
  if (!shot) return <Loaded from={{ error: trouble }}>{() => null}</Loaded>;
  const moment = (ticks: number) => (tickLength ? clockText(ticks * tickLength) : ticks);
  return (
    <Stage view={shot.view} kind="replay">
      <Board view={shot.view} />
      <aside class="card side">
        <header>
          <h1>{modeTitle(run, "runs")}</h1>
          <p class="hint">
            <Player name={run.player} bot={run.bot} /> · {count(run.score, "point")} · {when(run.submitted_at)}
          </p>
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
        <Panels view={shot.view} />
        {shot.view.status && <p class="status">{capital(shot.view.status)}</p>}
        <Problem error={trouble} />
        <p class="hint">{standingText(run)}</p>
        <Copyable
          label="Link to this replay"
          text={absolute(link(["run", run.id], { at: playing || tick === run.ticks ? undefined : tick }))}
        />
        <div class="buttons">
          <a class="button" href={link(["play", run.game, run.mode])}>
            Try to beat it
          </a>
          <Certificate id={run.id} />
        </div>
      </aside>
    </Stage>
  );
}

function Imported({ run }: { run: Run }) {
  const moves = run.moves ?? [];
  const [at, setAt] = useState(moves.length);
  const position = useLoad(() => readPosition(run, moves.slice(0, at)), at);
  return (
    <Loaded from={position}>
      {({ view }) => (
        <Stage view={view}>
          <Board view={view} />
          <aside class="card side">
            <header>
              <h1>{modeTitle(run)}</h1>
              <p class="hint">
                Imported by <Player name={run.player} /> {when(run.submitted_at)}
              </p>
            </header>
            <p class="status" role="status">
              {capital(view.status)}
            </p>
            <History moves={moves} at={at} onSeek={setAt} />
            <div class="buttons">
              <Certificate id={run.id} />
            </div>
          </aside>
        </Stage>
      )}
    </Loaded>
  );
}
