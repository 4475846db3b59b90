import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { useMe } from "../account/identity";
import { findGame, modeTitle } from "../chain/chain";
import { isPassing } from "../chain/http";
import type { Mode, Rules } from "../chain/rows";
import { useCell } from "../ui/cell";
import { Confirm } from "../ui/confirm";
import { useLoad } from "../ui/load";
import { Loaded, Missing, Problem, Tabs } from "../ui/parts";
import { link } from "../ui/route";
import { capital } from "../ui/words";
import { LiveRun } from "./live";
import { forgetRun, openRun, type RunRecord } from "./record";
import { Result } from "./result";
import { RunStage } from "./stage";

export function PlayPage({ game, mode }: { game: string; mode?: string }) {
  const me = useMe();
  const [round, setRound] = useState(0);
  const rules = findGame(game);
  const found = rules?.runs.find(({ name }) => !mode || name === mode);
  if (!rules || !found) return <Missing>This chain has no such game for one player.</Missing>;
  function again() {
    forgetRun({ player: me, game, mode: found?.name ?? "" });
    setRound(round + 1);
  }
  return <Round key={`${me}/${round}`} player={me} rules={rules} mode={found} again={again} />;
}

interface Props {
  rules: Rules;
  mode: Mode;
  again: () => void;
}

function Round({ player, ...props }: Props & { player: string }) {
  const record = useLoad(() => openRun(player, props.rules, props.mode.name));
  return <Loaded from={record}>{(data) => <Play record={data} {...props} />}</Loaded>;
}

function Play({ record, rules, mode, again }: Props & { record: RunRecord }) {
  const run = useMemo(() => new LiveRun(record), [record]);
  useLayoutEffect(() => () => run.close(), [run]);
  const { shot, phase, trouble } = useCell(run.state);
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
      header={
        <header>
          <h1>{modeTitle(record, "runs")}</h1>
          <p class="hint">{capital(mode.summary)}</p>
        </header>
      }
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
