package draw

import (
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

func narrow(columns []*filledColumn, width int) []*filledColumn {
	for {
		needed := -columnGap
		var widest, leastNeeded filledColumn
		name, spare := &widest, &leastNeeded
		for _, c := range columns {
			needed += c.width + columnGap
			if c.dropping == shortened && c.width > name.width {
				name = c
			}
			if c.dropping > spare.dropping {
				spare = c
			}
		}
		switch {
		case needed <= width:
			return columns
		case name.width > roomyName || spare.dropping == essential && name.width > leastName:
			name.width--
		case spare.dropping > essential:
			columns = slices.DeleteFunc(columns, func(c *filledColumn) bool { return c == spare })
		default:
			return columns
		}
	}
}
