// The terms of a match as a form has them, for a challenge and for a tournament.
import { chain } from "../chain/chain";
import type { Terms } from "../chain/rows";
import { microseconds } from "../chain/send";
import { type Bound, NumberField, named } from "../ui/fields";
import { Choice } from "../ui/parts";
import { day, minute, second } from "../ui/words";

/** A clock up to this needs both players at the board. */
export const shortClock = 60 * minute;

/** A total, an increment and a limit for each move. */
const clocks: Record<string, [number, number, number]> = {
  None: [0, 0, 0],
  "1m+1s": [minute, second, 0],
  "3m+2s": [3 * minute, 2 * second, 0],
  "5m+3s": [5 * minute, 3 * second, 0],
  "15m+10s": [15 * minute, 10 * second, 0],
  "30s/move": [0, 0, 30 * second],
  "3d/move": [0, 0, 3 * day],
};

export const termFields = { clock: "None", minutes: "5", increment: "0", perMove: "", kind: "Casual", drawAfter: "" };

type Values = typeof termFields;
export type Asked = Omit<Terms, "clock">;

export function termsOf(values: Values): Asked {
  const own = [Number(values.minutes) * minute, Number(values.increment) * second, Number(values.perMove) * second] as const;
  const [total_ms, increment_ms, per_move_ms] = clocks[values.clock] ?? own;
  const rated = values.kind === "Rated";
  return { opening: [], total_ms, increment_ms, per_move_ms, rated, takebacks: !rated, draw_after: Number(values.drawAfter) };
}

/** The terms as an action carries them. */
export const encodeTerms = ({ opening, total_ms, increment_ms, per_move_ms, rated, takebacks, draw_after }: Asked) => ({
  opening: opening.join(" "),
  total: microseconds(total_ms),
  increment: microseconds(increment_ms),
  perMove: microseconds(per_move_ms),
  rated,
  takebacks,
  drawAfter: draw_after,
});

/** Reads moves as people type them: in either case, parted by spaces, commas or semicolons, perhaps numbered. */
export const readMoves = (text: string) =>
  text
    .toLowerCase()
    .replace(/(^|\s)\d+[.)]+/g, " ")
    .split(/[\s\u200b,;]+/)
    .filter(Boolean);

export function ClockFields({ bind, required }: { bind: (name: keyof Values) => Bound; required?: boolean }) {
  const options = [...Object.keys(clocks).slice(required ? 1 : 0), "Other"];
  return (
    <>
      <Choice label="Clock" {...bind("clock")} options={named(options)} />
      {bind("clock").value === "Other" && (
        <>
          <div class="numbers">
            <NumberField fractions min={0} label="Minutes in all" hint="no total" {...bind("minutes")} />
            <NumberField fractions min={0} label="Seconds added" hint="0" {...bind("increment")} />
            <NumberField fractions min={0} label="Seconds a move" hint="no limit" {...bind("perMove")} />
          </div>
          <p class="hint">
            {chain.protocol < 2
              ? "Give a total or a limit for each move."
              : "With both a total and a limit for each move, a player loses by passing either."}
          </p>
        </>
      )}
    </>
  );
}

export const DrawAfterField = (bound: Bound) => <NumberField label="Draw after moves" hint="never" {...bound} />;
