import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { useMe } from "../account/identity";
import { findGame, modeTitle } from "../chain/chain";
import { isPassing } from "../chain/http";
import type { Mode, Rules, Ticket } from "../chain/rows";
import { whenAnotherTabKeeps } from "../chain/storage";
import { useCell } from "../ui/cell";
import { Confirm } from "../ui/confirm";
import { Countdown, useNow } from "../ui/countdown";
import { useLoad } from "../ui/load";
import { Loaded, Missing, Problem, Tabs } from "../ui/parts";
import { link, route } from "../ui/route";
import { useArmed } from "../ui/steady";
import { capital, minute, when } from "../ui/words";
import { LiveRun } from "./live";
import { type RunRecord, savedName } from "./record";
import { Result } from "./result";
import { RunStage } from "./stage";
import { dueAt, isFresh, openRun, readOpenTicket, type Wish } from "./ticket";

/** The address that the page was loaded at. A restored tab or a reload is no wish to begin a run, but a followed link is. */
const loadedAt = route.value;

/** A run that is being played says how long it has left only from here on. */
const warnWithin = 10 * minute;

export function PlayPage({ game, mode }: { game: string; mode?: string }) {
  const me = useMe();
  const [[round, wish], setRound] = useState<[number, Wish]>([0, { begin: route.value !== loadedAt }]);
  const rules = findGame(game);
  const found = rules?.runs.find(({ name }) => !mode || name === mode);
  if (!rules || !found) return <Missing>This chain has no such game for one player.</Missing>;
  const reopen = (next: Wish) => setRound([round + 1, next]);
  return <Round key={`${me}/${round}`} player={me} wish={wish} rules={rules} mode={found} reopen={reopen} />;
}

interface Props {
  rules: Rules;
  mode: Mode;
  reopen: (wish: Wish) => void;
}

function Round({ player, wish, ...props }: Props & { player: string; wish: Wish }) {
  const opened = useLoad(() => openRun(player, props.rules, props.mode.name, wish));
  return (
    <Loaded from={opened}>
      {({ record, elsewhere }) => (record ? <Play record={record} {...props} /> : <Begin elsewhere={elsewhere} {...props} />)}
    </Loaded>
  );
}

const Heading = ({ rules, mode }: Props) => (
  <header>
    <h1>{modeTitle({ game: rules.name, mode: mode.name }, "runs")}</h1>
    <p class="hint">{capital(mode.summary)}</p>
  </header>
);

/** Stands in for the run, until the player decides what is to become of it. */
function Question({ children, action, wish, ...props }: Props & { children: ComponentChildren; action: string; wish: Wish }) {
  // The tap that led here must not answer as well.
  const armed = useArmed(true, false);
  return (
    <section class="card narrow stack">
      <Heading {...props} />
      <p role="status">{children}</p>
      <button type="button" class="primary" disabled={!armed} onClick={() => props.reopen(wish)}>
        {action}
      </button>
    </section>
  );
}

function Begin({ elsewhere, ...props }: Props & { elsewhere?: Ticket }) {
  return (
    <Question
      {...props}
      action={elsewhere ? "Start a new run here" : "Start a run"}
      wish={{ begin: true, giveUp: elsewhere?.seed }}
    >
      {elsewhere
        ? `You began a run of this mode elsewhere ${when(elsewhere.started_at)}, and it has not been handed in. If you start another, that one cannot be ranked.`
        : props.rules.help}
    </Question>
  );
}

function Play({ record, ...props }: Props & { record: RunRecord }) {
  const { rules, mode, reopen } = props;
  const run = useMemo(() => new LiveRun(record), [record]);
  useLayoutEffect(() => () => run.close(), [run]);
  useLayoutEffect(() => whenAnotherTabKeeps(savedName(record), () => run.state.value.phase === "ended" || run.giveWay()), [run]);
  const { shot, phase, trouble } = useCell(run.state);
  const again = () => reopen({ begin: true, giveUp: record.seed });
  if (phase === "elsewhere")
    return (
      <Question {...props} action="Play here" wish={{ begin: true }}>
        This run has gone on in another tab.
      </Question>
    );
  if (!shot && trouble && !isPassing(trouble)) {
    return (
      <div class="narrow stack">
        <Problem error={trouble} />
        <Confirm text="Discard this run" onConfirm={again} />
      </div>
    );
  }
  const tabs = rules.runs.map(({ name }) => ({
    text: name,
    href: link(["play", rules.name, name]),
    current: name === mode.name,
  }));
  return (
    <RunStage
      run={run}
      header={<Heading {...props} />}
      notice={record.player && !record.ended && <TicketNotice run={run} reopen={reopen} />}
      result={shot && <Result record={record} shot={shot} again={again} />}
      footer={
        <>
          {tabs.length > 1 && <Tabs label="Mode" tabs={tabs} />}
          {!record.player && phase !== "ended" && (
            <p class="hint">
              Unranked. <a href={link(["account"])}>Pick a name</a> to reach the leaderboard.
            </p>
          )}
        </>
      }
    />
  );
}

/** Says how long a run can still be ranked, or why it cannot. One that has not begun is taken off a ticket that is no good. */
function TicketNotice({ run, reopen }: { run: LiveRun } & Pick<Props, "reopen">) {
  const { record } = run;
  const { phase } = run.state.value;
  const open = useLoad(() => readOpenTicket(record), "", { account: record.player }).data;
  const replaced = open !== undefined && open?.seed !== record.seed;
  const left = dueAt(record) - useNow();
  const useless = !record.ticks && !record.inputs.length && (replaced || !isFresh(record));
  useLayoutEffect(() => void (useless && reopen({})), [useless]);
  if (!replaced && phase !== "paused" && left > warnWithin) return null;
  return (
    <p class="note">
      {replaced ? (
        "This run will not be ranked: a newer one was started elsewhere."
      ) : left <= 0 ? (
        "This run will not be ranked: it was left for too long."
      ) : (
        <>
          To be ranked, {record.description?.tick_ms ? "go on" : "finish"} within <Countdown to={dueAt(record)} />.
        </>
      )}
    </p>
  );
}
