import type { ComponentChildren } from "preact";
import type { Grid, Panel, Tile, View } from "../chain/rows";
import { Piece, tileOf } from "./piece";

const range = (length: number) => Array.from({ length }, (_, i) => i);

export const columnName = (column: number) => String.fromCharCode(97 + column);

/** Stones on a large board stand where the lines cross, and any other piece between them. */
export function surface({ grid, tiles, moves, chequered }: View): "field" | "wood" | "crossings" | "paper" {
  if (!moves) return "field";
  if (chequered) return "wood";
  if (!tiles.every((tile) => tile.shape === "disc" || tile.shape === "blank")) return "paper";
  return Math.min(grid.rows, grid.columns) >= 9 ? "crossings" : "wood";
}

function rules({ rows, columns }: Grid, crossings: boolean): string {
  const [edge, skipped] = crossings ? [0.5, 0] : [0, 1];
  const across = range(rows)
    .slice(skipped)
    .map((y) => `M${edge} ${y + edge}H${columns - edge}`);
  const down = range(columns)
    .slice(skipped)
    .map((x) => `M${x + edge} ${edge}V${rows - edge}`);
  return across.join("") + down.join("");
}

/** The top left is light. */
function darkCells({ rows, columns }: Grid): string {
  return range(rows)
    .flatMap((y) => range(columns).map((x) => ((x + y) % 2 ? `M${x} ${y}h1v1h-1z` : "")))
    .join("");
}

const place = (grid: Grid, cell: number) => ({ x: cell % grid.columns, y: Math.floor(cell / grid.columns) });

export function Pieces({ grid, tiles }: { grid: Grid; tiles: Tile[] }) {
  const drawn = (value: number) => tileOf(tiles, value).shape !== "blank" || !!tiles[value]?.text;
  return (
    <>
      {grid.cells.map((value, cell) => drawn(value) && <Piece key={cell} tiles={tiles} value={value} {...place(grid, cell)} />)}
    </>
  );
}

/** The smallest part of a large grid that shows its pieces in some space, for a thumbnail. */
function closeUp({ rows, columns, cells }: Grid): string {
  const taken = cells.flatMap((value, cell) => (value ? [place({ rows, columns, cells }, cell)] : []));
  const span = (places: number[], whole: number) => {
    const [low, high] = [Math.min(...places), Math.max(...places) + 1];
    return { middle: (low + high) / 2, length: Math.min(whole, Math.max(9, high - low + 2)), whole };
  };
  if (!taken.length) return `0 0 ${columns} ${rows}`;
  const [x, y] = [
    span(
      taken.map((p) => p.x),
      columns,
    ),
    span(
      taken.map((p) => p.y),
      rows,
    ),
  ];
  const start = (s: typeof x) => Math.min(Math.max(s.middle - s.length / 2, 0), s.whole - s.length);
  return `${start(x)} ${start(y)} ${x.length} ${y.length}`;
}

/** Draws any game's view. It knows shapes and colours, and no rules. */
export function Picture({ view, thumbnail, children }: { view: View; thumbnail?: boolean; children?: ComponentChildren }) {
  const { grid, last = [], line = [] } = view;
  const kind = surface(view);
  const at = (cell: number) => `translate(${place(grid, cell).x} ${place(grid, cell).y})`;
  // A dot would hide a tile's text, and many are a rash.
  const dotted = kind !== "paper" && last.length === 1 && !view.chequered && !view.tiles.some((tile) => tile.text);
  const box = thumbnail ? closeUp(grid) : `0 0 ${grid.columns} ${grid.rows}`;
  return (
    <svg class={`picture ${kind}`} viewBox={box} aria-hidden="true">
      {view.chequered ? <path class="dark" d={darkCells(grid)} /> : <path class="rules" d={rules(grid, kind === "crossings")} />}
      {last
        .filter((cell) => !line.includes(cell))
        .map((cell) => (
          <rect key={cell} class={dotted ? "last dotted" : "last"} width="1" height="1" transform={at(cell)} />
        ))}
      {line.map((cell) => (
        <rect key={cell} class="line" width="1" height="1" transform={at(cell)} />
      ))}
      <Pieces grid={grid} tiles={view.tiles} />
      {dotted && last.map((cell) => <circle key={cell} class="dot" cx=".5" cy=".5" r=".14" transform={at(cell)} />)}
      {line.length > 1 && (
        <polyline
          class="stroke"
          points={line.map((cell) => `${place(grid, cell).x + 0.5},${place(grid, cell).y + 0.5}`).join(" ")}
        />
      )}
      {children}
    </svg>
  );
}

export function Coordinates({ grid }: { grid: Grid }) {
  return (
    <>
      <div class="columns" aria-hidden="true">
        {range(grid.columns).map((x) => (
          <span key={x}>{columnName(x)}</span>
        ))}
      </div>
      <div class="rows" aria-hidden="true">
        {range(grid.rows).map((y) => (
          <span key={y}>{y + 1}</span>
        ))}
      </div>
    </>
  );
}

/** A run's score is shown even if its game has no panel for it. */
export function Panels({ view, score }: { view: View; score: number }) {
  const panels = view.panels ?? [];
  const own: Panel[] = panels.some(({ label }) => label.toLowerCase() === "score")
    ? []
    : [{ label: "Score", text: String(score) }];
  return (
    <dl class="panels">
      {[...own, ...panels].map(({ label, text, grid }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            {text}
            {grid && (
              <svg
                viewBox={`0 0 ${grid.columns} ${grid.rows}`}
                role="img"
                aria-label={view.tiles[grid.cells.find(Boolean) ?? 0]?.name}
              >
                <Pieces grid={grid} tiles={view.tiles} />
              </svg>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
