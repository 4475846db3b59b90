import type { Tile } from "../chain/rows";

// Tiles of one shape differ by these marks too, for those who cannot tell their colours apart.
const marks = [
  "",
  "M.5 .33a.17 .17 0 1 0 .001 0",
  "M.32 .5h.36",
  "M.36 .36h.28v.28h-.28z",
  "M.35 .65l.3-.3",
  "M.32 .5h.36M.5 .32v.36",
  "M.35 .35l.3 .3",
  "M.5 .32v.36",
  "M.35 .65l.3-.3M.35 .35l.3 .3",
  "M.33 .62l.17-.28l.17 .28z",
];

function brightness(color = "#808080"): number {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
  return (0.3 * red + 0.59 * green + 0.11 * blue) / 255;
}

/** Black beside white needs no mark. */
const alike = (a: Tile, b: Tile) => a.shape === b.shape && Math.abs(brightness(a.color) - brightness(b.color)) < 0.6;

/** Draws a tile in the square of side 1 at x and y. */
export function Piece({
  tiles,
  value,
  x = 0,
  y = 0,
  faint,
}: {
  tiles: Tile[];
  value: number;
  x?: number;
  y?: number;
  faint?: boolean;
}) {
  const tile = tiles[value];
  if (!tile || tile.shape === "blank") return null;
  const mark = marks[tiles.slice(0, value).filter((other) => alike(tile, other)).length % marks.length];
  return (
    <g class={`piece ${tile.shape}${faint ? " faint" : ""}`} transform={`translate(${x} ${y})`} style={{ color: tile.color }}>
      {(tile.shape === "square" || tile.shape === "outline") && <rect x=".05" y=".05" width=".9" height=".9" rx=".16" />}
      {tile.shape === "disc" && <circle cx=".5" cy=".5" r=".45" />}
      {tile.shape === "ring" && <circle cx=".5" cy=".5" r=".26" />}
      {tile.shape === "cross" && <path d="M.27 .27l.46 .46M.73 .27l-.46 .46" />}
      {mark && <path class={brightness(tile.color) < 0.3 ? "mark light" : "mark"} d={mark} />}
    </g>
  );
}

export function PieceIcon({ tiles, value }: { tiles: Tile[]; value: number }) {
  return (
    <svg class={`icon ${tiles[value]?.shape}`} viewBox="0 0 1 1" role="img" aria-label={tiles[value]?.name}>
      <Piece tiles={tiles} value={value} />
    </svg>
  );
}
