package game

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Point is a cell of a board, counted from 0 at the top left.
type Point struct{ Row, Column int }

// String names the cell by its column letter and its row from 1: "a1" is the top
// left. A point that no board holds gets a text that no board accepts.
func (p Point) String() string {
	if p.Row < 0 || p.Column < 0 || p.Row >= MaxBoardSide || p.Column >= MaxBoardSide {
		return fmt.Sprintf("row %d, column %d", p.Row, p.Column)
	}
	return string(rune('a'+p.Column)) + strconv.Itoa(p.Row+1)
}

// Parse reads the name of a cell of this board, in either letter case.
func (b *Board) Parse(name string) (Point, error) {
	last := Point{b.Mode.Rows - 1, b.Mode.Columns - 1}
	if len(name) >= 2 {
		letter := name[0] | 0x20
		row, err := strconv.ParseUint(name[1:], 10, 16)
		if err == nil && letter >= 'a' && letter <= 'z' {
			p := Point{int(row) - 1, int(letter - 'a')}
			if !b.Holds(p) {
				return Point{}, fmt.Errorf("%s is off the board, which runs from a1 to %s", strings.ToLower(name), last)
			}
			return p, nil
		}
	}
	return Point{}, fmt.Errorf("%q is not a cell of the board, which runs from a1 to %s", name, last)
}

// Holds reports whether p is on the board.
func (b *Board) Holds(p Point) bool {
	return p.Row >= 0 && p.Row < b.Mode.Rows && p.Column >= 0 && p.Column < b.Mode.Columns
}

// PointAt returns the point of b.Cells[index].
func (b *Board) PointAt(index int) Point {
	return Point{index / b.Mode.Columns, index % b.Mode.Columns}
}

// At returns what stands on p. Off the board that is Empty.
func (b *Board) At(p Point) Side {
	if !b.Holds(p) {
		return Empty
	}
	return b.Cells[p.Row*b.Mode.Columns+p.Column]
}

// Set puts a piece on p, which must be on the board.
func (b *Board) Set(p Point, piece Side) { b.Cells[p.Row*b.Mode.Columns+p.Column] = piece }

// Full reports whether no cell is empty.
func (b *Board) Full() bool { return !slices.Contains(b.Cells, Empty) }

// Lines returns the unbroken rows of equal pieces through p, across, down and on
// both diagonals, that are at least length long.
func (b *Board) Lines(p Point, length int) [][]Point {
	piece := b.At(p)
	if piece == Empty {
		return nil
	}
	var lines [][]Point
	for _, step := range [...]Point{{0, 1}, {1, 0}, {1, 1}, {1, -1}} {
		along := func(n int) Point { return Point{p.Row + n*step.Row, p.Column + n*step.Column} }
		first, last := 0, 0
		for b.At(along(first-1)) == piece {
			first--
		}
		for b.At(along(last+1)) == piece {
			last++
		}
		if last-first+1 < length {
			continue
		}
		var line []Point
		for n := first; n <= last; n++ {
			line = append(line, along(n))
		}
		lines = append(lines, line)
	}
	return lines
}
