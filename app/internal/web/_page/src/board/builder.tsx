import { useState } from "preact/hooks";
import type { Choice, View } from "../chain/rows";

/** What a player can do next on a board. A move of several cells is built by choosing them in order. */
export interface Builder {
  /** The cells of the move that is begun. */
  chosen: number[];
  /** The cells that may be chosen next. */
  next: Set<number>;
  /** The moves that need no further cell. */
  buttons: Choice[];
  prompt?: string;
  /** Reports whether choosing a cell does anything. */
  takes(cell: number): boolean;
  choose(cell: number): void;
  play(move: Choice): void;
}

function legalMoves({ moves = [], choices = [] }: View): Choice[] {
  return [...choices, ...moves.flatMap((move, cell) => (move ? [{ move, cells: [cell], inputs: [cell] }] : []))];
}

/** Without onMove nothing can be played. */
export function useBuilder(view: View | undefined, onMove: ((move: Choice) => void) | undefined): Builder {
  const [begun, setBegun] = useState({ cells: [] as number[], on: "" });
  const legal = view && onMove ? legalMoves(view) : [];
  const from = (path: number[]) => legal.filter(({ cells = [] }) => path.every((cell, i) => cells[i] === cell));
  const position = String(view?.grid.cells);
  const chosen = begun.on === position && from(begun.cells).length ? begun.cells : [];
  const possible = from(chosen);
  const next = new Set(possible.flatMap(({ cells = [] }) => cells.slice(chosen.length, chosen.length + 1)));
  const hold = (cells: number[]) => setBegun({ cells, on: position });

  function play(move: Choice) {
    hold([]);
    onMove?.(move);
  }
  function follow(path: number[]) {
    const [move, other] = from(path);
    if (move?.cells?.length === path.length && !other) play(move);
    else hold(move ? path : []);
  }
  return {
    chosen,
    next,
    buttons: possible.filter(({ cells = [] }) => cells.length === chosen.length),
    prompt: onMove && view?.prompt,
    takes: (cell) => next.has(cell) || chosen.includes(cell) || (chosen.length > 0 && from([cell]).length > 0),
    choose(cell) {
      if (next.has(cell)) follow([...chosen, cell]);
      else if (cell === chosen.at(-1)) hold(chosen.slice(0, -1));
      else follow([cell]);
    },
    play,
  };
}

/** The game's advice, and a button for each move that needs no further cell. */
export function MoveButtons({ builder: { buttons, prompt, next, play } }: { builder: Builder }) {
  if (!buttons.length && !prompt) return null;
  return (
    <div class="move-buttons">
      {prompt && <p role="status">{prompt}</p>}
      {buttons.length > 0 && (
        <div class="buttons">
          {buttons.map((choice) => (
            <button key={choice.move} type="button" class={next.size ? "" : "primary"} onClick={() => play(choice)}>
              {choice.move}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
