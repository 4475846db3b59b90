import { Board, Stage } from "../board/board";
import { Panels, Picture, surface } from "../board/picture";
import { modeTitle } from "../chain/chain";
import { shapeOf } from "../run/stage";
import { TournamentName } from "../tournament/fixture";
import type { Cell } from "../ui/cell";
import { useLoad } from "../ui/load";
import { Loaded, Player, Problem } from "../ui/parts";
import { link, watchLink } from "../ui/route";
import { clockText, count, number } from "../ui/words";
import { type Followed, readAttempt, useFollowed } from "./follow";
import { OutcomeButtons } from "./outcome";
import { useWatching } from "./watching";

export function Watch({ attempt }: { attempt: Cell<Followed> }) {
  const { shot, tick, tickLength, caughtUp, trouble } = useWatching(attempt);
  const { player, bot, tournament, status, score = 0, ending } = attempt.value;
  if (!shot) return <Loaded from={{ error: trouble }}>{() => null}</Loaded>;
  const over = status === "ended" && caughtUp;
  return (
    <Stage view={shot.view} kind={tickLength ? `playback ${shapeOf(shot.view)}` : "replay"}>
      <Board view={shot.view} />
      <aside class="card side" data-tick={tick}>
        <header>
          <h1>{modeTitle(attempt.value, "runs")}</h1>
          <p class="fixture">
            <Player name={player} bot={bot} /> in <TournamentName id={tournament} />
          </p>
        </header>
        <Panels view={shot.view} score={shot.score} />
        <p class="status" role="status">
          {over ? count(score, "point") : <span class="badge is-running">live</span>}
          {!over && tickLength > 0 && <span aria-hidden="true">{clockText(tick * tickLength)}</span>}
        </p>
        <p class="hint">
          {over
            ? ending === "late" && "It ran out of time, and counts as far as the chain had it."
            : "You see each part as it reaches the chain, a moment after it was played."}
        </p>
        <Problem error={trouble} />
        <OutcomeButtons attempt={attempt.value} />
      </aside>
    </Stage>
  );
}

export function SmallAttempt({ id }: { id: number }) {
  const { data } = useLoad(() => readAttempt(id), id);
  return data?.id === id ? <Starting key={id} first={data} /> : <div class="small-board" />;
}

function Starting({ first }: { first: Followed }) {
  const attempt = useFollowed(first);
  return attempt.value.seed ? <Running attempt={attempt} /> : <div class="small-board" />;
}

function Running({ attempt }: { attempt: Cell<Followed> }) {
  const { shot, caughtUp } = useWatching(attempt);
  const { id, player, status, score = 0, ending } = attempt.value;
  const over = status === "ended" && caughtUp;
  return (
    <a class={over ? "small-board over" : "small-board"} href={over ? link(["run", id]) : watchLink(id)}>
      <span class="bar">
        <span class="name">{player}</span>
        <b>{number(over ? score : (shot?.score ?? 0))}</b>
      </span>
      <div class={`thumbnail ${shot ? surface(shot.view) : ""}`}>{shot && <Picture view={shot.view} />}</div>
      <span class="bar hint">{over ? (ending === "late" ? "out of time" : "finished") : "playing"}</span>
    </a>
  );
}
