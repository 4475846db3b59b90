import { findGame, modeTitle } from "../chain/chain";
import { useLocalRules } from "../rules/module";
import { useKeys } from "../ui/keys";
import { useLoad } from "../ui/load";
import { Loaded, Tabs } from "../ui/parts";
import { amend, link } from "../ui/route";
import { capital } from "../ui/words";
import { Board, Stage } from "./board";
import { MoveButtons, useBuilder } from "./builder";
import { History, readPosition } from "./history";
import { PieceIcon, pieceOf } from "./piece";

/** Two people on one screen. The address holds the moves, so a reload or a link loses none. */
export function LocalGame({ game, mode, query }: { game: string; mode: string; query: URLSearchParams }) {
  const moves = (query.get("moves") ?? "").split(" ").filter(Boolean);
  const shown = query.has("at") ? moves.slice(0, Number(query.get("at"))) : moves;
  useLocalRules({ game });
  const position = useLoad(() => readPosition({ game, mode }, shown), shown);
  const show = (line: string[], at = line.length) =>
    amend(link(["local", game, mode], { moves: line.join(" "), at: at < line.length ? at : undefined }));
  const undo = () => show(shown.slice(0, -1));
  useKeys(({ key }) => {
    if (key === "u") undo();
    return key === "u";
  });
  const modes = findGame(game)?.matches ?? [];
  const played = position.data?.moves;
  const builder = useBuilder(
    position.data?.view,
    played?.length === shown.length ? ({ move }) => show([...played, move]) : undefined,
  );
  return (
    <Loaded from={position}>
      {({ view, winner, turn, movers }) => {
        const mover = pieceOf(view, turn === "first" ? 1 : 2);
        const piece = { none: mover, first: pieceOf(view, 1), second: pieceOf(view, 2), draw: 0 }[winner];
        return (
          <Stage view={view}>
            <Board view={view} piece={mover} builder={builder} />
            <aside class="card side">
              <header>
                <h1>{modeTitle({ game, mode })}</h1>
                <p class="hint">Two players on this screen</p>
              </header>
              <p class="status" role="status">
                {piece > 0 && <PieceIcon tiles={view.tiles} value={piece} />}
                {capital(view.status)}
              </p>
              {view.pieces && winner === "none" && <p class="hint">It is the {turn} player's move.</p>}
              <MoveButtons builder={builder} />
              <div class="buttons">
                <button type="button" disabled={!shown.length} onClick={undo}>
                  Undo
                </button>
                <a class="button" href={link(["local", game, mode])}>
                  New game
                </a>
              </div>
              <History moves={moves} movers={movers} at={shown.length} onSeek={(at) => show(moves, at)} />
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
