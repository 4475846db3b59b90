import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { get } from "../chain/http";
import type { Position } from "../chain/rows";
import { askModule, hasRules, versionOf } from "../rules/module";
import { useKeys, useSpace } from "../ui/keys";

/** How long a replay shows a turn, in a game that has no tick of its own. */
export const turnLength = 800;

export interface Line {
  game: string;
  mode: string;
  rules?: number;
}

export async function readPosition(line: Line, moves: string[]): Promise<Position> {
  const { game, mode, rules } = line;
  if (hasRules(line)) return askModule("position", { game, mode, rules: versionOf(line), moves });
  return get(["boards", game], { mode, rules, moves: moves.join(" ") });
}

interface Place {
  at: number;
  length: number;
  onSeek: (at: number) => void;
}

export function Scrubber({ at, length, onSeek, unit, children }: Place & { unit: string; children?: ComponentChildren }) {
  const seek = (to: number) => onSeek(Math.min(Math.max(to, 0), length));
  useKeys(({ key }) => {
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: length }[key];
    if (to !== undefined) seek(to);
    return to !== undefined;
  });
  return (
    <div class="scrubber">
      {children}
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

/** Steps through the moves by itself while it is playing. */
function PlayButton({
  at,
  length,
  onSeek,
  playing,
  setPlaying,
}: Place & { playing: boolean; setPlaying: (playing: boolean) => void }) {
  useLayoutEffect(() => {
    if (!playing) return undefined;
    if (at === length) return setPlaying(false);
    const timer = setTimeout(() => onSeek(at + 1), turnLength);
    return () => clearTimeout(timer);
  }, [playing, at, length]);
  function toggle() {
    if (!playing && at === length) onSeek(0);
    setPlaying(!playing);
  }
  useSpace(toggle);
  return (
    <button type="button" class="primary" onClick={toggle}>
      {playing ? "Pause" : "Play"}
    </button>
  );
}

interface HistoryProps {
  moves: string[];
  /** Who made each move, in a game whose players do not simply take turns. */
  movers?: number[];
  /** Set once no more moves will come: that adds the controls that play them back. */
  replay?: boolean;
}

/** The list of moves, with a column for each player. */
export function History({ moves, movers, at, onSeek, replay }: Omit<Place, "length"> & HistoryProps) {
  const [playing, setPlaying] = useState(false);
  function seek(to: number) {
    setPlaying(false);
    onSeek(to);
  }
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const current = list.current?.children[at - 1] as HTMLElement | undefined;
    list.current?.scrollTo(0, (current?.offsetTop ?? 0) - list.current.clientHeight / 2);
  }, [at]);
  return (
    <div class="history">
      <ol ref={list} aria-label="Moves">
        {moves.map((move, i) => (
          <li key={i} class={(movers?.[i] ?? 1 + (i % 2)) === 1 ? "first" : "second"}>
            <button type="button" tabIndex={-1} aria-current={i + 1 === at} onClick={() => seek(i + 1)}>
              {move}
            </button>
          </li>
        ))}
      </ol>
      <Scrubber at={at} length={moves.length} onSeek={seek} unit="move">
        {replay && moves.length > 0 && (
          <PlayButton at={at} length={moves.length} onSeek={onSeek} playing={playing} setPlaying={setPlaying} />
        )}
      </Scrubber>
    </div>
  );
}
