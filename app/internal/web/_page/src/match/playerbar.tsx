import { PieceIcon, pieceOf } from "../board/piece";
import { get } from "../chain/http";
import type { Match, Standings } from "../chain/rows";
import { useLoad } from "../ui/load";
import { Player } from "../ui/parts";
import { Clock } from "./clock";
import type { Reading } from "./match";

export function PlayerBar({ match, readAt, side, place }: Reading & { side: number; place: string }) {
  const name = side === 1 ? match.host : match.challenger;
  const standings = useLoad(() => get<Standings>(["accounts", name, "standings"]), [name, match.ended]);
  const rating = standings.data?.ratings.find((row) => row.game === match.game && row.mode === match.mode);
  const change = match.ratings?.find((row) => row.player === name);
  const open = match.winner === "none" && !match.ended;
  return (
    <div class={`player-bar ${place}${open && match.turn === name ? " to-move" : ""}`}>
      <SideIcon match={match} side={side} />
      <span class="who">
        <Player name={name} bot={rating?.bot} />
        {change ? (
          <RatingChange {...change} />
        ) : (
          rating && (
            <span class="hint">
              {Math.round(rating.rating)}
              {rating.provisional && "?"}
            </span>
          )
        )}
      </span>
      <TotalTime match={match} readAt={readAt} side={side} />
      <PlayerClock match={match} readAt={readAt} side={side} />
    </div>
  );
}

export const SideIcon = ({ match, side }: { match: Match; side: number }) => (
  <PieceIcon tiles={match.view?.tiles ?? []} value={pieceOf(match.view, side)} />
);

const runsFor = (match: Match, side: number) =>
  match.winner === "none" && !match.ended && match.clocks?.running === (side === 1 ? match.host : match.challenger);

/** The time until a player's flag falls. */
export function PlayerClock({ match, readAt, side }: Reading & { side: number }) {
  const { clocks } = match;
  if (!clocks) return null;
  return (
    <Clock
      ms={side === 1 ? clocks.host_ms : clocks.challenger_ms}
      since={runsFor(match, side) ? readAt : undefined}
      held={!!clocks.held}
    />
  );
}

/** Says what the clock counts where that is not simply the player's total, and gives the total beside it. */
function TotalTime({ match, readAt, side }: Reading & { side: number }) {
  const { clocks, terms } = match;
  if (!clocks || !terms || match.ended || clocks.fallen) return null;
  const total = side === 1 ? clocks.host_total_ms : clocks.challenger_total_ms;
  const running = runsFor(match, side);
  if (running && clocks.first_move) return <span class="hint total-time">first move</span>;
  if (!total || !terms.total_ms || !terms.per_move_ms) return null;
  return (
    <span class="hint total-time">
      in all <Clock ms={total} since={running ? readAt : undefined} held={!!clocks.held} />
    </span>
  );
}

export function RatingChange({ before, after }: { before: number; after: number }) {
  const gain = Math.round(after) - Math.round(before);
  return (
    <span class="hint">
      {Math.round(after)} <span class={gain < 0 ? "loss" : "gain"}>{gain < 0 ? `−${-gain}` : `+${gain}`}</span>
    </span>
  );
}
