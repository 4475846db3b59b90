import { act, useMe } from "../account/identity";
import { findGame, findRunMode, modeTitle } from "../chain/chain";
import type { Key, Place, ScoreTerms, Tournament } from "../chain/rows";
import { keyText, useBindings } from "../run/bindings";
import { Link } from "../run/link";
import { KeySettings } from "../run/settings";
import { contestFacts } from "../tournament/about";
import { readTournament } from "../tournament/read";
import { Progress, tournamentLink } from "../tournament/words";
import { useTask } from "../ui/load";
import { Facts, Problem } from "../ui/parts";
import { amend, link } from "../ui/route";
import { useArmed } from "../ui/steady";
import { sentence } from "../ui/words";
import { inRealTime } from "./follow";

/** Loads the rules, or fails if the node would not step the run either. Both are better done before an attempt's time runs. */
function checkStepper(t: Tournament): Promise<void> {
  const { game, mode, rules } = t;
  return new Promise((resolve, reject) => {
    const probe: Link = new Link(t, {
      opening: () => ({ game, mode, rules, seed: "00" }),
      opened: () => resolve(probe.close()),
      lost: (error) => {
        probe.close();
        reject(new Error(`${sentence(error.message)} No attempt was used.`));
      },
      idle: () => {},
    });
    probe.reconnect();
  });
}

async function begin(t: Tournament, me: string) {
  await checkStepper(t);
  const id = await act({ case: "attempt", value: { tournament: BigInt(t.id) } }).then(
    ({ ids = [] }) => ids[0],
    async (error) => {
      // It may have begun all the same, here or on another device.
      const running = (await readTournament(t.id)).standings.find(({ player }) => player === me)?.playing;
      if (!running) throw error;
      return running;
    },
  );
  amend(link(["attempt", id ?? 0]));
}

/** Says why a player cannot begin an attempt now, if they cannot. */
export function attemptObstacle(t: Tournament, place?: Place): string | undefined {
  if (!place) return "Join the contest first.";
  if (place.withdrawn) return "You are out of this contest.";
  if (t.status === "open") return "The contest has not started yet.";
  if (t.status !== "running" || !t.entry_open) return "No more attempts can begin.";
  return place.attempts >= (t.contest?.attempts ?? 0) ? "You have used all your attempts." : undefined;
}

const Keys = ({ game, keys }: { game: string; keys: Key[] }) => (
  <span class="fields">
    {useBindings(game, keys).map((key) => (
      <span key={key.input}>
        <kbd>{keyText(key.names[0])}</kbd> {key.label}
      </span>
    ))}
  </span>
);

/** All that a player should know before an attempt. Only its button begins one. */
export function Briefing({ tournament: t, contest }: { tournament: Tournament; contest: ScoreTerms }) {
  const me = useMe();
  const task = useTask();
  const place = t.standings.find(({ player }) => player === me);
  const rules = findGame(t.game);
  const mode = findRunMode(t);
  const obstacle = attemptObstacle(t, place);
  // The tap that opened this view must not start an attempt as well.
  const armed = useArmed(place?.playing ?? 0, -1);
  const realTime = inRealTime(t);
  return (
    <section class="card narrow stack briefing">
      <header>
        <h1>
          {place && !obstacle && !place.playing ? `Attempt ${place.attempts + 1} of ${contest.attempts}` : modeTitle(t, "runs")}
        </h1>
        <p class="fixture">
          <a href={tournamentLink(t.id)}>
            <bdi>{t.name}</bdi>
          </a>{" "}
          · <Progress tournament={t} />
        </p>
      </header>
      <p>{rules?.help}</p>
      <Facts
        facts={[
          ["Game", `${modeTitle(t, "runs")}: ${mode?.summary}`],
          ["Controls", realTime && mode?.keys && <Keys game={t.game} keys={mode.keys} />],
          ...contestFacts(t, contest),
        ]}
      />
      {realTime && mode?.keys && <KeySettings game={t.game} keys={mode.keys} />}
      <p class="note">
        An attempt counts from its start, and goes on the chain as you play.{" "}
        {realTime
          ? "It begins after a countdown of three seconds. Leaving the page uses up its pauses, and then ends it."
          : "No move can be taken back, and its time runs if you leave."}
      </p>
      {obstacle && !place?.playing && <p class="hint">{obstacle}</p>}
      <div class="buttons">
        <a class="button" href={link(["play", t.game, t.mode])}>
          Practise first
        </a>
        {place?.playing ? (
          <a class="button primary" href={link(["attempt", place.playing])}>
            Go on with your attempt
          </a>
        ) : (
          <button
            type="button"
            class="primary"
            disabled={task.busy || !armed || !!obstacle}
            onClick={() => task.run(() => begin(t, me))}
          >
            Start the attempt
          </button>
        )}
      </div>
      <Problem error={task.error} />
    </section>
  );
}
