import { act } from "../account/identity";
import { Form } from "../account/join";
import type { Intervention, Tournament } from "../chain/rows";
import { Power } from "../gen/arcade/v1/tournament_pb";
import { Confirm } from "../ui/confirm";
import { TextField, useFields } from "../ui/fields";
import { useTask } from "../ui/load";
import { Problem } from "../ui/parts";
import { useArmed } from "../ui/steady";
import { count, dateText } from "../ui/words";

const maxReason = 120;

const direct = (t: Tournament, power: Power, removal?: { player: string; reason: string }) =>
  act({ case: "direct", value: { tournament: BigInt(t.id), power, ...removal } });

const plays = (t: Tournament) => t.standings.some(({ player }) => player === t.organiser);

function startObstacle(t: Tournament): string | undefined {
  if (t.starts_at && plays(t)) return "As you play, it starts only at its time.";
  return !t.contest && t.entrants < 2 ? "It takes two players to start." : undefined;
}

export function Powers({ tournament: t }: { tournament: Tournament }) {
  const task = useTask();
  const disabled = !useArmed(t.status) || task.busy;
  const use = (power: Power) => () => task.run(() => direct(t, power));
  const open = t.status === "open";
  if (t.final || t.status === "cancelled") return null;
  if (!open && plays(t)) return null;
  const obstacle = startObstacle(t);
  const pausing = t.contest ? "A score contest cannot be paused." : "A pause lets running matches go on.";
  const advice = open ? (obstacle ?? "Start it when everyone is here.") : pausing;
  return (
    <section class="card stack powers">
      <h2>You are the organiser</h2>
      <p class="hint">{advice}</p>
      <div class="buttons">
        {open && <Confirm primary text="Start" disabled={disabled || !!obstacle} onConfirm={use(Power.START)} />}
        {t.status === "running" && (
          <button type="button" disabled={disabled || !!t.contest} onClick={use(Power.PAUSE)}>
            Pause
          </button>
        )}
        {t.status === "paused" && (
          <button type="button" class="primary" disabled={disabled} onClick={use(Power.RESUME)}>
            Resume
          </button>
        )}
        <Confirm text="Cancel" disabled={disabled} onConfirm={use(Power.CANCEL)} />
      </div>
      <Problem error={task.error} />
      <details>
        <summary>Remove a player</summary>
        <Removal tournament={t} />
      </details>
    </section>
  );
}

/** The player is chosen by name, and not by a button in the standings, whose rows change places. */
function Removal({ tournament: t }: { tournament: Tournament }) {
  const [{ player, reason }, bind] = useFields({ player: "", reason: "" });
  const task = useTask();
  const players = t.standings.flatMap((place) => (place.withdrawn ? [] : [place.player])).sort();
  async function remove() {
    await direct(t, Power.REMOVE, { player, reason: reason.replace(/\s+/g, " ").trim() });
    bind("player").onChange("");
    bind("reason").onChange("");
  }
  return (
    <Form onSubmit={() => task.run(remove)}>
      <label class="labelled">
        Player
        <select
          required
          aria-label="Player"
          value={player}
          onChange={(event) => bind("player").onChange(event.currentTarget.value)}
        >
          {["", ...players].map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <TextField required label="Reason, which everyone will see" maxLength={maxReason} {...bind("reason")} />
      <button type="submit" class="danger" disabled={task.busy || !players.includes(player)}>
        Remove {player}
      </button>
      <Problem error={task.error} />
    </Form>
  );
}

const done: Record<Intervention["action"], string> = {
  start: "Started it",
  pause: "Paused it",
  resume: "Resumed it",
  cancel: "Cancelled it",
  remove: "Removed",
};

export function Interventions({ tournament: t }: { tournament: Tournament }) {
  if (!t.interventions.length) return null;
  return (
    <section class="card interventions">
      <h2>What the organiser did</h2>
      <ol>
        {t.interventions.map(({ action, player, reason, at, results, automatic }, i) => (
          <li key={i}>
            {automatic ? "It paused itself, as nobody claimed a fallen flag" : done[action]}
            {player && (
              <>
                {" "}
                <b>{player}</b>: “<bdi>{reason}</bdi>”
              </>
            )}
            <span class="hint">
              {dateText(at)}
              {results > 0 && `, after ${count(results, "result")}`}
            </span>
          </li>
        ))}
      </ol>
    </section>
  );
}
