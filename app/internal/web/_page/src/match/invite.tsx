import { useRef, useState } from "preact/hooks";
import { act, useMe } from "../account/identity";
import { Form, Join, NameField } from "../account/join";
import { chain, findGame } from "../chain/chain";
import { microseconds } from "../chain/send";
import { Starter } from "../gen/arcade/v1/match_pb";
import { named, TextField, unfold, useFields } from "../ui/fields";
import { useTask } from "../ui/load";
import { Choice, Missing, Problem, Tabs } from "../ui/parts";
import { go, link } from "../ui/route";
import { day, minute, sentence } from "../ui/words";
import { type Asked, ClockFields, DrawAfterField, encodeTerms, readMoves, shortClock, termFields, termsOf } from "./terms";

/** A challenge with a short clock must not be accepted long after it was sent. */
const shortLifetime = 15 * minute;

const starters: Record<string, Starter> = { Chance: Starter.RANDOM, Me: Starter.SENDER, Opponent: Starter.RECEIVER };

export async function invite(asked: { game: string; mode: string; to: string; terms: Asked; starter: Starter }) {
  const terms = encodeTerms(asked.terms);
  const clock = asked.terms.total_ms || asked.terms.per_move_ms;
  const lifetime = microseconds(clock > 0 && clock <= shortClock ? shortLifetime : day);
  const { ids = [] } = await act({ case: "challenge", value: { ...asked, terms, lifetime } });
  go(link(["match", ...ids]));
}

export async function accept(id: number) {
  await act({ case: "accept", value: { id: BigInt(id) } });
  go(link(["match", id]));
}

export function InvitePage({ game, opponent }: { game: string; opponent: string }) {
  const me = useMe();
  const rules = findGame(game);
  const [mode, setMode] = useState(rules?.matches[0]?.name ?? "");
  const [values, bind] = useFields({ ...termFields, opening: "" });
  const fields = useRef<HTMLFormElement>(null);
  const [starter, setStarter] = useState("Chance");
  const [to, setTo] = useState(opponent);
  const task = useTask();
  if (!rules?.matches.length) return <Missing>This chain has no such game for two players.</Missing>;

  const terms = { ...termsOf(values), opening: readMoves(values.opening) };
  const send = () =>
    fields.current?.reportValidity() &&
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
      <form ref={fields} class="stack spaced" onSubmit={(event) => event.preventDefault()} onInvalidCapture={unfold}>
        <ClockFields bind={bind} />
        <Choice label="Kind" {...bind("kind")} options={named(["Casual", "Rated"])} />
        {terms.rated && (
          <p class="hint">
            A rated match has no undo{values.clock === "None" && ", and without a clock allows three days a move"}.
          </p>
        )}
        <Choice label="First move" value={starter} onChange={setStarter} options={named(Object.keys(starters))} />
        <details>
          <summary>More terms</summary>
          <div class="numbers">
            <TextField label="Opening" hint="moves to start from" {...bind("opening")} />
            {chain.protocol >= 2 && <DrawAfterField {...bind("drawAfter")} />}
          </div>
        </details>
      </form>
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
