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
function statusAt({ winner, view, moves }: Position, length: number): string {
  if (winner !== "none") return capital(view.status);
  return moves.length < length ? `Move ${moves.length} of ${length}` : `Unfinished after ${count(length, "move")}`;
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
              <p class="hint">
                Imported by <Player name={run.player} /> {when(run.submitted_at)}
              </p>
            </header>
            <p class="status" role="status">
              {statusAt(data, moves.length)}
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
