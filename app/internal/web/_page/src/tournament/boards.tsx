import { useRef } from "preact/hooks";
import { SmallAttempt } from "../attempt/watch";
import { Picture, surface } from "../board/picture";
import { get } from "../chain/http";
import type { Match, Tournament } from "../chain/rows";
import { PlayerClock, SideIcon } from "../match/playerbar";
import { useLoad } from "../ui/load";
import { Empty } from "../ui/parts";
import { link } from "../ui/route";
import { Steady } from "../ui/steady";

/**
 * Gives the leaders' games a slot each. A game keeps its slot until it has ended and another needs it,
 * so boards never shift, and a result stays to be seen.
 */
function fillSlots(slots: number[], t: Tournament, most: number): number[] {
  const running = new Set(t.standings.flatMap(({ playing }) => (playing ? [playing] : [])));
  const waiting = [...running].filter((id) => !slots.includes(id));
  const filled = slots.map((id) => (running.has(id) ? id : (waiting.shift() ?? id)));
  return [...filled, ...waiting].slice(0, most);
}

export function LiveBoards({ tournament: t, most }: { tournament: Tournament; most: number }) {
  const slots = useRef<number[]>([]);
  slots.current = fillSlots(slots.current, t, most);
  if (!slots.current.length) return <Empty>{t.contest ? "Attempts" : "Games"} show here while they are played.</Empty>;
  return (
    <Steady value={slots.current}>
      {(ids) => (
        <div class="boards" data-count={ids.length}>
          {ids.map((id, slot) =>
            t.contest ? <SmallAttempt key={slot} id={id} /> : <SmallMatch key={slot} tournament={t.id} id={id} />,
          )}
        </div>
      )}
    </Steady>
  );
}

function SmallMatch({ tournament, id }: { tournament: number; id: number }) {
  const read = async () => ({ match: await get<Match>(["matches", id], { view: true }), readAt: performance.now() });
  const { data } = useLoad(read, id, { tournament }, (event) => event.id === id);
  if (!data?.match.view) return <div class="small-board" />;
  const { match } = data;
  const { view } = data.match;
  const bar = (side: number) => {
    const name = side === 1 ? match.host : match.challenger;
    const points = match.aborted ? "–" : match.winner === "draw" ? "½" : Number(match.winner === name);
    return (
      <span class="bar">
        <SideIcon match={match} side={side} />
        <span class="name">{name}</span>
        {match.ended ? <b>{points}</b> : <PlayerClock {...data} side={side} />}
      </span>
    );
  };
  return (
    <a class={match.ended ? "small-board over" : "small-board"} href={link(["match", match.id])}>
      {bar(2)}
      <div class={`thumbnail ${surface(view)}`}>
        <Picture view={view} />
      </div>
      {bar(1)}
    </a>
  );
}
