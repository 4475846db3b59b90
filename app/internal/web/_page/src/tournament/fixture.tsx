// What a match's view shows of its tournament.
import type { Match } from "../chain/rows";
import { useAwake } from "../ui/awake";
import { useLoad } from "../ui/load";
import { useWaitingRoom } from "./call";
import { outlook } from "./entry";
import { readTournament, useTournament } from "./read";
import { rankText, tournamentLink } from "./words";

export function TournamentName({ id }: { id: number }) {
  const { data } = useLoad(() => readTournament(id), id);
  return (
    <a href={tournamentLink(id)}>
      <bdi>{data?.name ?? "Tournament"}</bdi>
    </a>
  );
}

/** Tells a player whose match has ended where they stand, and leads on. */
export function Afterwards({ match, id, me }: { match: Match; id: number; me: string }) {
  const { data: t } = useTournament(id);
  useWaitingRoom(id);
  useAwake(!t?.final);
  const place = t?.standings.find(({ player }) => player === me);
  return (
    <p class="hint afterwards" role="status">
      {t && place && place.playing !== match.id && `You are ${rankText(t, place)}. ${outlook(t, place)}`}
    </p>
  );
}
