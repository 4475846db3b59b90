package term

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/arcade/arcade/x/game"
)

// A large cell's size with one of its borders.
const largeWidth, largeHeight = 10, 4

// targets is a lattice of places that can be clicked, numbered row by row from first.
type targets struct {
	x, y, width, height, rows, columns, first int
}

func (t targets) at(x, y int) int {
	if x -= t.x; x < 0 || x >= t.width*t.columns {
		return noCell
	}
	if y -= t.y; y < 0 || y >= t.height*t.rows {
		return noCell
	}
	return t.first + y/t.height*t.columns + x/t.width
}

// isBoard tells a board game from a game in real time.
func isBoard(view *game.View) bool { return view.Moves != nil }

func (l *look) cells(grid game.Grid, tiles []game.Tile) []string {
	painted := make([]string, len(tiles))
	for i, tile := range tiles {
		painted[i] = l.paint(tile)
	}
	lines := make([]string, grid.Rows)
	for r := range lines {
		var line strings.Builder
		for _, cell := range grid.Cells[r*grid.Columns : (r+1)*grid.Columns] {
			line.WriteString(painted[cell])
		}
		lines[r] = line.String()
	}
	return lines
}

// field draws the grid of a game in real time between its walls.
func (l *look) field(view *game.View) []string {
	edge, wall := strings.Repeat("─", 2*view.Grid.Columns), faint.Render("│")
	lines := []string{faint.Render("┌" + edge + "┐")}
	for _, line := range l.cells(view.Grid, view.Tiles) {
		lines = append(lines, wall+line+wall)
	}
	return append(lines, faint.Render("└"+edge+"┘"))
}

// boardPainter draws a board. Brackets mark the cursor, and parentheses the last
// move and the winning line, so nothing depends on colour.
type boardPainter struct {
	*look
	view   *game.View
	cursor int
	wooden bool
}

// board draws with large cells if they fit the room.
func (l *look) board(view *game.View, cursor, width, height int) ([]string, targets) {
	p := boardPainter{l, view, cursor, l.coloured && slices.ContainsFunc(view.Tiles, extreme)}
	t := targets{x: 3, y: 1, width: 2, height: 1, rows: view.Grid.Rows, columns: view.Grid.Columns}
	if t.x+t.columns*largeWidth+1 > width || t.y+t.rows*largeHeight+1 > height {
		return p.small(), t
	}
	t.width, t.height = largeWidth, largeHeight
	return p.large(), t
}

func (p boardPainter) ground() lipgloss.Style {
	if p.wooden {
		return normal.Background(wood).Foreground(woodGrain)
	}
	return faint
}

func (p boardPainter) piece(cell int) (game.Tile, lipgloss.Style) {
	tile := p.view.Tiles[p.view.Grid.Cells[cell]]
	won := slices.Contains(p.view.Line, cell)
	switch {
	case tile.Shape == game.Blank:
		return tile, p.ground()
	case !p.wooden:
		return tile, p.ink(tile).Bold(true)
	case won:
		return tile, bold.Background(woodLine).Foreground(lipgloss.Color(tile.Color))
	}
	return tile, bold.Background(wood).Foreground(lipgloss.Color(tile.Color))
}

// mark returns what stands on both sides of a cell, and how much it matters.
func (p boardPainter) mark(cell int) (left, right string, weight int) {
	style := func(onWood, bare lipgloss.Style) lipgloss.Style {
		if p.wooden {
			return onWood.Bold(true)
		}
		return bare
	}
	var s lipgloss.Style
	switch {
	case cell == p.cursor:
		s = style(p.ground().Foreground(woodPick), accent)
		return s.Render("["), s.Render("]"), 3
	case slices.Contains(p.view.Line, cell):
		s = style(normal.Background(woodLine).Foreground(lipgloss.BrightWhite), bold.Foreground(lipgloss.Green))
		return s.Render("*"), s.Render("*"), 2
	case slices.Contains(p.view.Last, cell):
		s = style(p.ground().Foreground(woodLast), normal)
		return s.Render("("), s.Render(")"), 1
	}
	gap := p.ground().Render(" ")
	return gap, gap, 0
}

// label writes a coordinate, which stands out if the cursor is on it.
func (p boardPainter) label(text string, current bool) string {
	if current && p.cursor != noCell {
		return accent.Render(text)
	}
	return faint.Render(text)
}

func (p boardPainter) letters(width int) string {
	grid, line := p.view.Grid, "   "
	for c := range grid.Columns {
		line += fit(strings.Repeat(" ", width/2)+p.label(string(rune('a'+c)), p.cursor%grid.Columns == c), width)
	}
	return line
}

func (p boardPainter) number(r int) string {
	return p.label(fmt.Sprintf("%2d ", r+1), p.cursor/p.view.Grid.Columns == r)
}

// small gives a cell one column, and shares the gaps between neighbours.
func (p boardPainter) small() []string {
	grid := p.view.Grid
	lines := []string{p.letters(2)}
	for r := range grid.Rows {
		line, owed, owedWeight := p.number(r), "", -1
		for cell := r * grid.Columns; cell < (r+1)*grid.Columns; cell++ {
			left, right, weight := p.mark(cell)
			if owedWeight > weight {
				left = owed
			}
			tile, style := p.piece(cell)
			line += left + style.Render(narrow(tile))
			owed, owedWeight = right, weight
		}
		lines = append(lines, line+owed)
	}
	return lines
}

// narrow returns one column of a tile's glyph.
func narrow(tile game.Tile) string { return fit(fmt.Sprintf("%.1s", strings.TrimSpace(tile.Glyph)), 1) }

// figures of large pieces, in which # stands for the glyph.
var largeShapes = map[game.Shape][largeHeight - 1]string{
	game.Blank:   {"     ", "     ", "     "},
	game.Cross:   {"#   #", "  #  ", "#   #"},
	game.Ring:    {" ### ", "#   #", " ### "},
	game.Disc:    {" ### ", "#####", " ### "},
	game.Square:  {"#####", "#####", "#####"},
	game.Outline: {"#####", "#   #", "#####"},
}

func (p boardPainter) large() []string {
	grid, ground := p.view.Grid, p.ground()
	rule := func(left, middle, right string) string {
		span := strings.Repeat("─", largeWidth-1)
		return "   " + ground.Render(left+strings.Repeat(span+middle, grid.Columns-1)+span+right)
	}
	wall, gap := ground.Render("│"), ground.Render(" ")
	lines := []string{p.letters(largeWidth), rule("┌", "┬", "┐")}
	for r := range grid.Rows {
		for y := range largeHeight - 1 {
			middle, line := y == (largeHeight-1)/2, "   "
			if middle {
				line = p.number(r)
			}
			for cell := r * grid.Columns; cell < (r+1)*grid.Columns; cell++ {
				left, right, weight := p.mark(cell)
				if !middle && (weight == 1 || cell != p.cursor && weight == 0) {
					left, right = gap, gap
				}
				tile, style := p.piece(cell)
				figure := fit(strings.ReplaceAll(largeShapes[tile.Shape][y], "#", narrow(tile)), largeWidth-5)
				line += wall + left + gap + style.Render(figure) + gap + right
			}
			lines = append(lines, line+wall)
		}
		lines = append(lines, rule("├", "┼", "┤"))
	}
	lines[len(lines)-1] = rule("└", "┴", "┘")
	return lines
}
