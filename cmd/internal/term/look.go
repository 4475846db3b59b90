package term

import (
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/x/game"
)

// Text takes its colours from the terminal's own sixteen, which suit its background.
var (
	normal = lipgloss.NewStyle()
	bold   = normal.Bold(true)
	faint  = normal.Faint(true)
	accent = bold.Foreground(lipgloss.Cyan)
	alarm  = bold.Foreground(lipgloss.Red)
)

// The colours of a board whose pieces are too dark or too pale for a bare terminal.
var (
	wood      = lipgloss.Color("#af875f")
	woodLight = lipgloss.Color("#d7af87")
	woodGrain = lipgloss.Color("#6b4a2a")
	woodLast  = lipgloss.Color("#af0000")
	woodLine  = lipgloss.Color("#5f875f")
	woodPick  = lipgloss.Color("#0000af")
)

// look is what is known of the terminal.
type look struct {
	width, height   int
	coloured, light bool
	// vivid says that there are colours enough to tell tiles apart by them alone.
	vivid bool
	// painted keeps the tiles of games in real time, which are drawn many times a second.
	painted map[game.Tile]string
}

func newLook() look { return look{width: 80, height: 24, painted: map[game.Tile]string{}} }

func (l *look) setProfile(profile colorprofile.Profile) {
	l.coloured, l.vivid = profile >= colorprofile.ANSI, profile >= colorprofile.ANSI256
	clear(l.painted)
}

func (l *look) setLight(light bool) {
	l.light = light
	clear(l.painted)
}

// ink returns the style of a tile on the terminal's own background.
func (l *look) ink(tile game.Tile) lipgloss.Style {
	switch {
	case tile.Shape == game.Blank:
		return faint
	case tile.Color == "" || !l.coloured || extreme(tile):
		return normal
	case l.light:
		return normal.Foreground(lipgloss.Darken(lipgloss.Color(tile.Color), 0.25))
	}
	return normal.Foreground(lipgloss.Color(tile.Color))
}

// solids stand in for the patterns that tell tiles apart without colour.
var solids = map[game.Shape]string{game.Square: "██", game.Outline: "░░"}

// paint returns a tile two columns wide.
func (l *look) paint(tile game.Tile) string {
	text, ok := l.painted[tile]
	if !ok {
		text = fit(clean(draw.Symbol(tile)), 2)
		if solid, ok := solids[tile.Shape]; ok && l.vivid && tile.Color != "" && !extreme(tile) {
			text = solid
		}
		if text != "  " {
			text = l.ink(tile).Bold(tile.Shape != game.Blank).Render(text)
		}
		l.painted[tile] = text
	}
	return text
}

// extreme reports whether a tile would vanish on a dark or on a light background.
func extreme(tile game.Tile) bool {
	if tile.Color == "" {
		return false
	}
	grey := color.GrayModel.Convert(lipgloss.Color(tile.Color)).(color.Gray).Y
	return grey < 0x40 || grey > 0xe0
}

// fit cuts or pads text to a width.
func fit(text string, width int) string {
	if ansi.StringWidth(text) > width {
		text = ansi.Truncate(text, max(width, 0), "…")
	}
	return text + strings.Repeat(" ", max(width-ansi.StringWidth(text), 0))
}

func centre(text string, width int) string {
	return fit(strings.Repeat(" ", max(width-ansi.StringWidth(text), 0)/2)+text, width)
}

func wrap(text string, width int) []string {
	return strings.Split(ansi.Wrap(clean(text), max(width, 1), ""), "\n")
}

func widest(lines []string) (width int) {
	for _, line := range lines {
		width = max(width, ansi.StringWidth(line))
	}
	return width
}

// beside puts right next to left, which is padded to a width.
func beside(left []string, width int, right []string) []string {
	joined := make([]string, max(len(left), len(right)))
	for i := range joined {
		if i < len(left) {
			joined[i] = left[i]
		}
		if i < len(right) {
			joined[i] = fit(joined[i], width) + right[i]
		}
	}
	return joined
}
