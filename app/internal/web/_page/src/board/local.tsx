import { findGame, modeTitle } from "../chain/chain";
import { useKeys } from "../ui/keys";
import { useLoad } from "../ui/load";
import { Loaded, Tabs } from "../ui/parts";
import { amend, link } from "../ui/route";
import { capital } from "../ui/words";
import { Board, Stage } from "./board";
import { History, readPosition } from "./history";
import { PieceIcon } from "./piece";

/** Two people on one screen. The address holds the moves, so a reload or a link loses none. */
export function LocalGame({ game, mode, query }: { game: string; mode: string; query: URLSearchParams }) {
  const moves = (query.get("moves") ?? "").split(" ").filter(Boolean);
  const shown = query.has("at") ? moves.slice(0, Number(query.get("at"))) : moves;
  const position = useLoad(() => readPosition({ game, mode }, shown), shown);
  const show = (line: string[], at = line.length) =>
    amend(link(["local", game, mode], { moves: line.join(" "), at: at < line.length ? at : undefined }));
  const undo = () => show(shown.slice(0, -1));
  useKeys(({ key }) => {
    if (key === "u") undo();
    return key === "u";
  });
  const modes = findGame(game)?.matches ?? [];
  return (
    <Loaded from={position}>
      {({ view, winner, moves: played }) => {
        const mover = 1 + (played.length % 2);
        const piece = { none: mover, first: 1, second: 2, draw: 0 }[winner];
        const play = (cell: number) => show([...played, view.moves?.[cell] ?? ""]);
        return (
          <Stage view={view}>
            <Board view={view} piece={mover} onChoose={played.length === shown.length ? play : undefined} />
            <aside class="card side">
              <header>
                <h1>{modeTitle({ game, mode })}</h1>
                <p class="hint">Two players on this screen</p>
              </header>
              <p class="status" role="status">
                {piece > 0 && <PieceIcon tiles={view.tiles} value={piece} />}
                {capital(view.status)}
              </p>

              <div class="buttons">
                <button type="button" disabled={!shown.length} onClick={undo}>
                  Undo
                </button>
                <a class="button" href={link(["local", game, mode])}>
                  New game
                </a>
              </div>
              <History moves={moves} at={shown.length} onSeek={(at) => show(moves, at)} />
              {modes.length > 1 && (
                <Tabs
                  label="Mode"
                  tabs={modes.map(({ name }) => ({ text: name, href: link(["local", game, name]), current: name === mode }))}
                />
              )}
            </aside>
          </Stage>
        );
      }}
    </Loaded>
  );
}
