package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/arcade/arcade/x/game"
)

// listedChoices is how many moves Advice names.
const listedChoices = 12

// Symbol returns what stands for a tile where there is little room.
func Symbol(tile game.Tile) string { return cmp.Or(tile.Glyph, tile.Text) }

// BoardSymbol is Symbol with one column of a glyph, as a board has room for no more.
func BoardSymbol(tile game.Tile) string {
	return cmp.Or(fmt.Sprintf("%.1s", strings.TrimSpace(tile.Glyph)), tile.Text, " ")
}

// Widest returns the most columns that any tile of a view takes, and at least one.
func Widest(view game.View, symbol func(game.Tile) string) int {
	width := 1
	for _, tile := range view.Tiles {
		width = max(width, utf8.RuneCountInString(symbol(tile)))
	}
	return width
}

// TextWidth returns the most columns that the text of any tile takes, or 0 if none has any.
func TextWidth(view game.View) int {
	if !slices.ContainsFunc(view.Tiles, func(tile game.Tile) bool { return tile.Text != "" }) {
		return 0
	}
	return Widest(view, func(tile game.Tile) string { return tile.Text })
}

// Board draws a board with its coordinates, and the last move in brackets.
func Board(view game.View) string {
	var text strings.Builder
	width := Widest(view, BoardSymbol)
	text.WriteString("  ")
	for column := range view.Grid.Columns {
		fmt.Fprintf(&text, "  %*c", width, 'a'+column)
	}
	for r := range view.Grid.Rows {
		line := fmt.Sprintf("%2d ", r+1)
		for column := range view.Grid.Columns {
			cell, frame := r*view.Grid.Columns+column, " %*s "
			if slices.Contains(view.Last, cell) || slices.Contains(view.Line, cell) {
				frame = "[%*s]"
			}
			symbol := BoardSymbol(view.Tile(view.Grid.At(cell)))
			if view.Chequered && view.Grid.At(cell) == 0 && (r+column)%2 == 0 {
				symbol = " "
			}
			line += fmt.Sprintf(frame, width, symbol)
		}
		text.WriteString("\n" + strings.TrimRight(line, " "))
	}
	return text.String() + "\n"
}

// Field draws the grid of a game without coordinates between its walls.
func Field(view game.View) string {
	width, frame := 2, "%-*s"
	if TextWidth(view) > 0 {
		width, frame = max(TextWidth(view), 2)+1, "%*s"
	}
	edge := "+" + strings.Repeat("-", width*max(view.Grid.Columns, 0)) + "+\n"
	var text strings.Builder
	for r := range view.Grid.Rows {
		text.WriteString("|")
		for column := range view.Grid.Columns {
			tile := view.Tile(view.Grid.At(r*view.Grid.Columns + column))
			fmt.Fprintf(&text, frame, width, cmp.Or(tile.Text, tile.Glyph))
		}
		text.WriteString("|\n")
	}
	return edge + text.String() + edge
}

// View draws any game.
func View(view game.View) string {
	if view.Moves != nil {
		return Board(view)
	}
	return Field(view)
}

// Advice is for a player who types moves: the game's prompt, and the moves that are more than a cell.
func Advice(view game.View) string {
	var moves []string
	for _, choice := range view.Choices[:min(len(view.Choices), listedChoices)] {
		moves = append(moves, choice.Move)
	}
	if more := len(view.Choices) - len(moves); more > 0 {
		moves = append(moves, fmt.Sprintf("%d more", more))
	}
	if moves == nil {
		return view.Prompt
	}
	if slices.ContainsFunc(view.Moves, func(move string) bool { return move != "" }) {
		moves = append(moves, "a cell")
	}
	return strings.TrimSpace(view.Prompt + " Legal: " + strings.Join(moves, ", ") + ".")
}
