import { identity, inbox, useMe } from "../account/identity";
import { Join } from "../account/join";
import { readPosition } from "../board/history";
import { Picture, surface } from "../board/picture";
import { chain, modeTitle } from "../chain/chain";
import { get } from "../chain/http";
import type { Challenge, Inbox, Match, Page, Rules, View } from "../chain/rows";
import { Answers } from "../match/challenge";
import { ended } from "../match/news";
import { awaits, brief, opponentOf, statusOf } from "../match/words";
import { UnsentRuns } from "../run/unsent";
import { LobbyTournaments } from "../tournament/list";
import { useCell } from "../ui/cell";
import { type Loading, useLoad, useTask } from "../ui/load";
import { Empty, Loaded, Problem, Section } from "../ui/parts";
import { link, matchLink } from "../ui/route";
import { Steady } from "../ui/steady";
import { capital, termsText } from "../ui/words";

const maxListed = 12;
const maxWatched = 6;

/** The newest matches, and the plain games that changed last in an order that their moves do not change. */
async function readRunning(): Promise<Match[]> {
  const read = async (path: string) => (await get<Page<Match>>([path], { limit: maxWatched })).rows;
  const [matches, plain] = await Promise.all([read("matches"), read("plain-games")]);
  return [...matches, ...plain.sort((a, b) => matchLink(a).localeCompare(matchLink(b)))];
}

interface Lists {
  mail?: Inbox;
  over: Match[];
  open: Loading<Page<Challenge>>;
  running: Loading<Match[]>;
}

const challengesIn = (mail?: Inbox) => [...(mail?.received.rows ?? []), ...(mail?.sent ?? [])];

export function Lobby() {
  const me = useMe();
  const latest: Lists = {
    mail: useCell(inbox),
    over: useCell(ended),
    open: useLoad(() => get<Page<Challenge>>(["challenges"]), "", { lobby: true }),
    running: useLoad(readRunning, "", {}),
  };
  const loaded = latest.open.data && latest.running.data && (latest.mail || !me);
  const standing = [...challengesIn(latest.mail), ...(latest.open.data?.rows ?? [])].map(({ id }) => id);
  return <Steady value={loaded ? latest : undefined}>{(held) => <Sections {...(held ?? latest)} standing={standing} />}</Steady>;
}

/** The lists may be a moment old, so standing has the IDs of the challenges that can still be answered. */
function Sections({ mail, over, open, running, standing }: Lists & { standing: number[] }) {
  const me = useMe();
  const held = useCell(identity);
  const mine = challengesIn(mail);
  const matches = [...(mail?.matches ?? []), ...over].sort((a, b) => Number(awaits(b, me)) - Number(awaits(a, me)));
  const challengeRow = (challenge: Challenge) => (
    <ChallengeRow key={challenge.id} challenge={challenge} me={me} gone={!standing.includes(challenge.id)} />
  );
  return (
    <div class="lobby stack">
      {me ? (
        <h1 class="unseen">Lobby</h1>
      ) : (
        <section class="card welcome">
          <div>
            <h1>Play. Nobody has to trust the referee.</h1>
            <p class="hint">
              You sign your own moves, every validator recomputes every result, and anyone can check the history.
            </p>
          </div>
          <Join />
        </section>
      )}
      {me && held?.role === "active" && !held.backedUp && (
        <p class="note">
          Only this browser has your key. <a href={link(["account"])}>Back it up</a> to keep your name.
        </p>
      )}
      {mine.length + matches.length > 0 && (
        <Section title="Your games">
          <ul class="list tiled">
            {matches.map((match) => (
              <li key={matchLink(match)}>
                <a href={matchLink(match)}>
                  <b>{opponentOf(match, me)}</b>
                  <span class="hint">
                    {modeTitle(match)} · {termsText(match.terms)}
                  </span>
                </a>
                <span class={awaits(match, me) ? "badge urgent" : "hint"}>{statusOf(match, me)}</span>
              </li>
            ))}
            {mine.map(challengeRow)}
          </ul>
        </Section>
      )}
      <div class="games">
        {chain.games.map((rules) => (
          <GameCard key={rules.name} rules={rules} />
        ))}
      </div>
      <UnsentRuns />
      {chain.protocol >= 2 && <LobbyTournaments />}
      <div class="halves">
        <Section title="Open challenges">
          <Loaded from={open}>
            {({ rows }) => {
              const others = rows
                .filter(({ from }) => from !== me)
                .sort((a, b) => b.id - a.id)
                .slice(0, maxListed);
              if (!others.length)
                return <Empty>Nobody is waiting for an opponent. Choose “Play a friend” to be the first.</Empty>;
              return <ul class="list">{others.map(challengeRow)}</ul>;
            }}
          </Loaded>
        </Section>
        <Section title="Being played">
          <Loaded from={running}>
            {(rows) =>
              rows.length ? (
                <div class="watched">
                  {rows.map((match) => (
                    <Watched key={matchLink(match)} match={match} />
                  ))}
                </div>
              ) : (
                <Empty>No match is running. Anyone can watch once one is.</Empty>
              )
            }
          </Loaded>
        </Section>
      </div>
      <p class="hint colophon">
        Every move is public. <a href={link(["chain"])}>Explore the chain</a>
      </p>
    </div>
  );
}

