import { act } from "../account/identity";
import { Join } from "../account/join";
import { attemptObstacle } from "../attempt/briefing";
import { LateNotice } from "../attempt/outcome";
import { isRefusal } from "../chain/http";
import type { Place, Tournament } from "../chain/rows";
import { Code } from "../gen/arcade/v1/code_pb";
import { useAwake } from "../ui/awake";
import { Confirm } from "../ui/confirm";
import { useTask } from "../ui/load";
import { Problem } from "../ui/parts";
import { link } from "../ui/route";
import { Copyable } from "../ui/share";
import { useArmed } from "../ui/steady";
import { count, lengthText } from "../ui/words";
import { rankText } from "./words";

const withdrawn: Record<NonNullable<Place["withdrawn"]>, string> = {
  left: "You have left. Your results stand.",
  absent: "You were withdrawn after forfeiting twice in a row.",
  removed: "The organiser has removed you.",
  ineligible: "You were withdrawn, as the terms no longer admit your account.",
};

/** Another tab or device may have done it first, and then it is done. */
const enter = (kind: "join" | "leave", id: number) =>
  act({ case: kind, value: { tournament: BigInt(id) } }).catch((error) => {
    if (!isRefusal(error, kind === "join" ? Code.ALREADY_ENTERED : Code.NOT_ENTERED)) throw error;
  });

const botCommand = (t: Tournament) =>
  `arcade ${t.contest ? "play" : "bot"} ${t.game} --tournament ${t.id}${t.contest ? " --bot" : ""} --node ${new URL(".", location.href)}`;

function obstacle(t: Tournament, me: string): string | undefined {
  if (!t.entry_open) return "Entry has closed.";
  if (t.entrants >= t.capacity) return "Every place is taken.";
  if (me && t.players.length && !t.players.includes(me)) return "Only the players that the terms name may join.";
  return undefined;
}

/** What an entrant is waiting for. */
export function outlook(t: Tournament, place: Place): string {
  if (place.withdrawn) return withdrawn[place.withdrawn];
  if (t.final) return t.winners.includes(place.player) ? "Congratulations." : "Thank you for playing.";
  if (place.playing) return `Your ${t.contest ? "attempt" : "match"} is under way.`;
  if (t.status === "cancelled") return "Nothing more will begin.";
  if (t.contest) {
    const left = count(t.contest.attempts - place.attempts, "attempt");
    return t.status === "open" ? `You will have ${left}.` : (attemptObstacle(t, place) ?? `You have ${left} left.`);
  }
  if (t.status === "paused") return "No match begins until the organiser resumes.";
  if (t.status === "open")
    return `Keep this page open. It leads you to each match, and you have ${lengthText(t.pairings?.first_move_ms ?? 0)} for a first move.`;
  const played = place.wins + place.draws + place.losses;
  const opponents =
    t.format === "gauntlet" && place.player !== t.players[0] ? 1 : t.standings.filter(({ seed }) => seed).length - 1;
  if (t.format !== "swiss" && t.pairings && played >= opponents * t.pairings.rounds * t.pairings.games)
    return "You have played all your games.";
  return place.opponent ? `You play ${place.opponent} next.` : "Your next match opens here when it begins.";
}

/** The visitor's own part in a tournament: joining it, their place, their match, and leaving. */
export function Entry({ tournament: t, me }: { tournament: Tournament; me: string }) {
  const task = useTask();
  const place = t.standings.find(({ player }) => player === me);
  // A phone that sleeps would miss the start of a match.
  useAwake(!!place && !place.withdrawn && !t.final && !t.contest);
  const armed = useArmed(!!place);
  const send = (kind: "join" | "leave") => () => task.run(() => enter(kind, t.id));
  const disabled = task.busy || !armed;
  if (!place) {
    if (t.final) return null;
    const closed = obstacle(t, me);
    const advice =
      me === t.organiser
        ? "If you play, you have none of the organiser's powers after the start."
        : t.only && `It is for ${t.only} only.`;
    return (
      <section class="card stack entry">
        <h2>{closed ? "You are watching" : "Take part"}</h2>
        {(me || closed || advice) && <p class="hint">{closed || advice || "Your results will be public."}</p>}
        {!closed && t.only === "bots" && <Copyable label="Command for a bot" text={botCommand(t)} />}
        {!closed && !me && t.only !== "bots" && <Join verb="Join" then={send("join")} />}
        {!closed && me && (
          <button type="button" class="primary" disabled={disabled} onClick={send("join")}>
            Join
          </button>
        )}
        <Problem error={task.error} />
      </section>
    );
  }
  const active = !t.final && !place.withdrawn;
  return (
    <section class="card stack entry">
      <h2>
        {!(t.contest ? place.runs.length : t.results) || !place.rank
          ? place.withdrawn
            ? "You are out"
            : "You have joined"
          : `You are ${rankText(t, place)}`}
      </h2>
      <p class="hint" role="status">
        {outlook(t, place)}
      </p>
      {(active || !!place.playing) && (
        <div class="buttons">
          {!!place.playing && (
            <a class="button primary" href={link([t.contest ? "attempt" : "match", place.playing])}>
              Go to your {t.contest ? "attempt" : "match"}
            </a>
          )}
          {t.contest && !place.playing && !attemptObstacle(t, place) && (
            <a class="button primary" href={link(["tournament", t.id, "play"])}>
              Play an attempt
            </a>
          )}
          {active && t.status === "open" && (
            <button type="button" class="leave" disabled={disabled} onClick={send("leave")}>
              Leave
            </button>
          )}
          {active && t.status !== "open" && (
            <span class="leave">
              <Confirm text="Leave for good" disabled={disabled} onConfirm={send("leave")} />
            </span>
          )}
        </div>
      )}
      {t.contest && place.attempts > 0 && !place.playing && <LateNotice tournament={t} me={me} />}
      <Problem error={task.error} />
    </section>
  );
}
