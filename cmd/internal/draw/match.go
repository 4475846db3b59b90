// Package draw writes games as plain text.
package draw

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/x/game"
)

// Board draws a board with its coordinates, and the last move in brackets.
func Board(view game.View) string {
	var text strings.Builder
	text.WriteString("  ")
	for column := range view.Grid.Columns {
		fmt.Fprintf(&text, "  %c", 'a'+column)
	}
	for r := range view.Grid.Rows {
		line := fmt.Sprintf("%2d ", r+1)
		for i := r * view.Grid.Columns; i < (r+1)*view.Grid.Columns; i++ {
			frame := " %.1s "
			if slices.Contains(view.Last, i) || slices.Contains(view.Line, i) {
				frame = "[%.1s]"
			}
			line += fmt.Sprintf(frame, view.Tiles[view.Grid.Cells[i]].Glyph)
		}
		text.WriteString("\n" + strings.TrimRight(line, " "))
	}
	return text.String() + "\n"
}

// Field draws the grid of a game in real time between its walls.
func Field(view game.View) string {
	edge := "+" + strings.Repeat("--", view.Grid.Columns) + "+\n"
	var text strings.Builder
	for cells := range slices.Chunk(view.Grid.Cells, view.Grid.Columns) {
		text.WriteString("|")
		for _, cell := range cells {
			fmt.Fprintf(&text, "%-2s", view.Tiles[cell].Glyph)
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

// Match draws a match: who plays what, the board, and how it stands.
func Match(m row.Match, view game.View) string {
	title := m.GameName + " " + m.Mode
	if m.Terms != nil {
		title += fmt.Sprintf(", match %d (%s)", m.ID, Terms(m.Terms))
	}
	lines := []string{
		fmt.Sprintf("%s: %s (%s) against %s (%s)", title, m.Host, view.Tiles[game.First].Glyph, m.Challenger, view.Tiles[game.Second].Glyph),
		Board(view) + Status(m) + ".",
	}
	if m.Clocks != nil {
		lines = append(lines, fmt.Sprintf("Clocks: %s %s, %s %s.", m.Host, PlayerClock(m, m.Host), m.Challenger, PlayerClock(m, m.Challenger)))
	}
	for _, offer := range m.Offers {
		lines = append(lines, fmt.Sprintf("%s offers a %s.", offer.By, offer.Kind))
	}
	for _, change := range m.Ratings {
		lines = append(lines, fmt.Sprintf("%s is rated %.0f (%+.0f).", change.Player, change.After, change.After-change.Before))
	}
	return strings.Join(lines, "\n")
}

// Status says whose turn it is, or how the match ended.
func Status(m row.Match) string {
	if m.Winner == "none" {
		return m.Turn + " to move"
	}
	return Outcome(m.Winner, m.Reason)
}

// Outcome says how a match ended. The winner is a player or "draw".
func Outcome(winner, reason string) string {
	switch {
	case winner == "draw":
		return "a draw by " + reason
	case reason == "time":
		return winner + " wins on time"
	}
	return winner + " wins by " + reason
}

// Terms sums up the terms of a match.
func Terms(t *row.Terms) string {
	parts := []string{"unrated", t.Clock}
	if t.Rated {
		parts[0] = "rated"
	}
	if t.Clock == "none" {
		parts[1] = "no clock"
	}
	if t.Takebacks {
		parts = append(parts, "takebacks")
	}
	if len(t.Opening) > 0 {
		parts = append(parts, "opening "+strings.Join(t.Opening, " "))
	}
	return strings.Join(parts, ", ")
}

// PlayerClock writes a player's clock in a match that has clocks. Only the chain can
// say that time has run out, so until the match has ended a tenth of a second is left.
func PlayerClock(m row.Match, player string) string {
	left := TimeLeft(m, player)
	if !m.Ended {
		left = max(left, 100*time.Millisecond)
	}
	if m.Clocks.Held && m.Clocks.Running == player {
		return Clock(left.Milliseconds()) + " (held)"
	}
	return Clock(left.Milliseconds())
}

// TimeLeft returns what is on a player's clock, in a match that has clocks.
func TimeLeft(m row.Match, player string) time.Duration {
	if player == m.Host {
		return time.Duration(m.Clocks.HostMS) * time.Millisecond
	}
	return time.Duration(m.Clocks.ChallengerMS) * time.Millisecond
}

// Clock writes the time that a player has left, finer as it runs out.
func Clock(milliseconds int64) string {
	left := time.Duration(milliseconds) * time.Millisecond
	hours, minutes, seconds := int(left.Hours()), int(left.Minutes())%60, int(left.Seconds())%60
	switch {
	case hours >= 24:
		return fmt.Sprintf("%dd %dh", hours/24, hours%24)
	case hours > 0:
		return fmt.Sprintf("%d:%02d:%02d", hours, minutes, seconds)
	case left < 10*time.Second:
		return fmt.Sprintf("0:%02d.%d", seconds, milliseconds%1000/100)
	}
	return fmt.Sprintf("%d:%02d", minutes, seconds)
}

// Count writes a number of things: "1 move", "2 moves".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprintf("%d %s", n, thing)
}
