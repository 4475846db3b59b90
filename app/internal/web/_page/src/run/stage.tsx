import type { ComponentChildren } from "preact";
import { Board, Stage } from "../board/board";
import { MoveButtons } from "../board/builder";
import { Panels } from "../board/picture";
import { PieceIcon, pieceOf } from "../board/piece";
import { useTurns } from "../board/turns";
import { findGame } from "../chain/chain";
import { isPassing } from "../chain/http";
import type { Grid, View } from "../chain/rows";
import { useCell } from "../ui/cell";
import { Confirm } from "../ui/confirm";
import { Loaded, Problem } from "../ui/parts";
import { capital, sentence } from "../ui/words";
import { keyText, useBindings } from "./bindings";
import { Keypad, useKeyboard, useStillTapping, useSwipes } from "./controls";
import type { LiveRun } from "./live";
import { KeySettings } from "./settings";

interface Props {
  run: LiveRun;
  header: ComponentChildren;
  /** What the player must know before going on. In real time it is shown while the run is paused. */
  notice?: ComponentChildren;
  /** Shown once the run has ended. */
  result: ComponentChildren;
  footer?: ComponentChildren;
  /** For an attempt: the times that are left, and what to say while play stands still. */
  pacing?: { times: ComponentChildren; whileHalted: ComponentChildren };
}

/** On a phone, a tall field has its panels beside it. */
export const shapeOf = ({ grid }: View) => (grid.rows > grid.columns ? "tall" : "");

const emptied = (grid: Grid) => ({ ...grid, cells: grid.cells.map(() => 0) });

/** The view without its pieces, so that a pause gives no time to think. */
const concealed = (view: View): View => ({
  ...view,
  grid: emptied(view.grid),
  last: [],
  line: [],
  panels: view.panels?.map((panel) => ({ ...panel, grid: panel.grid && emptied(panel.grid) })),
});

/** The screen on which a run is played. */
export function RunStage({ run, header, notice, result, footer, pacing }: Props) {
  const { shot, phase, tick, trouble, trying, refused } = useCell(run.state);
  const swipes = useSwipes(run);
  const { player, game, description } = run.record;
  const bindings = useBindings(game, description?.keys ?? []);
  useKeyboard(run, bindings);
  const ended = phase === "ended";
  const stillTapping = useStillTapping(ended);
  const ready = phase === "running" && !trouble && trying === undefined;
  const { builder, pending } = useTurns(shot?.view, ready, tick, (input) => run.input(input));
  if (!shot || !description) return <Loaded from={{ error: trouble }}>{() => null}</Loaded>;
  const { keys, tick_ms } = description;
  const halted = phase === "paused" || phase === "stalled";
  const view = player && tick_ms && halted ? concealed(shot.view) : shot.view;
  return (
    <div
      class={stillTapping ? "untouchable" : view.moves || ended ? undefined : "swipes"}
      data-phase={phase}
      data-tick={tick}
      {...(view.moves ? {} : swipes)}
    >
      <Stage view={view} kind={view.moves ? "" : `arcade ${shapeOf(view)}`}>
        <Board view={view} piece={tick_ms ? undefined : pieceOf(view, 1)} builder={builder} pending={pending}>
          {(tick_ms > 0 || trouble) && <Curtain run={run} pacing={pacing} notice={tick_ms > 0 && notice} />}
        </Board>
        <aside class="card side">
          {header}
          <Panels view={view} score={shot.score} />
          {!ended && pacing?.times}
          {ended && result}
          {!ended && !tick_ms && (
            <p class="status" role="status">
              {view.moves && <PieceIcon tiles={view.tiles} value={pieceOf(view, 1)} />}
              {view.moves ? (trying === undefined ? "Your turn" : "Thinking…") : capital(view.status)}
            </p>
          )}
          {!tick_ms && notice}
          <MoveButtons builder={builder} />
          <Problem error={refused ? new Error(refused) : undefined} />
          {!ended && <Keypad run={run} bindings={bindings} />}
          {!ended && (
            <div class="buttons">
              {tick_ms > 0 && (
                <button type="button" disabled={!!trouble || (!halted && !run.mayPause)} onClick={() => run.toggle()}>
                  <kbd>{keyText(bindings.at(-1)?.names[0])}</kbd>{" "}
                  {phase === "paused" ? "Resume" : phase === "ready" && !pacing ? "Start" : "Pause"}
                </button>
              )}
              {tick_ms > 0 && !pacing ? (
                <button type="button" class="finish" disabled={!tick} onClick={() => run.end()}>
                  <kbd>Esc</kbd> Finish
                </button>
              ) : (
                <Confirm text={tick_ms ? "Finish" : "Give up"} disabled={!tick && !pacing} onConfirm={() => run.end()} />
              )}
            </div>
          )}
          <footer class="stack">
            {footer}
            {tick_ms > 0 && <KeySettings game={game} keys={keys} onOpen={run.pause} />}
            <details class="hint">
              <summary>How to play</summary>
              {findGame(game)?.help}
            </details>
          </footer>
        </aside>
      </Stage>
    </div>
  );
}

function Curtain({ run, pacing, notice }: Pick<Props, "run" | "pacing" | "notice">) {
  const { phase, countdown, trouble, shot } = run.state.value;
  if (trouble) {
    return (
      <div class="curtain" role="status">
        <b>Paused</b>
        {isPassing(trouble) ? <p>{sentence(trouble.message)} Your run is saved. Reconnecting…</p> : <Problem error={trouble} />}
      </div>
    );
  }
  if (phase === "running" || (phase === "ready" && pacing)) return null;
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
      {pacing?.whileHalted}
      {notice}
      {phase !== "stalled" && (
        <button type="button" class="primary" onClick={() => run.resume()}>
          {phase === "ready" ? "Start" : "Resume"}
        </button>
      )}
    </div>
  );
}
