import { PieceIcon } from "../board/piece";
import { get } from "../chain/http";
import type { Standings } from "../chain/rows";
import { useLoad } from "../ui/load";
import { Player } from "../ui/parts";
import { Clock } from "./clock";
import type { Reading } from "./match";

export function PlayerBar({ match, readAt, side, place }: Reading & { side: number; place: string }) {
  const name = side === 1 ? match.host : match.challenger;
  const standings = useLoad(() => get<Standings>(["accounts", name, "standings"]), [name, match.ended]);
  const rating = standings.data?.ratings.find((row) => row.game === match.game && row.mode === match.mode);
  const change = match.ratings?.find((row) => row.player === name);
  const { clocks } = match;
  const open = match.winner === "none";
  return (
    <div class={`player-bar ${place}${open && match.turn === name ? " to-move" : ""}`}>
      <PieceIcon tiles={match.view?.tiles ?? []} value={side} />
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
      {clocks && (
        <Clock
          ms={side === 1 ? clocks.host_ms : clocks.challenger_ms}
          since={open && clocks.running === name ? readAt : undefined}
          held={!!clocks.held}
        />
      )}
    </div>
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
