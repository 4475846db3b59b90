package tictactoe

import (
	"sync"

	"github.com/arcade/arcade/x/game"
)

// turnWork bounds a move and the computer's reply, in nanoseconds.
const turnWork = 5_000

// cells is a set with bit i for cell i.
type cells uint16

const (
	everywhere cells = 0b111_111_111
	corners    cells = 0b101_000_101
	centre     cells = 0b000_010_000
)

var lines = [...]cells{0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124}

func sides(b *game.Board) (mine, theirs cells) {
	for i, side := range b.Cells {
		if side == b.Turn() {
			mine |= 1 << i
		} else if side != game.Empty {
			theirs |= 1 << i
		}
	}
	return mine, theirs
}

// completing returns the cells, taken or not, that would give own a line.
func completing(own cells) (found cells) {
	for _, line := range lines {
		if missing := line &^ own; missing&(missing-1) == 0 {
			found |= missing
		}
	}
	return found
}

// pick draws one free cell from the first of the sets that has any.
func pick(b *game.Board, chance *game.Rand, sets ...cells) string {
	choices := make([]int, 0, size*size)
	for _, set := range sets {
		for i, side := range b.Cells {
			if side == game.Empty && set>>i&1 != 0 {
				choices = append(choices, i)
			}
		}
		if len(choices) > 0 {
			return b.PointAt(choices[chance.Below(len(choices))]).String()
		}
	}
	return ""
}

func classic(b *game.Board, chance *game.Rand) string {
	mine, theirs := sides(b)
	return pick(b, chance, completing(mine), completing(theirs), corners, centre, everywhere)
}

func perfect(b *game.Board, chance *game.Rand) string {
	mine, theirs := sides(b)
	return pick(b, chance, completing(mine), solution()[[2]cells{mine, theirs}].best)
}

// verdict is what the side to move gets with best play (1, 0 or -1), and by which cells.
type verdict struct {
	value int8
	best  cells
}

// solution holds every open position, by the cells of the side to move and of the other.
var solution = sync.OnceValue(func() map[[2]cells]verdict {
	solved := map[[2]cells]verdict{}
	var solve func(mine, theirs cells) int8
	solve = func(mine, theirs cells) int8 {
		if mine|theirs == everywhere {
			return 0
		}
		if known, ok := solved[[2]cells{mine, theirs}]; ok {
			return known.value
		}
		v := verdict{value: -1}
		for cell := cells(1); cell < everywhere; cell <<= 1 {
			if (mine|theirs)&cell != 0 {
				continue
			}
			value := int8(1)
			if completing(mine)&cell == 0 {
				value = -solve(theirs, mine|cell)
			}
			if value > v.value {
				v = verdict{value, cell}
			} else if value == v.value {
				v.best |= cell
			}
		}
		solved[[2]cells{mine, theirs}] = v
		return v.value
	}
	solve(0, 0)
	return solved
})
