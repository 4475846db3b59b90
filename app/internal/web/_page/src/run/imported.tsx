import { useState } from "preact/hooks";
import { Board, Stage } from "../board/board";
import { History, readPosition } from "../board/history";
import { modeTitle } from "../chain/chain";
import type { Position, Run } from "../chain/rows";
import { useLocalRules } from "../rules/module";
import { useLoad } from "../ui/load";
import { Loaded, Player } from "../ui/parts";
import { Certificate } from "../ui/share";
import { capital, count, when } from "../ui/words";
import { standingText } from "./result";
import { RunLink } from "./share";

/** The game's own status would say who is to move, and in a record nobody is. */
function statusAt({ winner, view, moves }: Position, length: number, stated: Run["stated"]): string {
  if (winner !== "none") return capital(view.status);
  if (moves.length < length) return `Move ${moves.length} of ${length}`;
  if (!stated) return `Unfinished after ${count(length, "move")}`;
  return `After ${count(length, "move")}, the record states ${stated === "draw" ? "a draw" : `that the ${stated} player won`}`;
}

/** The record of a board game that was played elsewhere. */
export function Imported({ run, start }: { run: Run; start?: number }) {
  const moves = run.moves ?? [];
  const [at, setAt] = useState(Math.min(start ?? moves.length, moves.length));
  useLocalRules(run);
  const position = useLoad(() => readPosition(run, moves.slice(0, at)), at);
  return (
    <Loaded from={position}>
      {(data) => (
        <Stage view={data.view} kind="replay">
          <Board view={data.view} />
          <aside class="card side">
            <header>
              <h1>{modeTitle(run)}</h1>
              {(run.first || run.second) && (
                <p>
                  <bdi>{run.first ?? "?"}</bdi> against <bdi>{run.second ?? "?"}</bdi>
                </p>
              )}
              <p class="hint">
                Imported by <Player name={run.player} /> {when(run.submitted_at)}
              </p>
            </header>
            <p class="status" role="status">
              {statusAt(data, moves.length, run.stated)}
            </p>
            <p class="hint">{standingText(run)}</p>
            <History replay moves={moves} movers={data.movers} at={at} onSeek={setAt} />
            <RunLink run={run} at={at < moves.length ? at : undefined} />
            <div class="buttons">
              <Certificate id={run.id} />
            </div>
          </aside>
        </Stage>
      )}
    </Loaded>
  );
}
