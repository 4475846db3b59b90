import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useMe } from "../account/identity";
import { Form, Join, NameField } from "../account/join";
import { chain, findGame } from "../chain/chain";
import { isRefusal } from "../chain/http";
import { keep, recall } from "../chain/storage";
import { Code } from "../gen/arcade/v1/code_pb";
import { Starter } from "../gen/arcade/v1/match_pb";
import { named, TextField, unfold, useFields } from "../ui/fields";
import { useTask } from "../ui/load";
import { Choice, Missing, Problem, Tabs } from "../ui/parts";
import { link } from "../ui/route";
import { sentence } from "../ui/words";
import { invite, openPlainGame } from "./arrange";
import { ClockFields, DrawAfterField, readMoves, termFields, termsOf } from "./terms";
import { brief } from "./words";

const starters: Record<string, Starter> = { Chance: Starter.RANDOM, Me: Starter.SENDER, Opponent: Starter.RECEIVER };

const defaults = { ...termFields, starter: "Chance" };

export function InvitePage({ game, opponent }: { game: string; opponent: string }) {
  const me = useMe();
  const rules = findGame(game);
  const [mode, setMode] = useState(rules?.matches[0]?.name ?? "");
  const [opening, setOpening] = useState("");
  // The terms that suit any game are kept for the next.
  const [kept] = useState({ ...defaults, ...recall<typeof defaults>("terms") });
  const [values, bind] = useFields(kept);
  useLayoutEffect(() => void keep("terms", values), [values]);
  const fields = useRef<HTMLFormElement>(null);
  const [typedName, setTypedName] = useState(opponent);
  const task = useTask();
  if (!rules?.matches.length) return <Missing>This chain has no such game for two players.</Missing>;

  const to = typedName.trim().toLowerCase();
  const plain = values.kind === "Plain";
  const terms = { ...termsOf(values), opening: readMoves(opening) };
  const arrange = () =>
    plain
      ? openPlainGame({ game, mode, host: me, challenger: to })
      : invite({ game, mode, to, terms, starter: starters[values.starter] ?? Starter.RANDOM });
  const send = () => fields.current?.reportValidity() && task.run(arrange);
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
        <Choice label="Kind" {...bind("kind")} options={named(["Casual", "Rated", "Plain"])} />
        {plain ? (
          <p class="hint">
            A plain game opens at once, with you to move. It has no clock and leaves no record, and either player may undo or
            restart.
          </p>
        ) : (
          <>
            <ClockFields bind={bind} />
            <Choice label="First move" {...bind("starter")} options={named(Object.keys(starters))} />
            <details open={!!kept.drawAfter}>
              <summary>More terms</summary>
              <div class="numbers">
                <TextField label="Opening" hint="moves to start from" value={opening} onChange={setOpening} />
                {chain.protocol >= 2 && <DrawAfterField {...bind("drawAfter")} />}
              </div>
            </details>
          </>
        )}
        {terms.rated && (
          <p class="hint">
            A rated match has no undo{values.clock === "None" && ", and without a clock allows three days a move"}.
          </p>
        )}
      </form>
      {me ? (
        <Form inline onSubmit={send}>
          <NameField optional={!plain} label="Opponent" hint={plain ? "" : "anyone"} value={typedName} onInput={setTypedName} />
          <button type="submit" class="primary" disabled={task.busy}>
            {plain ? "Open the game" : to ? "Send the challenge" : "Get a link"}
          </button>
        </Form>
      ) : plain ? (
        <Join />
      ) : (
        <Join verb={to ? `Challenge ${brief(to)}` : "Get a link"} then={send} />
      )}
      <Problem error={task.error} />
      {isRefusal(task.error, Code.GAME_EXISTS) && (
        <a class="button" href={link(["game", game, me, to])}>
          Go to that game
        </a>
      )}
    </section>
  );
}
