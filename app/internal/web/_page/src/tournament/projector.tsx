import { useLayoutEffect, useState } from "preact/hooks";
import type { Tournament } from "../chain/rows";
import { useAwake } from "../ui/awake";
import { useCell } from "../ui/cell";
import { pageOf } from "../ui/pager";
import { Empty } from "../ui/parts";
import { absolute } from "../ui/route";
import { QRCode } from "../ui/share";
import { pointed } from "../ui/steady";
import { Title } from "./parts";
import { Spotlight } from "./spotlight";
import { StandingsTable } from "./standings";
import { tournamentLink } from "./words";

const maxBoards = 6;
const rowsOnScreen = 14;
/** The leaders stay, while the rest of a long table turns its pages. */
const leaders = 6;
const pageTime = 6000;

/** A tournament on one screen that nobody has to touch. */
export function Projector({ tournament: t }: { tournament: Tournament }) {
  useAwake(true);
  const pointing = useCell(pointed);
  const [turns, setTurns] = useState(0);
  useLayoutEffect(() => {
    const timer = setInterval(() => setTurns((before) => before + 1), pageTime);
    return () => clearInterval(timer);
  }, []);
  const [rest, size] = [t.standings.slice(leaders), rowsOnScreen - leaders];
  const places = [...t.standings.slice(0, leaders), ...pageOf(rest, turns % Math.max(1, Math.ceil(rest.length / size)), size)];
  const url = absolute(tournamentLink(t.id));
  return (
    <div class="projector">
      <Title tournament={t}>{t.entry_open && t.status !== "open" && <QRCode text={url} />}</Title>
      <section
        class={rest.length > size ? "card turning" : "card"}
        style={{ "--places": Math.min(t.standings.length, rowsOnScreen) }}
      >
        {places.length ? <StandingsTable tournament={t} places={places} me="" /> : <Empty>Nobody has joined yet.</Empty>}
      </section>
      <Spotlight
        tournament={t}
        boards={maxBoards}
        invitation={
          <div class="poster">
            <h2>Scan to join</h2>
            <QRCode text={url} />
            <p>{url}</p>
          </div>
        }
      />
      <nav class={pointing ? "buttons shown" : "buttons"}>
        {document.fullscreenEnabled && (
          <button type="button" onClick={() => document.documentElement.requestFullscreen()}>
            Full screen
          </button>
        )}
        <a class="button" href={tournamentLink(t.id)}>
          Close
        </a>
      </nav>
    </div>
  );
}
