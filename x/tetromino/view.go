package tetromino

import (
	"slices"
	"strconv"

	"github.com/arcade/arcade/x/game"
)

// The empty cell is followed by the pieces in the order of their kinds, and the ghost.
var tiles = []game.Tile{
	{Name: "empty", Glyph: " .", Shape: game.Blank},
	{Name: "I", Glyph: "██", Shape: game.Square, Color: "#e8705a"},
	{Name: "J", Glyph: "▓▓", Shape: game.Square, Color: "#d9b23c"},
	{Name: "L", Glyph: "▒▒", Shape: game.Square, Color: "#3fb8a6"},
	{Name: "O", Glyph: "[]", Shape: game.Square, Color: "#9a7be0"},
	{Name: "S", Glyph: "▞▞", Shape: game.Square, Color: "#e072b4"},
	{Name: "T", Glyph: "##", Shape: game.Square, Color: "#8cbf4a"},
	{Name: "Z", Glyph: "▚▚", Shape: game.Square, Color: "#5a9be8"},
	{Name: "landing place", Glyph: "::", Shape: game.Outline, Color: "#8b8f98"},
}

const ghostTile = int(kinds) + 1

func (k kind) tile() int { return int(k) + 1 }

func (r *run) View() game.View {
	w := &r.well
	grid := game.Grid{Rows: w.height, Columns: w.width, Cells: make([]int, w.height*w.width)}
	for y := range w.height {
		for x := range w.width {
			if w.filled(x, y) {
				paint(&grid, x, y, w.kinds[y][x].tile())
			}
		}
	}
	status := "the stack reached the top"
	if !r.over {
		status = ""
		paintPiece(&grid, w.dropped(r.piece), ghostTile)
		paintPiece(&grid, r.piece, r.piece.kind.tile())
	}
	perSecond := r.gravity() * ticksPerSecond
	return game.View{
		Grid:   grid,
		Tiles:  slices.Clone(tiles),
		Status: status,
		Panels: []game.Panel{
			{Label: "Next", Grid: preview(r.next)},
			{Label: "Hold", Grid: preview(r.held)},
			{Label: "Score", Text: strconv.FormatUint(r.score, 10)},
			{Label: "Level", Text: strconv.Itoa(r.level())},
			{Label: "Rows", Text: strconv.Itoa(r.cleared)},
			{Label: "Pieces", Text: strconv.Itoa(r.pieces)},
			{Label: "Speed", Text: strconv.Itoa((1000*wholeRow+perSecond/2)/perSecond) + " ms/row"},
		},
	}
}

func paint(grid *game.Grid, x, y, tile int) {
	if y < grid.Rows {
		grid.Cells[(grid.Rows-1-y)*grid.Columns+x] = tile
	}
}

func paintPiece(grid *game.Grid, p piece, tile int) {
	for _, c := range p.form().cells {
		paint(grid, p.x+c.x, p.y+c.y, tile)
	}
}

func preview(k kind) *game.Grid {
	grid := &game.Grid{Rows: 2, Columns: 4, Cells: make([]int, 2*4)}
	if k != noPiece {
		paintPiece(grid, piece{kind: k, x: (4 - boxSize[k]) / 2, y: -forms[k][0].bottom}, k.tile())
	}
	return grid
}
