import { useMe } from "../account/identity";
import { Briefing } from "../attempt/briefing";
import { isRefusal } from "../chain/http";
import type { Tournament } from "../chain/rows";
import { Code } from "../gen/arcade/v1/code_pb";
import { Misplaced } from "../ui/misplaced";
import { Loaded, Tabs } from "../ui/parts";
import { link } from "../ui/route";
import { About } from "./about";
import { useWaitingRoom } from "./call";
import { Crosstable } from "./crosstable";
import { Downloads } from "./downloads";
import { Entry } from "./entry";
import { Interventions, Powers } from "./organiser";
import { Invitation, Title } from "./parts";
import { Projector } from "./projector";
import { useTournament } from "./read";
import { Results } from "./results";
import { Spotlight } from "./spotlight";
import { Standings } from "./standings";
import { tournamentLink } from "./words";

/** Each attempt that is watched takes a place in the node's stepper, so fewer of those are shown. */
const [matchesInStrip, attemptsInStrip] = [8, 4];

export function TournamentPage({ id, view, query }: { id: number; view?: string; query: URLSearchParams }) {
  const found = useTournament(id, query.get("tab") === "crosstable");
  if (isRefusal(found.error, Code.NO_TOURNAMENT)) return <Misplaced id={id}>There is no such tournament.</Misplaced>;
  function show(t: Tournament) {
    if (view === "projector") return <Projector tournament={t} />;
    return view === "play" && t.contest ? (
      <Briefing tournament={t} contest={t.contest} />
    ) : (
      <Overview tournament={t} query={query} />
    );
  }
  return <Loaded from={found}>{show}</Loaded>;
}

function Overview({ tournament: t, query }: { tournament: Tournament; query: URLSearchParams }) {
  const me = useMe();
  useWaitingRoom(t.id);
  const views: Record<string, string> = t.contest
    ? { "": "Standings", results: "Attempts" }
    : { "": "Standings", crosstable: "Crosstable", results: "Rounds" };
  const tab = Object.keys(views).find((name) => name === query.get("tab")) ?? "";
  const tabs = Object.entries(views).map(([name, text]) => ({
    text,
    href: tournamentLink(t.id, { tab: name }),
    current: name === tab,
  }));
  return (
    <div class="tournament">
      <Title tournament={t}>
        <a class="button extra" href={link(["tournament", t.id, "projector"])}>
          Projector
        </a>
      </Title>
      <div class="column">
        <Spotlight
          tournament={t}
          boards={t.contest ? attemptsInStrip : matchesInStrip}
          invitation={<Invitation tournament={t} />}
        />
        <section class="card tables">
          <Tabs label="View" tabs={tabs} />
          {tab === "" && <Standings tournament={t} me={me} />}
          {tab === "crosstable" && <Crosstable tournament={t} me={me} />}
          {tab === "results" && <Results tournament={t} me={me} query={query} />}
        </section>
      </div>
      <div class="column">
        <Entry tournament={t} me={me} />
        {me === t.organiser && <Powers tournament={t} />}
        <Interventions tournament={t} />
        <About tournament={t} />
        <Downloads tournament={t} />
      </div>
    </div>
  );
}
