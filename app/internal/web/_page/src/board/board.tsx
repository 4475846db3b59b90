import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import type { View } from "../chain/rows";
import { Coordinates, columnName, Picture, surface } from "./picture";
import { Piece } from "./piece";

/** A finger misses a cell that is narrower than this, so its first tap only aims. */
const fingerWidth = 30;

const steps: Record<string, [number, number]> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

interface Props {
  view: View;
  /** Set while a cell may be chosen. */
  onChoose?: (cell: number) => void;
  /** The tile of the player at the board. Without one the board is only looked at. */
  piece?: number;
  /** A cell that was chosen, until the move is confirmed. */
  pending?: number;
  children?: ComponentChildren;
}

export function Board({ view, onChoose, piece, pending, children }: Props) {
  const { grid, tiles, moves } = view;
  const [cursor, setCursor] = useState(Math.floor(grid.rows / 2) * grid.columns + Math.floor(grid.columns / 2));
  const [aim, setAim] = useState<number>();
  const [tapped, setTapped] = useState<number>();
  const touched = useRef(false);
  const open = (cell?: number) => cell !== undefined && !!onChoose && !!moves?.[cell];
  const ghost = pending ?? (open(aim) ? aim : undefined);

  function choose(cell: number, width: number) {
    const aiming = touched.current && width < fingerWidth && aim !== cell;
    touched.current = false;
    setCursor(cell);
    setAim(aiming ? cell : undefined);
    setTapped(aiming ? cell : undefined);
    if (!aiming && open(cell)) onChoose?.(cell);
  }

  function steer(event: KeyboardEvent, cell: number, cells: Element | null) {
    const [dx, dy] = steps[event.key] ?? [];
    if (dx === undefined || dy === undefined) return;
    event.preventDefault();
    const within = (n: number, length: number) => Math.min(Math.max(n, 0), length - 1);
    const next =
      within(Math.floor(cell / grid.columns) + dy, grid.rows) * grid.columns + within((cell % grid.columns) + dx, grid.columns);
    setCursor(next);
    setAim(next);
    (cells?.children[next] as HTMLElement | undefined)?.focus();
  }

  return (
    <div class={`board ${surface(view)}`}>
      {moves && <Coordinates grid={grid} />}
      <div class="surface">
        <Picture view={view}>
          {ghost !== undefined && piece && !grid.cells[ghost] && (
            <Piece faint tiles={tiles} value={piece} x={ghost % grid.columns} y={Math.floor(ghost / grid.columns)} />
          )}
        </Picture>
        {moves && piece && (
          <fieldset
            class="cells"
            aria-label="Board. Arrow keys move, Enter plays."
            onPointerLeave={(event) => event.pointerType === "mouse" && setAim(undefined)}
          >
            {grid.cells.map((value, cell) => (
              <button
                key={cell}
                type="button"
                tabIndex={cell === cursor ? 0 : -1}
                aria-disabled={!open(cell)}
                aria-label={`${columnName(cell % grid.columns)}${Math.floor(cell / grid.columns) + 1}, ${tiles[value]?.name}`}
                onPointerEnter={(event) => event.pointerType === "mouse" && setAim(cell)}
                onPointerDown={(event) => {
                  touched.current = event.pointerType === "touch";
                }}
                onKeyDown={(event) => steer(event, cell, event.currentTarget.parentElement)}
                onClick={(event) => choose(cell, event.currentTarget.offsetWidth)}
              />
            ))}
          </fieldset>
        )}
        {tapped === aim && open(aim) && (
          <p class={(aim ?? 0) < grid.cells.length / 2 ? "tip low" : "tip"}>Tap it again to play {moves?.[aim ?? 0]}</p>
        )}
        {children}
      </div>
    </div>
  );
}

/** Lays a board out as large as the window allows, with the rest beside or below it. */
export function Stage({ view, kind = "", children }: { view: View; kind?: string; children: ComponentChildren }) {
  return (
    <div class={`stage ${kind}`} style={{ "--columns": view.grid.columns, "--rows": view.grid.rows }}>
      {children}
    </div>
  );
}
