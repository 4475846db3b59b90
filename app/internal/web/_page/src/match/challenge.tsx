import { useLayoutEffect } from "preact/hooks";
import { act, useMe } from "../account/identity";
import { Join } from "../account/join";
import { Board } from "../board/board";
import { readPosition } from "../board/history";
import { PieceIcon, pieceOf } from "../board/piece";
import { findGame, modeTitle } from "../chain/chain";
import type { Challenge } from "../chain/rows";
import { type Task, useLoad, useTask } from "../ui/load";
import { Facts, Loaded, Player, Problem, Waiting } from "../ui/parts";
import { absolute, go, link } from "../ui/route";
import { SharedLink } from "../ui/share";
import { termsText, when } from "../ui/words";
import { accept } from "./arrange";

/** The buttons with which a player can answer a challenge. */
export function Answers({ challenge, me, task, onGone }: { challenge: Challenge; me: string; task: Task; onGone?: () => void }) {
  const { id, from, to } = challenge;
  const end = (kind: "withdraw" | "decline") => () => task.run(() => act({ case: kind, value: { id: BigInt(id) } }).then(onGone));
  return (
    <div class="buttons">
      {me !== from && (!to || to === me) && (
        <button type="button" class="primary" disabled={task.busy} onClick={() => task.run(() => accept(id))}>
          Accept
        </button>
      )}
      {me === to && (
        <button type="button" disabled={task.busy} onClick={end("decline")}>
          Decline
        </button>
      )}
      {me === from && (
        <button type="button" disabled={task.busy} onClick={end("withdraw")}>
          Withdraw
        </button>
      )}
    </div>
  );
}

/** The board on which the match would begin, and who would have which pieces. */
function Opening({ challenge }: { challenge: Challenge }) {
  const position = useLoad(() => readPosition(challenge, challenge.terms.opening), challenge.id);
  // Accept lies below the board, so the match would begin with its own board half off the screen.
  useLayoutEffect(() => () => scrollTo(0, 0), []);
  const receiver = challenge.to || "whoever accepts";
  const players = { sender: [challenge.from, receiver], receiver: [receiver, challenge.from], random: [] }[challenge.starter];
  return (
    <Loaded from={position}>
      {({ view }) => (
        <figure class="opening" style={{ "--columns": view.grid.columns, "--rows": view.grid.rows }}>
          <Board view={view} />
          <figcaption>
            <span>The match begins here, with {view.status}.</span>
            {players.map((name, i) => (
              <span key={name}>
                <PieceIcon tiles={view.tiles} value={pieceOf(view, i + 1)} /> {name}
              </span>
            ))}
          </figcaption>
        </figure>
      )}
    </Loaded>
  );
}

export function ChallengeCard({ challenge }: { challenge: Challenge }) {
  const { id, from, to, terms } = challenge;
  const me = useMe();
  const task = useTask();
  const starter = { sender: from, receiver: to || "whoever accepts", random: "decided by chance" }[challenge.starter];
  return (
    <section class="card narrow stack">
      <h1>
        {me === from ? (
          to ? (
            `You challenge ${to}`
          ) : (
            "Send this link to a friend"
          )
        ) : (
          <>
            <Player name={from} /> challenges {to && to !== me ? to : "you"}
          </>
        )}
      </h1>
      {me === from && <SharedLink label="Challenge link" url={absolute(link(["match", id]))} />}
      {terms.opening.length > 0 && <Opening challenge={challenge} />}
      <Facts
        facts={[
          ["Game", modeTitle(challenge)],
          ["Terms", termsText(terms)],
          ...(terms.opening.length ? [["Opening", terms.opening.join(" ")] as [string, string]] : []),
          ["First move", starter],
          ["Expires", when(challenge.expires)],
        ]}
      />
      {(me === from || (to && to !== me)) && <Waiting>Waiting for {to || "an opponent"}. The board will appear here.</Waiting>}
      {me && <Answers challenge={challenge} me={me} task={task} onGone={() => go(link([]))} />}
      {!me && !to && <Join verb="Accept" then={() => task.run(() => accept(id))} />}
      {!me && to && (
        <details>
          <summary>Are you {to}?</summary>
          <Join />
        </details>
      )}
      <Problem error={task.error} />
      {me !== from && <p class="hint">{findGame(challenge.game)?.help}</p>}
    </section>
  );
}
