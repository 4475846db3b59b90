import { act, readName, useMe } from "../account/identity";
import { Join } from "../account/join";
import { chain, findGame, now } from "../chain/chain";
import type { Rules, Tournament } from "../chain/rows";
import { microseconds } from "../chain/send";
import { Eligible, TournamentFormat } from "../gen/arcade/v1/tournament_pb";
import { ClockFields, DrawAfterField, encodeTerms, readMoves, termFields, termsOf } from "../match/terms";
import { type Bound, NumberField, named, TextField, TimeField, unfold, useFields } from "../ui/fields";
import { useTask } from "../ui/load";
import { Choice, Missing, Problem } from "../ui/parts";
import { go } from "../ui/route";
import { day, minute, second, sentence } from "../ui/words";
import { needsUpgrade } from "./list";
import { formats, tournamentLink } from "./words";

type Format = Tournament["format"];

const maxName = 80;

const explanations: Record<Format, string> = {
  roundrobin: "Everyone meets everyone. Best for up to a dozen players.",
  swiss: "Each round pairs players with like scores. It suits any number, and latecomers can join for half of the rounds.",
  gauntlet: "The first player that you name meets each of the others.",
  score: "Everyone plays alone, in a limited number of attempts that go on the chain as they are played. The best score wins.",
};

const delays: Record<string, number> = { "In 5 min": 5 * minute, "In 15 min": 15 * minute, "In an hour": 60 * minute };
const spans: Record<string, number> = { "15 min": 15 * minute, "An hour": 60 * minute, "A day": day, "A week": 7 * day };
const admitted: Record<string, Eligible> = { Everyone: Eligible.EVERYONE, People: Eligible.PEOPLE, Bots: Eligible.BOTS };

const initial = {
  ...termFields,
  clock: "3m+2s",
  name: "",
  game: "",
  format: "",
  mode: "",
  starts: "When I say",
  startsAt: "",
  players: "",
  only: "Everyone",
  rounds: "",
  games: "",
  firstMove: "",
  concurrency: "",
  openings: "",
  lasts: "An hour",
  endsAt: "",
  attempts: "",
  count: "",
  length: "",
  pauses: "60",
};

type Values = typeof initial;
type Bind = (name: keyof Values) => Bound;

/** A choice that the game or format no longer offers gives way to the first that it does. */
function choices(values: Values, rules: Rules) {
  const offered = (Object.keys(formats) as Format[]).filter((name) => rules[name === "score" ? "runs" : "matches"].length);
  const format = offered.find((name) => name === values.format) ?? offered[0] ?? "score";
  const modes = format === "score" ? rules.runs : rules.matches;
  return { offered, format, modes, mode: modes.find(({ name }) => name === values.mode) ?? modes[0] };
}

