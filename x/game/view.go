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
	// Choices are the legal moves of a board game that no single cell plays.
	Choices []Choice `json:"choices,omitempty"`
	// Prompt tells the player on turn what to do, where the board does not make it plain.
	Prompt string `json:"prompt,omitempty"`
	// Pieces are the tiles of the first and the second player, where the game decides. Else they are 1 and 2.
	Pieces []int `json:"pieces,omitempty"`
	// Chequered asks for light and dark cells. The top left is light.
	Chequered bool `json:"chequered,omitempty"`
}

// Tile returns how a value in a grid looks. One that has no tile is a question mark.
func (v View) Tile(value int) Tile {
	if value < 0 || value >= len(v.Tiles) {
		return Tile{Name: "unknown", Glyph: "?", Shape: Outline, Text: "?"}
	}
	return v.Tiles[value]
}

// PieceOf returns the tile of a player of a board game.
func (v View) PieceOf(player Side) Tile {
	if len(v.Pieces) == 2 {
		return v.Tile(v.Pieces[player-1])
	}
	return v.Tile(int(player))
}

// Grid is a rectangle of indexes into View.Tiles, row by row from the top.
type Grid struct {
	Rows    int   `json:"rows"`
	Columns int   `json:"columns"`
	Cells   []int `json:"cells"`
}

// At returns the value of a cell, or one that has no tile if the grid lacks the cell.
func (g Grid) At(cell int) int {
	if cell >= len(g.Cells) {
		return -1
	}
	return g.Cells[cell]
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
	// A tile with Text may leave it out.
	Glyph string `json:"glyph"`
	Shape Shape  `json:"shape"`
	// Color is "#rrggbb", or empty for the colour of text.
	Color string `json:"color,omitempty"`
	// Text is written on the tile, such as "2048": up to six characters.
	Text string `json:"text,omitempty"`
}

// MaxTileText is the most characters in the text of a tile.
const MaxTileText = 6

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

		Chequered: b.Mode.Chequered,
	}
	v.Choices = b.choices(v.Moves)
	if b.Mode.Piece != nil {
		v.Pieces = []int{int(b.Piece(First)), int(b.Piece(Second))}
	}
	if b.Mode.Prompt != nil && b.Outcome == Open {
		v.Prompt = b.Mode.Prompt(b)
	}
	for i, piece := range b.Cells {
		v.Grid.Cells[i] = int(piece)
		if slices.Contains(b.Line, b.PointAt(i)) {
			v.Line = append(v.Line, i)
		}
	}
	switch b.Outcome {
	case Open:
		v.Status = v.PieceOf(b.Turn()).Name + " to move"
	case Draw:
		v.Status = "drawn by " + b.Reason
	default:
		v.Status = v.PieceOf(Side(b.Outcome)).Name + " won by " + b.Reason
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
