package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A column is essential, or is shortened in a narrow table, or has a number from 1. The highest is left out first.
const (
	essential = 0
	shortened = -1
)

const (
	columnGap = 2
	// leastName is what is left of a name that is shortened. Above roomyName, that comes before leaving out a column.
	leastName, roomyName = 8, 20
)

type column[T any] struct {
	heading  string
	dropping int
	cell     func(T) any
}

// filledColumn is a column with its heading as the first of its cells.
type filledColumn struct {
	cells           []string
	dropping, width int
}

// fitted is a table that fits a width if it can. A column with nothing in it is left out.
func fitted[T any](rows []T, width int, columns []column[T]) string {
	var filled []*filledColumn
	for _, c := range columns {
		f := &filledColumn{[]string{c.heading}, c.dropping, ansi.StringWidth(c.heading)}
		for _, r := range rows {
			cell := fmt.Sprint(c.cell(r))
			f.cells, f.width = append(f.cells, cell), max(f.width, ansi.StringWidth(cell))
		}
		if strings.Join(f.cells[1:], "") != "" {
			filled = append(filled, f)
		}
	}
	filled = narrow(filled, width)
	var text strings.Builder
	for i := range len(rows) + 1 {
		line := ""
		for _, f := range filled {
			cell := ansi.Truncate(f.cells[i], f.width, "…")
			line += cell + strings.Repeat(" ", f.width+columnGap-ansi.StringWidth(cell))
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

// narrow returns the columns that fit a width, in their order, and gives the room that is left to the names.
func narrow(columns []*filledColumn, width int) []*filledColumn {
	room, whole, leftOut := width+columnGap, map[*filledColumn]int{}, map[*filledColumn]bool{}
	for _, c := range slices.SortedStableFunc(slices.Values(columns), func(a, b *filledColumn) int { return cmp.Compare(a.dropping, b.dropping) }) {
		if whole[c] = c.width; c.dropping == shortened {
			c.width = min(c.width, roomyName)
		}
		if leftOut[c] = c.dropping > essential && c.width+columnGap > room; !leftOut[c] {
			room -= c.width + columnGap
		}
	}
	for changed := true; changed; {
		changed = false
		for _, c := range columns {
			if step := cmp.Compare(room, 0); c.dropping == shortened && (step > 0 && c.width < whole[c] || step < 0 && c.width > leastName) {
				c.width, room, changed = c.width+step, room-step, true
			}
		}
	}
	return slices.DeleteFunc(columns, func(c *filledColumn) bool { return leftOut[c] })
}
