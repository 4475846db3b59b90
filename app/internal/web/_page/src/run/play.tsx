import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { useMe } from "../account/identity";
import { Board, Stage } from "../board/board";
import { Panels } from "../board/picture";
import { PieceIcon } from "../board/piece";
import { findGame, modeTitle } from "../chain/chain";
import { isPassing } from "../chain/http";
import type { Mode, Rules } from "../chain/rows";
import { useCell } from "../ui/cell";
import { Confirm } from "../ui/confirm";
import { useLoad } from "../ui/load";
import { Loaded, Missing, Problem, Tabs } from "../ui/parts";
import { link } from "../ui/route";
import { capital, sentence } from "../ui/words";
import { Keypad, useKeyboard, useSwipes } from "./controls";
import { LiveRun, type LiveState } from "./live";
import { forgetRun, openRun, type RunRecord } from "./record";
import { Result } from "./result";

export function PlayPage({ game, mode }: { game: string; mode?: string }) {
  const me = useMe();
  const [round, setRound] = useState(0);
  const rules = findGame(game);
  const found = rules?.runs.find(({ name }) => !mode || name === mode);
  if (!rules || !found) return <Missing>This chain has no such game for one player.</Missing>;
  function again() {
    forgetRun({ player: me, game, mode: found?.name ?? "" });
    setRound(round + 1);
  }
  return <Round key={`${me}/${round}`} player={me} rules={rules} mode={found} again={again} />;
}

interface Props {
  rules: Rules;
  mode: Mode;
  again: () => void;
}

function Round({ player, ...props }: Props & { player: string }) {
  const record = useLoad(() => openRun(player, props.rules, props.mode.name));
  return <Loaded from={record}>{(data) => <Play record={data} {...props} />}</Loaded>;
}

function Play({ record, rules, mode, again }: Props & { record: RunRecord }) {
  const run = useMemo(() => new LiveRun(record), [record]);
  useLayoutEffect(() => () => run.close(), [run]);
  const state = useCell(run.state);
  const swipes = useSwipes(run);
  useKeyboard(run);

  const { shot, phase, trouble, trying } = state;
  if (!shot || !record.description) {
    return (
      <div class="narrow stack">
        <Loaded from={{ error: trouble }}>{() => null}</Loaded>
        {trouble && !isPassing(trouble) && <Confirm text="Discard this run" onConfirm={again} />}
      </div>
    );
  }
  const { view } = shot;
  const { keys, tick_ms } = record.description;
  const choose = phase === "running" && !trouble && trying === undefined ? (cell: number) => run.input(cell) : undefined;
  const ended = phase === "ended";
  const result = ended && <Result record={record} shot={shot} again={again} />;
  const tabs = rules.runs.map(({ name }) => ({
    text: name,
    href: link(["play", rules.name, name]),
    current: name === mode.name,
  }));
  return (
    <div
      class={view.moves || ended ? undefined : "swipes"}
      data-phase={phase}
      data-tick={state.tick}
      {...(view.moves ? {} : swipes)}
    >
      <Stage view={view} kind={tick_ms ? `arcade ${view.grid.rows > view.grid.columns ? "tall" : ""}` : ""}>
        <Board
          view={view}
          piece={tick_ms ? undefined : 1}
          onChoose={choose}
          pending={trying !== undefined && trying < view.grid.cells.length ? trying : undefined}
        >
          {(tick_ms > 0 || trouble) && <Curtain run={run} state={state} />}
        </Board>
        <aside class="card side">
          <header>
            <h1>{modeTitle(record, "runs")}</h1>
            <p class="hint">{capital(mode.summary)}</p>
          </header>
          <Panels view={view} />
          {result}
          {!ended && !tick_ms && (
            <p class="status" role="status">
              {view.moves && <PieceIcon tiles={view.tiles} value={1} />}
              {view.moves ? (trying === undefined ? "Your turn" : "Thinking…") : capital(view.status)}
            </p>
          )}
          {state.refused && (
            <p class="problem" role="alert">
              {sentence(state.refused)}
            </p>
          )}
          {!ended && <Keypad run={run} keys={keys} />}
          {!ended && (
            <div class="buttons">
              {tick_ms > 0 && (
                <button type="button" disabled={!!trouble} onClick={() => run.toggle()}>
                  <kbd>Space</kbd> {phase === "paused" ? "Resume" : phase === "ready" ? "Start" : "Pause"}
                </button>
              )}
              {tick_ms > 0 && (
                <button type="button" class="finish" disabled={!state.tick} onClick={() => run.end()}>
                  <kbd>Esc</kbd> Finish
                </button>
              )}
              {!tick_ms && <Confirm text="Give up" disabled={!state.tick} onConfirm={() => run.end()} />}
            </div>
          )}
          <footer class="stack">
            {tabs.length > 1 && <Tabs label="Mode" tabs={tabs} />}
            {!record.player && !ended && (
              <p class="hint">
                Unranked. <a href={link(["account"])}>Pick a name</a> to reach the leaderboard.
              </p>
            )}
            <details class="hint">
              <summary>How to play</summary>
              {rules.help}
            </details>
          </footer>
        </aside>
      </Stage>
    </div>
  );
}

function Curtain({ run, state: { phase, countdown, trouble, shot } }: { run: LiveRun; state: LiveState }) {
  if (trouble) {
    return (
      <div class="curtain" role="status">
        <b>Paused</b>
        {isPassing(trouble) ? <p>{sentence(trouble.message)} Your run is saved. Reconnecting…</p> : <Problem error={trouble} />}
      </div>
    );
  }
  if (phase === "running") return null;
  if (phase === "countdown")
    return (
      <div class="curtain clear" role="status">
        <b class="count">{countdown}</b>
      </div>
    );
  if (phase === "ending" || phase === "ended")
    return (
      <div class="curtain clear">
        <b>{shot?.over ? "Game over" : "Finished"}</b>
      </div>
    );
  return (
    <div class={phase === "ready" ? "curtain clear" : "curtain"} role="status">
      <b>{phase === "ready" ? "Press a key or swipe" : "Paused"}</b>
      <button type="button" class="primary" onClick={() => run.resume()}>
        {phase === "ready" ? "Start" : "Resume"}
      </button>
    </div>
  );
}
