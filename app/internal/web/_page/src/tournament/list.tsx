import { inbox, useMe } from "../account/identity";
import { chain } from "../chain/chain";
import { get, type Query } from "../chain/http";
import type { Page, Tournament } from "../chain/rows";
import { useCell } from "../ui/cell";
import { useLoad, usePages } from "../ui/load";
import { Empty, Loaded, More, Section } from "../ui/parts";
import { link } from "../ui/route";
import { Steady } from "../ui/steady";
import { count } from "../ui/words";
import { Progress, StatusBadge, summaryText, tournamentLink, winnersText } from "./words";

const maxLive = 50;
const maxInLobby = 4;

const readTournaments = (query: Query) => get<Page<Tournament>>(["tournaments"], query);

const useLive = (limit: number) => useLoad(() => readTournaments({ live: true, limit }), "", { lobby: true });

export const needsUpgrade = "This chain has no tournaments until its validators vote for protocol 2.";

function TournamentList({ rows, empty }: { rows: Tournament[]; empty: string }) {
  const entered = useCell(inbox)?.tournaments?.map(({ id }) => id);
  const item = (t: Tournament) => (
    <li key={t.id}>
      <a href={tournamentLink(t.id)}>
        <b>
          <bdi>{t.name}</bdi>
          <StatusBadge tournament={t} />
          {entered?.includes(t.id) && <span class="badge">joined</span>}
        </b>
        <span class="hint">{summaryText(t)}</span>
      </a>
      <span class="state">
        <span>{t.winners.length ? winnersText(t) : <Progress tournament={t} />}</span>
        <span class="hint">
          {count(t.entrants, "player")} · by {t.organiser}
        </span>
      </span>
    </li>
  );
  return (
    <Steady value={rows}>
      {(held) => (held.length ? <ul class="list tournaments">{held.map(item)}</ul> : <Empty>{empty}</Empty>)}
    </Steady>
  );
}

const CreateLink = () => (
  <a class="button primary" href={link(["tournaments", "new"])}>
    Create a tournament
  </a>
);

export function TournamentsPage() {
  const me = useMe();
  const live = useLive(maxLive);
  const entered = useCell(inbox)?.tournaments ?? [];
  const own = (t: Tournament) => Number(t.organiser === me || entered.some(({ id }) => id === t.id));
  return (
    <div class="medium stack">
      <header class="heading">
        <h1>Tournaments</h1>
        {chain.protocol >= 2 && <CreateLink />}
      </header>
      <Section title="Open and under way">
        <Loaded from={live}>
          {({ rows }) => (
            <TournamentList
              rows={[...rows].sort((a, b) => own(b) - own(a))}
              empty={chain.protocol < 2 ? needsUpgrade : "None just now. Create one, and send its link to the players."}
            />
          )}
        </Loaded>
      </Section>
      {live.data && <Past key={live.data.rows.length} />}
    </div>
  );
}

function Past() {
  const pages = usePages((before) => readTournaments({ before }));
  return (
    <Section title="Over">
      <Loaded from={pages}>{(rows) => <TournamentList rows={rows.filter((t) => t.final)} empty="None has ended yet." />}</Loaded>
      <More pages={pages} />
    </Section>
  );
}

export function LobbyTournaments() {
  const live = useLive(maxInLobby);
  return (
    <section class="card">
      <header class="heading">
        <h2>Tournaments</h2>
        <a href={link(["tournaments", "new"])}>Create one</a>
      </header>
      <Loaded from={live}>{({ rows }) => <TournamentList rows={rows} empty="No tournament is open or under way." />}</Loaded>
    </section>
  );
}

/** Those that a player has entered. It shows nothing for a player who has entered none. */
export function PlayerTournaments({ name }: { name: string }) {
  const pages = usePages((before) => readTournaments({ player: name, before, limit: 10 }));
  if (!pages.data?.length) return null;
  return (
    <Section title="Tournaments">
      <TournamentList rows={pages.data} empty="" />
      <More pages={pages} />
    </Section>
  );
}