function Thumbnail({ view }: { view?: View }) {
  return <div class={`thumbnail ${view ? surface(view) : ""}`}>{view && <Picture thumbnail view={view} />}</div>;
}

function GameCard({ rules: { name, title, matches, runs } }: { rules: Rules }) {
  const preview = useLoad(() => get<View>(["previews", name]));
  const [board] = matches;
  return (
    <section class="card game">
      <Thumbnail view={preview.data} />
      <div class="stack">
        <h2>{title || name}</h2>
        <div class="buttons">
          {board && (
            <a class="button primary" href={link(["new", name])}>
              Play a friend
            </a>
          )}
          {board && runs[0] && (
            <a class="button" href={link(["play", name, runs[0].name])}>
              Computer
            </a>
          )}
          {board && (
            <a class="button" href={link(["local", name, board.name])}>
              One screen
            </a>
          )}
          {!board &&
            runs.map((mode, i) => (
              <a
                key={mode.name}
                class={i ? "button" : "button primary"}
                title={capital(mode.summary)}
                href={link(["play", name, mode.name])}
              >
                {runs.length > 1 ? `Play ${mode.name}` : "Play"}
              </a>
            ))}
        </div>
      </div>
    </section>
  );
}

function ChallengeRow({ challenge, me, gone }: { challenge: Challenge; me: string; gone: boolean }) {
  const task = useTask();
  const { id, from, to } = challenge;
  return (
    <li>
      <a href={link(["match", id])}>
        <b>{from === me ? `Waiting for ${to || "anyone"}` : to ? `${from} challenges you` : from}</b>
        <span class="hint">
          {modeTitle(challenge)} · {termsText(challenge.terms)}
        </span>
      </a>
      {/* An opening may be lost already, so it is not accepted unseen. */}
      {me && (from === me || !challenge.terms.opening.length) ? (
        <Answers challenge={challenge} me={me} task={{ ...task, busy: task.busy || gone }} />
      ) : (
        <a class="button" href={link(["match", id])}>
          {me ? "See the opening" : "Join"}
        </a>
      )}
      <Problem error={task.error} />
    </li>
  );
}

function Watched({ match }: { match: Match }) {
  const position = useLoad(() => readPosition(match, match.moves), match.revision);
  return (
    <a href={matchLink(match)}>
      <Thumbnail view={position.data?.view} />
      <span title={`${match.host} – ${match.challenger}`}>
        {brief(match.host)} – {brief(match.challenger)}
      </span>
    </a>
  );
}
