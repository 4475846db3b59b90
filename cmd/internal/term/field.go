package term

import (
	"cmp"
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/x/game"
)

// textTileHeight is the rows of a tile with text, where there is room.
const textTileHeight = 3

// cells draws a grid with two columns for each cell.
func (l *look) cells(grid game.Grid, view *game.View) []string {
	lines := make([]string, max(grid.Rows, 0))
	for r := range lines {
		var line strings.Builder
		for c := range grid.Columns {
			line.WriteString(l.paint(view.Tile(grid.At(r*grid.Columns + c))))
		}
		lines[r] = line.String()
	}
	return lines
}

// textCells draws a grid whose tiles carry text, as large as the room allows.
func (l *look) textCells(view *game.View, roomWidth, roomHeight int) (lines []string) {
	grid, width, height := view.Grid, draw.TextWidth(*view)+1, 1
	if grid.Columns*(width+2) <= roomWidth && grid.Rows*(textTileHeight+1) <= roomHeight {
		width, height = width+1, textTileHeight
	}
	gap := strings.Repeat(" ", height/textTileHeight)
	for r := range grid.Rows {
		for y := range height {
			line := gap
			for c := range grid.Columns {
				tile, text := view.Tile(grid.At(r*grid.Columns+c)), ""
				if y == height/2 {
					text = clean(cmp.Or(tile.Text, tile.Glyph))
				}
				line += l.plate(tile).Render(centre(text, width)) + gap
			}
			lines = append(lines, line)
		}
		if height > 1 && r < grid.Rows-1 {
			lines = append(lines, strings.Repeat(" ", widest(lines)))
		}
	}
	return lines
}

// plate returns the style of text on a tile's own colour.
func (l *look) plate(tile game.Tile) lipgloss.Style {
	if !l.vivid || tile.Color == "" || tile.Shape == game.Blank {
		return l.ink(tile).Bold(tile.Shape != game.Blank)
	}
	ground, ink := lipgloss.Color(tile.Color), lipgloss.Color("#ffffff")
	if color.GrayModel.Convert(ground).(color.Gray).Y > 0x8c {
		ink = lipgloss.Color("#000000")
	}
	return bold.Background(ground).Foreground(ink)
}

// field draws the grid of a game without coordinates between its walls.
func (l *look) field(view *game.View, roomWidth, roomHeight int) []string {
	cells := l.cells(view.Grid, view)
	if draw.TextWidth(*view) > 0 {
		cells = l.textCells(view, roomWidth-3, roomHeight-1)
	}
	edge, wall := strings.Repeat("─", widest(cells)), faint.Render("│")
	lines := []string{faint.Render("┌" + edge + "┐")}
	for _, line := range cells {
		lines = append(lines, wall+line+wall)
	}
	return append(lines, faint.Render("└"+edge+"┘"))
}
