import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Choice, View } from "../chain/rows";
import type { Builder } from "./builder";
import { Coordinates, columnName, Picture, surface } from "./picture";
import { Piece, tileOf } from "./piece";

/** A finger misses a cell that is narrower than this, so its first tap only aims. */
const fingerWidth = 30;

const steps: Record<string, [number, number]> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

interface Props {
  view: View;
  builder?: Builder;
  /** The tile of the player at the board. Without one the board is only looked at. */
  piece?: number;
  /** A move that was made, until it is confirmed. */
  pending?: Choice;
  children?: ComponentChildren;
}

export function Board({ view, builder, piece, pending, children }: Props) {
  const { grid, tiles, moves } = view;
  const [cursor, setCursor] = useState(Math.floor(grid.rows / 2) * grid.columns + Math.floor(grid.columns / 2));
  const [aim, setAim] = useState<number>();
  const [tapped, setTapped] = useState<number>();
  const touched = useRef(false);
  const open = (cell?: number) => cell !== undefined && !!builder?.next.has(cell);
  const chosen = pending?.cells?.slice(0, -1) ?? builder?.chosen ?? [];
  const ghost = pending ? pending.cells?.at(-1) : open(aim) ? aim : undefined;
  const moved = grid.cells[chosen[0] ?? -1] || piece;
  const at = (cell: number) => ({ x: cell % grid.columns, y: Math.floor(cell / grid.columns) });
  const name = (cell: number) => `${columnName(at(cell).x)}${at(cell).y + 1}`;
  // Where any empty cell will do, hints would only be noise.
  const anywhere = !chosen.length && grid.cells.includes(0) && grid.cells.every((value, cell) => value || open(cell));
  const hints = anywhere ? [] : [...(builder?.next ?? [])];

  function choose(cell: number, width: number) {
    const aiming = touched.current && width < fingerWidth && aim !== cell;
    touched.current = false;
    setCursor(cell);
    setAim(aiming ? cell : undefined);
    setTapped(aiming ? cell : undefined);
    if (!aiming) builder?.choose(cell);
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
          {chosen.map((cell, i) => (
            <rect key={i} class="chosen" x={at(cell).x + 0.04} y={at(cell).y + 0.04} width=".92" height=".92" rx=".1" />
          ))}
          {hints.map((cell) => (
            <circle
              key={cell}
              class={grid.cells[cell] ? "option taken" : "option"}
              cx={at(cell).x + 0.5}
              cy={at(cell).y + 0.5}
              r={grid.cells[cell] ? 0.46 : 0.14}
            />
          ))}
          {ghost !== undefined && moved && !grid.cells[ghost] && <Piece faint tiles={tiles} value={moved} {...at(ghost)} />}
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
                aria-disabled={!builder?.takes(cell)}
                aria-pressed={chosen.includes(cell) || undefined}
                aria-label={`${name(cell)}, ${tileOf(tiles, value).name}`}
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
          <p class={(aim ?? 0) < grid.cells.length / 2 ? "tip low" : "tip"}>
            Tap it again to {moves?.[aim ?? 0] && !chosen.length ? `play ${moves[aim ?? 0]}` : `choose ${name(aim ?? 0)}`}
          </p>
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
