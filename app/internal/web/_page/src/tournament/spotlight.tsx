import type { ComponentChildren } from "preact";
import type { Tournament } from "../chain/rows";
import { useDelayed } from "../ui/steady";
import { LiveBoards } from "./boards";
import { Podium } from "./parts";

/** Long enough for a watcher, who is a leg or two behind, to see how play ended. */
const linger = 5000;

/** Shows what matters most just now: the invitation, the boards, or who is ahead. */
export function Spotlight({
  tournament: t,
  boards,
  invitation,
}: {
  tournament: Tournament;
  boards: number;
  invitation: ComponentChildren;
}) {
  // A contest may last for days, with nobody playing for most of them.
  const playing = t.contest ? t.running > 0 : t.status !== "open" && !t.final;
  const wasPlaying = useDelayed(playing, linger);
  function content() {
    if (playing || wasPlaying) return <LiveBoards tournament={t} most={boards} />;
    return t.entry_open && !t.results ? invitation : <Podium tournament={t} />;
  }
  return <section class="card spotlight">{content()}</section>;
}
