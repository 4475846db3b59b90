import { useLayoutEffect, useRef } from "preact/hooks";
import { get } from "../chain/http";
import type { Position } from "../chain/rows";
import { useKeys } from "../ui/keys";

export interface Line {
  game: string;
  mode: string;
  rules?: number;
}

export const readPosition = ({ game, mode, rules }: Line, moves: string[]) =>
  get<Position>(["boards", game], { mode, rules, moves: moves.join(" ") });

interface Place {
  at: number;
  length: number;
  onSeek: (at: number) => void;
}

export function Scrubber({ at, length, onSeek, unit }: Place & { unit: string }) {
  const seek = (to: number) => onSeek(Math.min(Math.max(to, 0), length));
  useKeys(({ key }) => {
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: length }[key];
    if (to !== undefined) seek(to);
    return to !== undefined;
  });
  return (
    <div class="scrubber">
      <button type="button" aria-label={`Previous ${unit}`} aria-disabled={at === 0} onClick={() => seek(at - 1)}>
        ‹
      </button>
      <input
        type="range"
        aria-label={unit}
        min={0}
        max={length}
        value={at}
        disabled={length === 0}
        onInput={(event) => seek(event.currentTarget.valueAsNumber)}
      />
      <button type="button" aria-label={`Next ${unit}`} aria-disabled={at === length} onClick={() => seek(at + 1)}>
        ›
      </button>
    </div>
  );
}

export function History({ moves, at, onSeek }: { moves: string[]; at: number; onSeek: (at: number) => void }) {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const current = list.current?.children[at - 1] as HTMLElement | undefined;
    list.current?.scrollTo(0, (current?.offsetTop ?? 0) - list.current.clientHeight / 2);
  }, [at]);
  return (
    <div class="history">
      <ol ref={list} aria-label="Moves">
        {moves.map((move, i) => (
          <li key={i}>
            <button type="button" tabIndex={-1} aria-current={i + 1 === at} onClick={() => onSeek(i + 1)}>
              {move}
            </button>
          </li>
        ))}
      </ol>
      <Scrubber at={at} length={moves.length} onSeek={onSeek} unit="move" />
    </div>
  );
}