/** Empty numbers go as zeros, which the chain fills with its defaults. */
async function organise(values: Values, rules: Rules) {
  const { format, mode } = choices(values, rules);
  const delay = delays[values.starts];
  const starts = delay ? now() + delay : values.starts === "At a time" ? Date.parse(values.startsAt) : 0;
  const span = spans[values.lasts];
  const score = () => ({
    ends: microseconds(span ? (starts || now()) + span : Date.parse(values.endsAt)),
    attempts: Number(values.attempts),
    count: Number(values.count),
    length: microseconds(Number(values.length) * minute),
    pauses: microseconds(Number(values.pauses) * second),
  });
  const pairings = () => ({
    match: encodeTerms({ ...termsOf(values), takebacks: false }),
    rounds: Number(values.rounds),
    games: Number(values.games),
    concurrency: Number(values.concurrency),
    firstMove: microseconds(Number(values.firstMove) * second),
    openings: values.openings
      .split("\n")
      .map((line) => readMoves(line.replace(/#.*/, "")).join(" "))
      .filter(Boolean),
  });
  const { ids = [] } = await act({
    case: "organise",
    value: {
      name: values.name.replace(/\s+/g, " ").trim(),
      game: rules.name,
      mode: mode?.name,
      format: TournamentFormat[format.toUpperCase() as Uppercase<Format>],
      players: (values.players.match(/[^\s,;]+/g) ?? []).map(readName),
      only: admitted[values.only],
      starts: microseconds(starts),
      ...(format === "score" ? { score: score() } : { pairings: pairings() }),
    },
  });
  go(tournamentLink(ids[0] ?? 0));
}

export function CreatePage() {
  const me = useMe();
  const [values, bind] = useFields(initial);
  const task = useTask();
  const rules = findGame(values.game) ?? chain.games[0];
  if (!rules || chain.protocol < 2) return <Missing title="No tournaments yet">{needsUpgrade}</Missing>;
  const { offered, format, modes, mode } = choices(values, rules);
  function submit(event: Event) {
    event.preventDefault();
    if (rules && me) task.run(() => organise(values, rules));
  }
  const players = (
    <TextField
      label={format === "gauntlet" ? "Players, the one who meets all the others first" : "Only these players may join"}
      hint={format === "gauntlet" ? "ann, ben, cat" : "anyone"}
      required={format === "gauntlet"}
      {...bind("players")}
    />
  );
  return (
    <section class="card narrow stack">
      <h1>Create a tournament</h1>
      <form id="terms" class="stack spaced" onSubmit={submit} onInvalidCapture={unfold}>
        <TextField required label="Name" hint="Friday blitz" maxLength={maxName} {...bind("name")} />
        <Choice label="Game" {...bind("game")} value={rules.name} options={chain.games.map((g) => [g.name, g.title || g.name])} />
        <Choice label="Format" {...bind("format")} value={format} options={offered.map((name) => [name, formats[name]])} />
        <p class="hint explanation">{explanations[format]}</p>
        {modes.length > 1 && (
          <Choice label="Rules" {...bind("mode")} value={mode?.name ?? ""} options={named(modes.map(({ name }) => name))} />
        )}
        {modes.length > 1 && mode?.summary && <p class="hint explanation">{sentence(mode.summary)}</p>}
        {format === "gauntlet" && players}
        {format === "score" ? (
          <ScoreFields bind={bind} realTime={!!mode?.tick_ms} />
        ) : (
          <PairingFields bind={bind} format={format} />
        )}
        <Choice label="Starts" {...bind("starts")} options={named(["When I say", ...Object.keys(delays), "At a time"])} />
        {values.starts === "At a time" && <TimeField label="Starts at, in your time zone" {...bind("startsAt")} />}
        {format === "score" && <EndFields bind={bind} />}
        <details>
          <summary>More terms</summary>
          <div class="stack spaced">
            {format !== "gauntlet" && players}
            <Choice label="Open to" {...bind("only")} options={named(Object.keys(admitted))} />
            {format !== "score" && <RarePairingFields bind={bind} />}
          </div>
        </details>
      </form>
      {me ? (
        <button type="submit" form="terms" class="primary" disabled={task.busy}>
          Create
        </button>
      ) : (
        <Join verb="Continue" />
      )}
      <Problem error={task.error} />
      <p class="hint">The terms can never change. You can start, pause or cancel it and remove a player, all in public.</p>
    </section>
  );
}

function PairingFields({ bind, format }: { bind: Bind; format: Format }) {
  const swiss = format === "swiss";
  return (
    <>
      <ClockFields required bind={bind} />
      <div class="numbers">
        <NumberField label={swiss ? "Rounds" : "Times that players meet"} hint={swiss ? "5" : "1"} {...bind("rounds")} />
        <NumberField label="Games in a pairing" hint="2" {...bind("games")} />
      </div>
      <Choice label="Kind" {...bind("kind")} options={named(["Casual", "Rated"])} />
    </>
  );
}

function RarePairingFields({ bind }: { bind: Bind }) {
  const { value, onChange } = bind("openings");
  return (
    <>
      <div class="numbers">
        <NumberField label="First move, seconds" hint="by the clock" {...bind("firstMove")} />
        <DrawAfterField {...bind("drawAfter")} />
        <NumberField label="Matches at once" hint="no limit" {...bind("concurrency")} />
      </div>
      <label class="labelled">
        Openings, one on each line
        <textarea
          class="lines"
          placeholder="h8 i9 j8"
          autocapitalize="none"
          spellcheck={false}
          value={value}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      </label>
    </>
  );
}

function ScoreFields({ bind, realTime }: { bind: Bind; realTime: boolean }) {
  return (
    <>
      <div class="numbers">
        <NumberField label="Attempts" hint="3" {...bind("attempts")} />
        <NumberField label="How many are added up" hint="the best 1" {...bind("count")} />
      </div>
      <div class="numbers">
        <NumberField
          fractions
          min={0}
          label="Longest run, minutes"
          hint={realTime ? "10" : "the game's own"}
          {...bind("length")}
        />
        {realTime && <NumberField required min={0} label="Pauses in a run, seconds" {...bind("pauses")} />}
      </div>
    </>
  );
}

function EndFields({ bind }: { bind: Bind }) {
  const label = bind("starts").value === "When I say" ? "Ends, counted from now, after" : "Ends after";
  return (
    <>
      <Choice label={label} {...bind("lasts")} options={[...named(Object.keys(spans)), ["", "Until a time"]]} />
      {!bind("lasts").value && <TimeField label="Ends at, in your time zone" {...bind("endsAt")} />}
    </>
  );
}
