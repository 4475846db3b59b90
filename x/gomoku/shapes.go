package gomoku

import (
	"slices"
	"sync"

	"github.com/arcade/arcade/x/game"
)

// shape is what a stone would make in one direction. Below a four, each shape is
// one stone short of the shape two above it.
type shape uint8

const (
	overline shape = iota // six or more, where that is no win
	nothing
	two
	openTwo
	three
	openThree
	four     // one cell would win
	openFour // two cells would
	five
)

// A pattern is the ten cells within reach of a cell as a number in base 3, in
// which a digit is 0 for empty, 1 for one's own, and 2 for blocked or off the board.
const patterns = 59049

var digitValue = [2*reach + 1]uint16{1, 3, 9, 27, 81, 0, 243, 729, 2187, 6561, 19683}

var (
	looseShapes = sync.OnceValue(func() *[patterns]shape { return classify(false) })
	exactShapes = sync.OnceValue(func() *[patterns]shape { return classify(true) })
)

func classify(exact bool) *[patterns]shape {
	shapes := new([patterns]shape)
	// One more stone makes a higher pattern, so those are known first.
	for pattern := patterns - 1; pattern >= 0; pattern-- {
		l, best, wins := line{own: 1 << reach}, nothing, 0
		for bit, value := range digitValue {
			if bit == reach {
				continue
			}
			switch uint16(pattern) / value % 3 {
			case 0:
				next := shapes[pattern+int(value)]
				best = max(best, next)
				if next == five {
					wins++
				}
			case 1:
				l.own |= 1 << bit
			}
		}
		switch length := l.length(); {
		case length > 5 && exact:
			shapes[pattern] = overline
		case length >= 5:
			shapes[pattern] = five
		case wins >= 2:
			shapes[pattern] = openFour
		case wins == 1:
			shapes[pattern] = four
		case best >= three:
			shapes[pattern] = best - 2
		default:
			shapes[pattern] = nothing
		}
	}
	return shapes
}

const maxCells = 20 * 20

// field is a board that knows, for each side and cell, the pattern in each direction.
type field struct {
	cells    []game.Side
	size     int
	shapes   [3]*[patterns]shape
	patterns [3][maxCells][len(directions)]uint16
}

func newField(v *variant, b *game.Board) *field {
	f := &field{cells: slices.Clone(b.Cells), size: v.size}
	for side := black; side <= white; side++ {
		if v.exact[side] {
			f.shapes[side] = exactShapes()
		} else {
			f.shapes[side] = looseShapes()
		}
	}
	for cell := range f.cells {
		for d := range directions {
			_, back, ahead := f.span(cell, d)
			walls := wallsBehind[back] + wallsAhead[ahead]
			f.patterns[black][cell][d], f.patterns[white][cell][d] = walls, walls
		}
	}
	for cell, side := range b.Cells {
		if side != game.Empty {
			f.place(cell, side)
		}
	}
	return f
}

// The patterns of the board's edge, by the number of cells before it.
var (
	wallsBehind = [reach + 1]uint16{242, 80, 26, 8, 2, 0}
	wallsAhead  = [reach + 1]uint16{59049 - 243, 59049 - 729, 59049 - 2187, 59049 - 6561, 59049 - 19683, 0}
)

// span returns the step between the cells of a direction, and how many within
// reach lie behind and ahead of cell.
func (f *field) span(cell, d int) (step, back, ahead int) {
	up, left := cell/f.size, cell%f.size
	down, right := f.size-1-up, f.size-1-left
	switch d {
	case 0:
		return 1, min(left, reach), min(right, reach)
	case 1:
		return f.size, min(up, reach), min(down, reach)
	case 2:
		return f.size + 1, min(up, left, reach), min(down, right, reach)
	default:
		return f.size - 1, min(up, right, reach), min(down, left, reach)
	}
}

func (f *field) place(cell int, side game.Side) {
	f.cells[cell] = side
	f.spread(cell, side, 1)
}

func (f *field) lift(cell int) {
	f.spread(cell, f.cells[cell], -1)
	f.cells[cell] = game.Empty
}

func (f *field) spread(cell int, side game.Side, sign int) {
	own, other := &f.patterns[side], &f.patterns[side.Other()]
	for d := range directions {
		step, back, ahead := f.span(cell, d)
		for n := -back; n <= ahead; n++ {
			value := uint16(sign) * digitValue[reach-n]
			own[cell+n*step][d] += value
			other[cell+n*step][d] += 2 * value
		}
	}
}

// best returns the highest shape that side would make on cell.
func (f *field) best(cell int, side game.Side) shape {
	p, shapes := &f.patterns[side][cell], f.shapes[side]
	return max(shapes[p[0]], shapes[p[1]], shapes[p[2]], shapes[p[3]])
}

// count returns in how many directions side would make each shape on cell.
func (f *field) count(cell int, side game.Side) (counts [five + 1]uint8) {
	for _, pattern := range f.patterns[side][cell] {
		counts[f.shapes[side][pattern]]++
	}
	return counts
}

// threats counts the winning cells in line with the stone on cell, and returns one of them.
func (f *field) threats(cell int) (winning, count int) {
	side := f.cells[cell]
	winning = nowhere
	for d := range directions {
		step, back, ahead := f.span(cell, d)
		for at := cell - back*step; at <= cell+ahead*step; at += step {
			if f.cells[at] == game.Empty && f.shapes[side][f.patterns[side][at][d]] == five {
				winning = at
				count++
			}
		}
	}
	return winning, count
}
