import type { ComponentChildren } from "preact";
import { inRealTime } from "../attempt/follow";
import { findGame } from "../chain/chain";
import type { PairingTerms, ScoreTerms, Tournament } from "../chain/rows";
import { Facts, Player } from "../ui/parts";
import { absolute } from "../ui/route";
import { Copyable } from "../ui/share";
import { count, dateText, lengthText, number, termsText } from "../ui/words";
import { tournamentLink } from "./words";

type Fact = [string, ComponentChildren];

const tieBreaks: Record<Tournament["format"], string> = {
  roundrobin: "Sonneborn-Berger, then wins",
  swiss: "Buchholz, Sonneborn-Berger, then wins",
  gauntlet: "wins",
  score: "whoever got there first",
};

function pairingFacts(t: Tournament, p: PairingTerms): Fact[] {
  const meetings = t.format === "gauntlet" ? `${t.players[0]} meets everyone` : "everyone meets";
  return [
    ["Rounds", t.format === "swiss" ? p.rounds : `${meetings} ${["once", "twice"][p.rounds - 1] ?? `${p.rounds} times`}`],
    ["Pairing", count(p.games, "game") + (p.games > 1 ? ", moving first in turn" : "")],
    ["Matches", termsText(p.terms)],
    ["First move", `within ${lengthText(p.first_move_ms)}, or the game is forfeited. Two forfeits in a row withdraw a player.`],
    ["Openings", p.openings.length > 0 && <Openings book={p.openings} />],
    ["At once", p.concurrency > 0 && `up to ${count(p.concurrency, "game")}`],
    ["Flags", p.claims && "must be claimed by the winner"],
  ];
}

export const contestFacts = (t: Tournament, c: ScoreTerms): Fact[] => [
  ["Attempts", c.attempts === 1 ? "one" : `${c.attempts}, and the best ${c.count > 1 ? `${c.count} are added up` : "counts"}`],
  [inRealTime(t) ? "Longest run" : "Time", lengthText(c.length_ms)],
  ["Pauses", inRealTime(t) && (c.pauses_ms ? `${lengthText(c.pauses_ms)} in each attempt` : "none")],
  [
    "Chance",
    c.fresh_chance ? "drawn by the chain as you play" : "known from an attempt's start: this game is paced in time alone",
  ],
  ["Last start", dateText(c.ends_at)],
];

export function About({ tournament: t }: { tournament: Tournament }) {
  const who = t.players.length ? t.players.join(", ") : `${t.only ?? "anyone"}, up to ${number(t.capacity)}`;
  const facts: Fact[] = [
    ["Organiser", <Player name={t.organiser} />],
    ["Open to", t.players.length && t.only ? `${who}, as ${t.only}` : who],
    [t.started_at ? "Started" : "Starts", dateText(t.started_at ?? t.starts_at)],
    ...(t.pairings ? pairingFacts(t, t.pairings) : []),
    ...(t.contest ? contestFacts(t, t.contest) : []),
    ["Ties", tieBreaks[t.format]],
  ];
  return (
    <section class="card stack about">
      <h2>Terms</h2>
      <Facts facts={facts} />
      <details class="hint">
        <summary>How to play</summary>
        {findGame(t.game)?.help}
      </details>
      {t.status !== "open" && <Copyable label="Link to this tournament" text={absolute(tournamentLink(t.id))} />}
    </section>
  );
}

const Openings = ({ book }: { book: string[] }) => (
  <details>
    <summary>{count(book.length, "opening")}</summary>
    <ol class="book">
      {book.map((opening, i) => (
        <li key={i}>{opening}</li>
      ))}
    </ol>
  </details>
);
