import { useState } from "preact/hooks";
import { act, useMe } from "../account/identity";
import { Form, Join, NameField } from "../account/join";
import { chain, findGame } from "../chain/chain";
import type { Terms } from "../chain/rows";
import { microseconds } from "../chain/send";
import { Starter } from "../gen/arcade/v1/match_pb";
import { useTask } from "../ui/load";
import { Choice, Missing, Problem, Tabs } from "../ui/parts";
import { go, link } from "../ui/route";
import { sentence } from "../ui/words";

const [second, minute, day] = [1000, 60_000, 86_400_000];

/** A clock up to this needs both players at the board, so its challenge must not be accepted long after. */
export const shortClock = 60 * minute;
const shortLifetime = 15 * minute;

/** A total and an increment, or else a limit for each move. */
const clocks: Record<string, [number, number, number]> = {
  None: [0, 0, 0],
  "1m+1s": [minute, second, 0],
  "3m+2s": [3 * minute, 2 * second, 0],
  "5m+3s": [5 * minute, 3 * second, 0],
  "15m+10s": [15 * minute, 10 * second, 0],
  "30s/move": [0, 0, 30 * second],
  "3d/move": [0, 0, 3 * day],
};

const starters: Record<string, Starter> = { Chance: Starter.RANDOM, Me: Starter.SENDER, Opponent: Starter.RECEIVER };

export async function invite(asked: { game: string; mode: string; to: string; terms: Omit<Terms, "clock">; starter: Starter }) {
  const { opening, total_ms, increment_ms, per_move_ms, rated, takebacks } = asked.terms;
  const terms = {
    opening: opening.join(" "),
    total: microseconds(total_ms),
    increment: microseconds(increment_ms),
    perMove: microseconds(per_move_ms),
    rated,
    takebacks,
  };
  const clock = Math.max(total_ms, per_move_ms);
  const lifetime = microseconds(clock > 0 && clock <= shortClock ? shortLifetime : day);
  const { ids = [] } = await act({ case: "challenge", value: { ...asked, terms, lifetime } });
  go(link(["match", ...ids]));
}

export async function accept(id: number) {
  await act({ case: "accept", value: { id: BigInt(id) } });
  go(link(["match", id]));
}

const named = (names: string[]) => names.map((name): [string, string] => [name, name]);

export function InvitePage({ game, opponent }: { game: string; opponent: string }) {
  const me = useMe();
  const rules = findGame(game);
  const [mode, setMode] = useState(rules?.matches[0]?.name ?? "");
  const [clock, setClock] = useState("None");
  const [kind, setKind] = useState("Casual");
  const [starter, setStarter] = useState("Chance");
  const [to, setTo] = useState(opponent);
  const task = useTask();
  if (!rules?.matches.length) return <Missing>This chain has no such game for two players.</Missing>;

  const rated = kind === "Rated";
  const [total_ms, increment_ms, per_move_ms] = clocks[clock] ?? [0, 0, 0];
  const terms = { opening: [], total_ms, increment_ms, per_move_ms, rated, takebacks: !rated };
  const send = () =>
    task.run(() => invite({ game, mode, to: to.trim().toLowerCase(), terms, starter: starters[starter] ?? Starter.RANDOM }));
  const tabs = chain.games
    .filter((g) => g.matches.length)
    .map((g) => ({ text: g.title || g.name, href: link(["new", g.name], { to }), current: g === rules }));
  const summary = rules.matches.find(({ name }) => name === mode)?.summary;
  return (
    <section class="card narrow stack">
      <h1>Play a friend</h1>
      <Tabs label="Game" tabs={tabs} />
      <details class="hint">
        <summary>How to play</summary>
        {rules.help}
      </details>
      {rules.matches.length > 1 && (
        <Choice label="Rules" value={mode} onChange={setMode} options={named(rules.matches.map(({ name }) => name))} />
      )}
      {rules.matches.length > 1 && summary && <p class="hint">{sentence(summary)}</p>}
      <Choice label="Clock" value={clock} onChange={setClock} options={named(Object.keys(clocks))} />
      <Choice label="Kind" value={kind} onChange={setKind} options={named(["Casual", "Rated"])} />
      {rated && (
        <p class="hint">A rated match has no undo{clock === "None" && ", and without a clock allows three days a move"}.</p>
      )}
      <Choice label="First move" value={starter} onChange={setStarter} options={named(Object.keys(starters))} />
      {me ? (
        <Form inline onSubmit={send}>
          <NameField optional label="Opponent" hint="anyone" value={to} onInput={setTo} />
          <button type="submit" class="primary" disabled={task.busy}>
            {to.trim() ? "Send the challenge" : "Get a link"}
          </button>
        </Form>
      ) : (
        <Join verb={to ? `Challenge ${to}` : "Get a link"} then={send} />
      )}
      <Problem error={task.error} />
    </section>
  );
}
