package term

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/arcade/arcade/cmd/internal/draw"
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

// boardPainter draws a board. Brackets mark the cursor, angles the cells of a move that is
// begun, a plus where it may go on, and parentheses the last move, so nothing depends on colour.
type boardPainter struct {
	*look
	view   *game.View
	cursor int
	offer  offer
	wooden bool
}

// board draws with large cells if they fit the room.
func (l *look) board(view *game.View, cursor int, o offer, width, height int) ([]string, targets) {
	p := boardPainter{l, view, cursor, o, l.coloured && (view.Chequered || slices.ContainsFunc(view.Tiles, extreme))}
	t := targets{x: 3, y: 1, width: 2, height: 1, rows: view.Grid.Rows, columns: view.Grid.Columns}
	symbols := draw.Widest(*view, draw.BoardSymbol)
	switch {
	case view.Grid.Columns < 1:
		return nil, targets{}
	case t.x+t.columns*largeWidth+1 <= width && t.y+t.rows*largeHeight+1 <= height:
		t.width, t.height = largeWidth, largeHeight
		return p.large(), t
	case symbols > 1 || view.Chequered && t.x+t.columns*3 <= width:
		t.width = symbols + 2
		return p.spaced(symbols), t
	}
	return p.small(), t
}

// light reports whether a cell is one of the light ones of a chequered board.
func (p boardPainter) light(cell int) bool {
	return p.view.Chequered && cell != noCell && (cell/p.view.Grid.Columns+cell%p.view.Grid.Columns)%2 == 0
}

// ground returns the style of a cell, or with noCell of the lines between them.
func (p boardPainter) ground(cell int) lipgloss.Style {
	switch {
	case !p.wooden:
		return faint
	case p.light(cell):
		return normal.Background(woodLight).Foreground(woodGrain)
	}
	return normal.Background(wood).Foreground(woodGrain)
}

// pick returns the style of what shows the player's choices on a cell.
func (p boardPainter) pick(cell int) lipgloss.Style {
	if p.wooden {
		return p.ground(cell).Foreground(woodPick).Bold(true)
	}
	return accent
}

func (p boardPainter) piece(cell int) (game.Tile, lipgloss.Style) {
	tile := p.view.Tile(p.view.Grid.At(cell))
	switch blank := tile.Shape == game.Blank && tile.Text == ""; {
	case blank && slices.Contains(p.offer.cells, cell):
		return game.Tile{Glyph: "+", Text: "+", Shape: game.Blank}, p.pick(cell)
	case blank && p.light(cell):
		return game.Tile{Shape: game.Blank}, p.ground(cell)
	case tile.Shape == game.Blank:
		return tile, p.ground(cell)
	case !p.wooden:
		return tile, p.ink(tile).Bold(true)
	case slices.Contains(p.view.Line, cell):
		return tile, bold.Background(woodLine).Foreground(lipgloss.Color(tile.Color))
	}
	return tile, p.ground(cell).Bold(true).Foreground(lipgloss.Color(tile.Color))
}

// How much the marks beside a cell matter, where two cells share a gap.
const (
	unmarked = iota
	lastMark
	hintMark
	lineMark
	chosenMark
	cursorMark
)

// mark returns what stands on both sides of a cell, and how much it matters.
func (p boardPainter) mark(cell int) (left, right string, weight int) {
	style := func(onWood, bare lipgloss.Style) lipgloss.Style {
		if p.wooden {
			return onWood.Bold(true)
		}
		return bare
	}
	pick, gap, chosen := p.pick(cell), p.ground(cell).Render(" "), slices.Contains(p.offer.chosen, cell)
	switch {
	case cell == p.cursor && chosen:
		return pick.Render("{"), pick.Render("}"), cursorMark
	case cell == p.cursor:
		return pick.Render("["), pick.Render("]"), cursorMark
	case chosen:
		return pick.Render("<"), pick.Render(">"), chosenMark
	case slices.Contains(p.view.Line, cell):
		s := style(normal.Background(woodLine).Foreground(lipgloss.BrightWhite), bold.Foreground(lipgloss.Green))
		return s.Render("*"), s.Render("*"), lineMark
	case p.view.Grid.At(cell) != 0 && slices.Contains(p.offer.cells, cell):
		return pick.Render("+"), gap, hintMark
	case slices.Contains(p.view.Last, cell):
		s := style(p.ground(cell).Foreground(woodLast), normal)
		return s.Render("("), s.Render(")"), lastMark
	}
	return gap, gap, unmarked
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
			// A hint has no right half, so it must not hide its neighbour's left.
			if owedWeight > weight && owedWeight != hintMark {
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

// spaced gives each cell gaps of its own, so that it can have its own colour.
func (p boardPainter) spaced(symbols int) []string {
	grid := p.view.Grid
	lines := []string{p.letters(symbols + 2)}
	for r := range grid.Rows {
		line := p.number(r)
		for cell := r * grid.Columns; cell < (r+1)*grid.Columns; cell++ {
			left, right, _ := p.mark(cell)
			tile, style := p.piece(cell)
			line += left + style.Render(centre(clean(draw.BoardSymbol(tile)), symbols)) + right
		}
		lines = append(lines, line)
	}
	return lines
}

// narrow returns one column of a tile.
func narrow(tile game.Tile) string { return fit(fmt.Sprintf("%.1s", clean(draw.BoardSymbol(tile))), 1) }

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
	grid, ground := p.view.Grid, p.ground(noCell)
	rule := func(left, middle, right string) string {
		span := strings.Repeat("─", largeWidth-1)
		return "   " + ground.Render(left+strings.Repeat(span+middle, grid.Columns-1)+span+right)
	}
	wall := ground.Render("│")
	lines := []string{p.letters(largeWidth), rule("┌", "┬", "┐")}
	for r := range grid.Rows {
		for y := range largeHeight - 1 {
			middle, line := y == (largeHeight-1)/2, "   "
			if middle {
				line = p.number(r)
			}
			for cell := r * grid.Columns; cell < (r+1)*grid.Columns; cell++ {
				left, right, weight := p.mark(cell)
				gap := p.ground(cell).Render(" ")
				if !middle && weight < lineMark {
					left, right = gap, gap
				}
				tile, style := p.piece(cell)
				figure := strings.ReplaceAll(largeShapes[tile.Shape][y], "#", narrow(tile))
				if tile.Text != "" && middle {
					figure = clean(tile.Text)
				} else if tile.Glyph == "" {
					figure = ""
				}
				line += wall + left + style.Render(centre(figure, largeWidth-3)) + right
			}
			lines = append(lines, line+wall)
		}
		lines = append(lines, rule("├", "┼", "┤"))
	}
	lines[len(lines)-1] = rule("└", "┴", "┘")
	return lines
}
