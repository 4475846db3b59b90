package game

import (
	"slices"
	"strings"
)

// View is everything that a screen shows of a game at one moment.
type View struct {
	Grid Grid `json:"grid"`
	// Tiles draws the values in the grids' cells. Tiles[0] is the empty cell.
	Tiles  []Tile  `json:"tiles"`
	Panels []Panel `json:"panels,omitempty"`
	Status string  `json:"status"`
	// Moves is set on a board game, and holds for each cell the move that choosing
	// it plays, or "" if there is none.
	Moves []string `json:"moves,omitempty"`
	// Last and Line are indexes of cells: the latest move and the deciding line.
	Last []int `json:"last,omitempty"`
	Line []int `json:"line,omitempty"`
}

// Grid is a rectangle of indexes into View.Tiles, row by row from the top.
type Grid struct {
	Rows    int   `json:"rows"`
	Columns int   `json:"columns"`
	Cells   []int `json:"cells"`
}

// Panel is a labelled value or a small picture beside the grid.
type Panel struct {
	Label string `json:"label"`
	Text  string `json:"text,omitempty"`
	Grid  *Grid  `json:"grid,omitempty"`
}

// Tile is how one kind of cell looks.
type Tile struct {
	// Name is what a player, or a screen reader, calls it.
	Name string `json:"name"`
	// Glyph is one or two columns of text. It must tell tiles apart without colour.
	Glyph string `json:"glyph"`
	Shape Shape  `json:"shape"`
	// Color is "#rrggbb", or empty for the colour of text.
	Color string `json:"color,omitempty"`
}

// Shape is how a screen with pixels draws a tile.
type Shape string

// The shapes.
const (
	Blank   Shape = "blank"
	Square  Shape = "square"
	Outline Shape = "outline"
	Disc    Shape = "disc"
	Ring    Shape = "ring"
	Cross   Shape = "cross"
)

// Tiles returns the empty cell and then the mode's pieces, so that a Side indexes it.
func (m *BoardMode) Tiles() []Tile {
	pieces := m.Pieces
	if pieces == nil {
		pieces = []Tile{
			{Name: "black", Glyph: "●", Shape: Disc, Color: "#1b1b1f"},
			{Name: "white", Glyph: "○", Shape: Disc, Color: "#f4f1ea"},
		}
	}
	return append([]Tile{{Name: "empty", Glyph: "·", Shape: Blank}}, pieces...)
}

// View draws the board. It tries every cell, so it is for screens and not for rules.
func (b *Board) View() View {
	v := View{
		Grid:  Grid{Rows: b.Mode.Rows, Columns: b.Mode.Columns, Cells: make([]int, len(b.Cells))},
		Tiles: b.Mode.Tiles(),
		Moves: b.cellMoves(),
		Last:  b.lastCells(),
	}
	for i, piece := range b.Cells {
		v.Grid.Cells[i] = int(piece)
		if slices.Contains(b.Line, b.PointAt(i)) {
			v.Line = append(v.Line, i)
		}
	}
	switch b.Outcome {
	case Open:
		v.Status = v.Tiles[b.Turn()].Name + " to move"
	case Draw:
		v.Status = "drawn by " + b.Reason
	default:
		v.Status = v.Tiles[b.Outcome].Name + " won by " + b.Reason
	}
	return v
}

// lastCells returns the cell that the latest move names, or else those that it changed.
func (b *Board) lastCells() []int {
	if p, err := b.Parse(b.Log[strings.LastIndexByte(b.Log, ' ')+1:]); err == nil {
		return []int{p.Row*b.Mode.Columns + p.Column}
	}
	earlier := b.Clone()
	if earlier.Undo() != nil {
		return nil
	}
	var changed []int
	for i, piece := range b.Cells {
		if piece != earlier.Cells[i] {
			changed = append(changed, i)
		}
	}
	return changed
}
