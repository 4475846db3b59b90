package typed

import (
	"errors"
	"slices"
	"testing"

	"github.com/arcade/arcade/x/game"
)

func TestTheGameSeesAMoveAsItWasTyped(t *testing.T) {
	mode := game.BoardMode{Rows: 1, Columns: 1, Play: func(_ *game.Board, move string) (string, error) {
		if !slices.Contains([]string{"Bc4", "bc4", "O-O", "pass"}, move) {
			return "", errors.New("it is not legal")
		}
		return move, nil
	}}
	for text, want := range map[string]string{"Bc4": "Bc4", "bc4": "bc4", "O-O": "O-O", "PASS": "pass", "Qh5": "Qh5"} {
		if board := mode.Start(); Move(board, text) != want || board.Plies != 0 {
			t.Errorf("%q is played as %q, want %q", text, Move(board, text), want)
		}
	}
}
