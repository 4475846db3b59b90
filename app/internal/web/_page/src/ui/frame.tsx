import { useLayoutEffect, useState } from "preact/hooks";
import { inbox, useMe } from "../account/identity";
import { readInfo } from "../chain/chain";
import { delay } from "../chain/delay";
import { answering } from "../chain/http";
import { connected } from "../chain/watch";
import { shortClock } from "../match/terms";
import { awaits, brief, opponentOf } from "../match/words";
import { MatchCall, useCall } from "../tournament/call";
import { useCell } from "./cell";
import { link, matchLink, route } from "./route";

const sections = { "": "Play", tournaments: "Tournaments", top: "Leaders", chain: "Explorer" };

export function Header({ section }: { section: string }) {
  const me = useMe();
  const mail = useCell(inbox);
  const due = mail ? mail.received.rows.length + mail.matches.filter((match) => awaits(match, me)).length : 0;
  const title = useCall() ? "Your match has begun" : due ? `(${due}) Arcade` : "Arcade";
  useLayoutEffect(() => {
    document.title = title;
  }, [title]);
  return (
    <header class="top">
      <a class="brand" href={link([])}>
        <img src="page/icon.svg" alt="Arcade" width="28" height="28" />
        <span aria-hidden="true">Arcade</span>
      </a>
      <nav aria-label="Main">
        {Object.entries(sections).map(([name, text]) => (
          <a
            key={name}
            class={name === "chain" ? "extra" : undefined}
            href={link(name ? [name] : [])}
            aria-current={name === section || name === `${section}s` ? "page" : undefined}
          >
            {text}
            {!name && due > 0 && (
              <span class="badge urgent" title="Moves and challenges that wait for you">
                {due}
              </span>
            )}
          </a>
        ))}
      </nav>
      <ThemeButton />
      <a class="button me" href={link(["account"])}>
        {me || "Sign in"}
      </a>
    </header>
  );
}

const systemTheme = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

/** The page follows the system's theme, unless the visitor chose the other. */
export function applyTheme(chosen?: string): void {
  let theme = chosen;
  try {
    if (chosen === systemTheme()) localStorage.removeItem("arcade/theme");
    else if (chosen) localStorage.setItem("arcade/theme", chosen);
    theme ??= localStorage.getItem("arcade/theme") ?? undefined;
  } catch {
    // Without storage the choice lasts for this visit.
  }
  document.documentElement.dataset.theme = theme ?? systemTheme();
}

function ThemeButton() {
  const toggle = () => applyTheme(document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  return (
    <button type="button" class="theme" aria-label="Switch between light and dark" title="Light or dark" onClick={toggle}>
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <circle cx="10" cy="10" r="7" fill="none" stroke="currentColor" stroke-width="1.6" />
        <path d="M10 3a7 7 0 0 1 0 14z" fill="currentColor" />
      </svg>
    </button>
  );
}

/** A match may begin while its player looks at something else. */
export function ClockNotice() {
  const me = useMe();
  const { path } = useCell(route);
  const called = useCall();
  const urgent = useCell(inbox)?.matches.find((match) => {
    const left = match.host === me ? match.clocks?.host_ms : match.clocks?.challenger_ms;
    return (
      awaits(match, me) && !match.clocks?.held && left !== undefined && left <= shortClock && matchLink(match) !== link(path)
    );
  });
  return (
    <div role="status">
      {called && <MatchCall match={called} />}
      {urgent && !called && (
        <a class="toast" href={matchLink(urgent)}>
          Your clock runs against {brief(opponentOf(urgent, me))}
        </a>
      )}
    </div>
  );
}

export function DelayNotice() {
  const reason = useCell(delay);
  return (
    <div role="status">
      {reason !== undefined && (
        <p class="toast slow">The chain has not confirmed this yet. {reason && <small>The node says: {reason}.</small>}</p>
      )}
    </div>
  );
}

export function ConnectionNotice() {
  const online = [useCell(connected), useCell(answering)].every(Boolean);
  const [wasLost, setWasLost] = useState(false);
  useLayoutEffect(() => {
    // What answers now may be another chain, and the device's clock may have been set meanwhile.
    if (online && wasLost) readInfo().catch(() => {});
    setWasLost(!online);
  }, [online]);
  return <div role="status">{!online && <p class="toast offline">Connection lost. Reconnecting…</p>}</div>;
}
