// Package tictactoe is the game of the EOS sample contract: three in a row on
// nine cells.
package tictactoe

import (
	"fmt"

	"github.com/arcade/arcade/x/game"
)

const size = 3

// Game returns the rules, for a chain's list of games.
func Game() game.Game {
	mode := board()
	return game.Game{
		Name:    "tictactoe",
		Aliases: []string{"tic.tac.toe", "tic_tac_toe", "tic-tac-toe"},
		Title:   "Tic-tac-toe",
		Help: "X and O take turns to fill a cell, X first. Three in a row, across, down or " +
			"diagonally, wins, and a full board without one is a draw. A cell is a1 to c3, or 1 to 9.",
		Rules:  1,
		Boards: []game.BoardMode{mode},
		Runs: []game.RunMode{
			mode.Versus(game.Opponent{Name: "classic", Summary: "against a computer that can be beaten", Move: classic, Work: turnWork}),
			mode.Versus(game.Opponent{Name: "perfect", Summary: "against a computer that never loses", Move: perfect, Work: turnWork}),
		},
	}
}

func board() game.BoardMode {
	return game.BoardMode{
		Name:    "classic",
		Summary: "three in a row on a 3×3 board",
		Rows:    size,
		Columns: size,
		Play:    play,
		Bot:     perfect,
		Pieces: []game.Tile{
			{Name: "X", Glyph: "X", Shape: game.Cross, Color: "#e0563f"},
			{Name: "O", Glyph: "O", Shape: game.Ring, Color: "#2f8fd8"},
		},
	}
}

func play(b *game.Board, move string) (string, error) {
	if len(move) == 1 && move[0] >= '1' && move[0] <= '9' {
		move = b.PointAt(int(move[0] - '1')).String()
	}
	cell, err := b.Parse(move)
	if err != nil {
		return "", err
	}
	if b.At(cell) != game.Empty {
		return "", fmt.Errorf("%s is taken", cell)
	}
	b.Set(cell, b.Turn())
	if lines := b.Lines(cell, size); lines != nil {
		b.Win(b.Turn(), "three in a row", lines[0])
	} else if b.Full() {
		b.Tie("a full board")
	}
	return cell.String(), nil
}
