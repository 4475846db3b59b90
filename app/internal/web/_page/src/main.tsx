import { render } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { AccountPage } from "./account/account";
import { Approve } from "./account/approve";
import { startIdentity } from "./account/identity";
import { SignIn } from "./account/signin";
import { LapseNotice } from "./account/unaccepted";
import { AttemptPage } from "./attempt/page";
import { LocalGame } from "./board/local";
import { loadChain } from "./chain/chain";
import { Explorer } from "./explorer/explorer";
import { Lobby } from "./lobby/lobby";
import { InvitePage } from "./match/invite";
import { MatchNews } from "./match/news";
import { MatchPage, PlainGamePage } from "./match/page";
import { PlayerPage } from "./ranks/player";
import { TopPage } from "./ranks/top";
import { startHandingIn } from "./run/finished";
import { PlayPage } from "./run/play";
import { ReplayPage } from "./run/replay";
import { startCalls } from "./tournament/call";
import { CreatePage } from "./tournament/create";
import { TournamentsPage } from "./tournament/list";
import { TournamentPage } from "./tournament/page";
import { useCell } from "./ui/cell";
import { applyTheme, ClockNotice, ConnectionNotice, DelayNotice, Header } from "./ui/frame";
import { useLoad } from "./ui/load";
import { Loaded, Missing, Problem } from "./ui/parts";
import { type Route, route } from "./ui/route";

const wholeNumber = (text?: string | null) => (/^\d{1,15}$/.test(text ?? "") ? Number(text) : undefined);

function View({ path, query }: Route) {
  const [error] = useErrorBoundary((cause) => console.error(cause));
  if (error) return <Problem error={new Error("this view has failed: reload the page")} />;
  const [section, first, second, third] = path;
  const id = wholeNumber(first);
  const at = wholeNumber(query.get("at"));
  if (!section) return <Lobby />;
  if (section === "account") return <AccountPage />;
  if (section === "top") return <TopPage path={path} query={query} />;
  if (section === "chain") return <Explorer path={path} query={query} />;
  if (section === "match" && id) return <MatchPage id={id} at={at} />;
  if (section === "run" && id) return <ReplayPage id={id} at={at} />;
  if (section === "tournaments") return first === "new" ? <CreatePage /> : <TournamentsPage />;
  if (section === "tournament" && id) return <TournamentPage id={id} view={second} query={query} />;
  if (section === "attempt" && id) return <AttemptPage id={id} watch={query.has("watch")} />;
  if (section === "player" && first) return <PlayerPage name={first} />;
  if (section === "new" && first) return <InvitePage game={first} opponent={query.get("to") ?? ""} />;
  if (section === "play" && first) return <PlayPage game={first} mode={second} />;
  if (section === "local" && first && second) return <LocalGame game={first} mode={second} query={query} />;
  if (section === "game" && first && second && third) return <PlainGamePage game={first} host={second} challenger={third} />;
  if (section === "sign-in" && first) return <SignIn name={first} />;
  if ((section === "approve" || section === "invite") && first)
    return <Approve name={first} publicKey={second ?? ""} invitation={section === "invite"} device={query.get("device") ?? ""} />;
  return <Missing />;
}

function App() {
  const current = useCell(route);
  const started = useLoad(() =>
    loadChain()
      .then(startIdentity)
      .then(startCalls)
      .then(startHandingIn)
      .then(() => true),
  );
  const place = current.path.join("/");
  const main = useRef<HTMLElement>(null);
  // A keyboard or a screen reader starts each view from its beginning, as after a real link.
  useLayoutEffect(() => {
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);
  return (
    <>
      <Header section={current.path[0] ?? ""} />
      <div class="toasts">
        <ClockNotice />
        <MatchNews />
        <LapseNotice />
        <DelayNotice />
        <ConnectionNotice />
      </div>
      <main ref={main} tabIndex={-1}>
        <Loaded from={started}>{() => <View key={place} {...current} />}</Loaded>
      </main>
    </>
  );
}

applyTheme();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => applyTheme());
render(<App />, document.body.appendChild(document.createElement("div")));
