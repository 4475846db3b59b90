import type { Tile, View } from "../chain/rows";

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

/** Black beside white needs no mark, and neither does a tile with text. */
const alike = (a: Tile, b: Tile) =>
  !a.text && !b.text && a.shape === b.shape && Math.abs(brightness(a.color) - brightness(b.color)) < 0.6;

const unknown: Tile = { name: "unknown", glyph: "?", shape: "outline", text: "?" };

/** A game with a bug may name a tile that it does not have. */
export const tileOf = (tiles: Tile[] | null, value: number) => tiles?.[value] ?? unknown;

/** Returns the tile of the first (1) or the second (2) player. */
export const pieceOf = (view: View | undefined, player: number) => view?.pieces?.[player - 1] ?? player;

/** Text on a filled tile is black or white, whichever stands out. */
function textColor({ shape, color }: Tile): string {
  if (shape !== "square" && shape !== "disc") return "currentcolor";
  return color ? (brightness(color) > 0.55 ? "#111" : "#fff") : "#888";
}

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
  const tile = tileOf(tiles, value);
  if (tile.shape === "blank" && !tile.text) return null;
  const mark = tile.text ? "" : marks[tiles.slice(0, value).filter((other) => alike(tile, other)).length % marks.length];
  return (
    <g class={`piece ${tile.shape}${faint ? " faint" : ""}`} transform={`translate(${x} ${y})`} style={{ color: tile.color }}>
      {(tile.shape === "square" || tile.shape === "outline") && <rect x=".05" y=".05" width=".9" height=".9" rx=".16" />}
      {tile.shape === "disc" && <circle cx=".5" cy=".5" r=".45" />}
      {tile.shape === "ring" && <circle cx=".5" cy=".5" r=".26" />}
      {tile.shape === "cross" && <path d="M.27 .27l.46 .46M.73 .27l-.46 .46" />}
      {mark && <path class={brightness(tile.color) < 0.3 ? "mark light" : "mark"} d={mark} />}
      {tile.text && (
        // Browsers will not set type of less than a pixel, so it is set large and scaled down.
        <text
          transform="translate(.5 .5) scale(.01)"
          font-size={Math.min(48, 124 / [...tile.text].length)}
          fill={textColor(tile)}
        >
          {tile.text}
        </text>
      )}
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
