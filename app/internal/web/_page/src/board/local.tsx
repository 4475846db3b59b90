import { findGame, modeTitle } from "../chain/chain";
import { useLocalRules } from "../rules/module";
import { Confirm } from "../ui/confirm";
import { useKeys } from "../ui/keys";
import { useLoad } from "../ui/load";
import { Loaded, Tabs } from "../ui/parts";
import { amend, go, link } from "../ui/route";
import { capital } from "../ui/words";
import { Board, Stage } from "./board";
import { useBuilder } from "./builder";
import { History, readPosition } from "./history";
import { PieceIcon, pieceOf } from "./piece";
import { Banner, placeText, Side } from "./side";

/** Two people on one screen. The address holds the moves, so a reload or a link loses none. */
export function LocalGame({ game, mode, query }: { game: string; mode: string; query: URLSearchParams }) {
  const moves = (query.get("moves") ?? "").split(" ").filter(Boolean);
  const shown = query.has("at") ? moves.slice(0, Number(query.get("at"))) : moves;
  useLocalRules({ game });
  // Nothing is played or undone in an earlier position, since that would discard the moves after it.
  const present = shown.length === moves.length;
  const position = useLoad(() => readPosition({ game, mode }, shown), shown);
  const show = (line: string[], at = line.length) =>
    amend(link(["local", game, mode], { moves: line.join(" "), at: at < line.length ? at : undefined }));
  const undo = () => present && show(moves.slice(0, -1));
  const fresh = link(["local", game, mode]);
  useKeys(({ key }) => {
    if (key === "u") undo();
    return key === "u";
  });
  const modes = findGame(game)?.matches ?? [];
  const played = position.data?.moves;
  const builder = useBuilder(
    position.data?.view,
    present && played?.length === shown.length ? ({ move }) => show([...played, move]) : undefined,
  );
  return (
    <Loaded from={position}>
      {({ view, winner, turn, movers }) => {
        const mover = pieceOf(view, turn === "first" ? 1 : 2);
        const piece = { none: mover, first: pieceOf(view, 1), second: pieceOf(view, 2), draw: 0 }[winner];
        const banner = present ? (
          <Banner
            status={
              <>
                {piece > 0 && <PieceIcon tiles={view.tiles} value={piece} />}
                {capital(view.status)}
              </>
            }
            note={view.pieces && winner === "none" && `It is the ${turn} player's move.`}
          />
        ) : (
          <Banner tone="earlier" status={placeText(shown.length, moves.length)} note="An earlier position.">
            <button type="button" onClick={() => show(moves)}>
              Back to the game
            </button>
          </Banner>
        );
        const header = (
          <>
            <h1>{modeTitle({ game, mode })}</h1>
            <p class="hint">Two players on this screen</p>
          </>
        );
        return (
          <Stage view={view} kind={present ? "local" : "local earlier"}>
            <Board view={view} piece={mover} builder={builder} />
            <Side header={header} banner={banner} builder={builder}>
              <div class="buttons even">
                {present ? (
                  <button type="button" disabled={!moves.length} onClick={undo}>
                    Undo
                  </button>
                ) : (
                  <Confirm text="Play from here" onConfirm={() => go(link(["local", game, mode], { moves: shown.join(" ") }))} />
                )}
                {present && winner !== "none" ? (
                  <a class="button" href={fresh}>
                    New game
                  </a>
                ) : (
                  <Confirm text="New game" disabled={!moves.length} onConfirm={() => go(fresh)} />
                )}
              </div>
              <History moves={moves} movers={movers} at={shown.length} onSeek={(at) => show(moves, at)} />
              {modes.length > 1 && !moves.length && (
                <Tabs
                  label="Mode"
                  tabs={modes.map(({ name }) => ({ text: name, href: link(["local", game, name]), current: name === mode }))}
                />
              )}
            </Side>
          </Stage>
        );
      }}
    </Loaded>
  );
}
