// What stands beside a board. Its parts keep their places whatever happens in the game, so that no tap lands on the wrong control.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Problem } from "../ui/parts";
import { useArmed } from "../ui/steady";
import { type Builder, MoveButtons } from "./builder";

interface BannerProps {
  status: ComponentChildren;
  tone?: "urgent" | "offer" | "earlier" | "";
  note?: ComponentChildren;
  /** Takes the place of the note. */
  error?: Error;
  /** The buttons that answer the note. */
  children?: ComponentChildren;
}

/** Says how the game stands, in a box of one height. */
export function Banner({ status, tone = "", note, error, children }: BannerProps) {
  return (
    <div class={`banner ${tone}`}>
      <div class="lines">
        <p class="status" role="status">
          {status}
        </p>
        <Problem error={error} />
        <p class="remark" role="status">
          {!error && note}
        </p>
      </div>
      {children}
    </div>
  );
}

export const placeText = (at: number, length: number) => (at ? `Move ${at} of ${length}` : "Before move 1");

interface SideProps {
  header: ComponentChildren;
  banner: ComponentChildren;
  builder: Builder;
  /** Changes when other controls take the place of those among the children. */
  phase?: unknown;
  children: ComponentChildren;
}

export function Side({ header, banner, builder, phase, children }: SideProps) {
  // The buttons for moves come and go with the turn, so they keep the most room that they have needed.
  const moves = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(0);
  useLayoutEffect(() => setRoom(moves.current?.offsetHeight ?? 0));
  const armed = useArmed(`${phase}/${room}`);
  return (
    <aside class={armed ? "card side" : "card side unarmed"}>
      <header>{header}</header>
      <div class="turn">
        {banner}
        <div ref={moves} style={{ minHeight: room }}>
          <MoveButtons builder={builder} />
        </div>
      </div>
      {children}
    </aside>
  );
}
