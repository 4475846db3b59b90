package frozen

import (
	"errors"

	"github.com/arcade/arcade/x/game"
)

// Heaps is a game for the histories alone, and as frozen as they are. It has what
// no built-in game has: moves that declare work, an end by score, and a bug.
//
// The players take four cells in turn, and each cell is worth its place in the row.
func Heaps() game.Game {
	return game.Game{Name: "heaps", Title: "Heaps", Help: "Take the most.", Rules: 1, Boards: []game.BoardMode{{
		Name: "four", Summary: "four heaps", Rows: 1, Columns: 4, Play: takeHeap, Work: 200_000,
	}}}
}

func takeHeap(b *game.Board, move string) (string, error) {
	if move == "bug" {
		panic("the bug in heaps")
	}
	cell, err := b.Parse(move)
	if err != nil {
		return "", err
	}
	if b.At(cell) != game.Empty {
		return "", errors.New("it is taken")
	}
	b.Cells[cell.Column] = b.Turn()
	var worth [3]uint32
	for place, side := range b.Cells {
		worth[side] += uint32(place + 1)
	}
	if worth[game.Empty] == 0 {
		b.EndWithScore(worth[game.First], worth[game.Second], "stones")
	}
	return cell.String(), nil
}
