package term

import (
	"slices"

	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/cmd/internal/typed"
	"github.com/arcade/arcade/x/game"
)

var boardKeys = []control{{key: "←↑↓→", label: "or type a cell"}, {key: "enter", label: "play"}}

func playersOf(board *game.Board, first, second string) []playerPanel {
	tiles, open := game.View{Tiles: board.Mode.Tiles()}, board.Outcome == game.Open
	return []playerPanel{
		{tile: tiles.Tile(int(board.Piece(game.First))), name: first, toMove: open && board.Turn() == game.First},
		{tile: tiles.Tile(int(board.Piece(game.Second))), name: second, toMove: open && board.Turn() == game.Second},
	}
}

// localScreen is a board game of two players at one keyboard.
type localScreen struct {
	base
	game  game.Game
	board *game.Board
	view  game.View
}

func (a *app) playLocal(g game.Game, mode *game.BoardMode) {
	a.push(&localScreen{game: g, board: mode.Start()})
}

func (l *localScreen) open() { l.view = l.board.View() }

func (l *localScreen) changed(err error) {
	l.showError(err)
	l.view = l.board.View()
}

func (l *localScreen) scene() scene {
	s := scene{
		title: l.game.Title + " · " + l.board.Mode.Name, corner: "two players", view: &l.view,
		players: playersOf(l.board, "first player", "second player"),
	}
	undo := control{"u", "undo", "undo", func() { l.changed(l.board.Undo()) }}
	if l.board.Outcome == game.Open {
		s.status, s.controls = sentence(l.view.Status)+".", append(slices.Clone(boardKeys), undo)
		s.enter = func(move string) { l.changed(l.board.Play(typed.Move(l.board, move))) }
		return s
	}
	s.banner = []string{"Game over", sentence(l.view.Status) + "."}
	s.controls = []control{undo, {"r", "again", "play again", func() {
		l.pop()
		l.playLocal(l.game, l.board.Mode)
	}}}
	return s
}

func (l *localScreen) back() {
	if l.board.Outcome == game.Open && l.board.Plies > 0 {
		l.confirm("Leave this game unfinished?", l.pop)
		return
	}
	l.pop()
}

func (l *localScreen) close() {
	if l.board.Plies > 0 {
		l.summary.Last = new(record.FromBoard(l.game, l.board))
		l.summary.Local = append(l.summary.Local, *l.summary.Last)
	}
}
