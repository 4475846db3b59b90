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

// Match draws a match: who plays what, the board, and how it stands.
func Match(m row.Match, view game.View) string {
	title := m.GameName + " " + m.Mode
	if m.Terms != nil {
		title += fmt.Sprintf(", match %d (%s)", m.ID, Terms(m.Terms))
	}
	if m.Tournament != 0 {
		title += ", " + Occasion(m)
	}
	lines := []string{
		fmt.Sprintf("%s: %s (%s) against %s (%s)", title, m.Host, Symbol(view.PieceOf(game.First)), m.Challenger, Symbol(view.PieceOf(game.Second))),
		Board(view) + Status(m) + ".",
	}
	if advice := Advice(view); advice != "" && m.Winner == "none" && !m.Ended {
		lines = append(lines, advice)
	}
	if m.Clocks != nil {
		lines = append(lines, fmt.Sprintf("Clocks: %s %s, %s %s.", m.Host, PlayerClock(m, m.Host), m.Challenger, PlayerClock(m, m.Challenger)))
	}
	if note := ClockNote(m); note != "" {
		lines = append(lines, note)
	}
	for _, offer := range Offers(m) {
		lines = append(lines, Offer(offer)+".")
	}
	for _, change := range m.Ratings {
		lines = append(lines, fmt.Sprintf("%s is rated %.0f (%+.0f).", change.Player, change.After, change.After-change.Before))
	}
	return strings.Join(lines, "\n")
}

// Occasion names the tournament and the round of a match that has them.
func Occasion(m row.Match) string {
	return fmt.Sprintf("tournament %d, round %d", m.Tournament, m.Round)
}

// InPlay reports whether a match has neither a result nor been aborted.
func InPlay(m row.Match) bool { return m.Winner == "none" && !m.Aborted }

// Offers returns all that is offered in a match, an abort included.
func Offers(m row.Match) []row.Offer {
	if m.AbortOfferedBy == "" {
		return m.Offers
	}
	return append(slices.Clone(m.Offers), row.Offer{Kind: "abort", By: m.AbortOfferedBy})
}

// Offer says who offers what.
func Offer(offer row.Offer) string { return offer.By + " offers " + Offered(offer) }

// Offered is what follows "offers".
func Offered(offer row.Offer) string {
	if offer.Kind == "abort" {
		return "to abort"
	}
	return "a " + offer.Kind
}

// ClockNote says what the running clock is for, if it is not the usual time for a move.
func ClockNote(m row.Match) string {
	switch c := m.Clocks; {
	case c == nil || !InPlay(m):
		return ""
	case c.Fallen != "":
		return fmt.Sprintf("The flag of %s has fallen. Unless %s claims it in time, the match is aborted.", c.Fallen, c.Running)
	case c.FirstMove && c.Running == m.Turn:
		return fmt.Sprintf("The first move has a limit of its own: %s makes it in time, or forfeits.", c.Running)
	}
	return ""
}

// Status says whose turn it is, or how the match ended.
func Status(m row.Match) string {
	switch {
	case AwaitsClaim(m):
		return m.Clocks.Fallen + " is out of time"
	case InPlay(m):
		return m.Turn + " to move"
	}
	return Outcome(m.Winner, m.Reason)
}

// AwaitsClaim reports whether a flag has fallen, so that nobody can move, and is yet to be claimed.
func AwaitsClaim(m row.Match) bool { return InPlay(m) && m.Clocks != nil && m.Clocks.Fallen != "" }

// Outcome says how a match ended. The winner is a player, "draw", or "none" if it was aborted.
func Outcome(winner, reason string) string {
	switch {
	case winner == "none" && reason == "abort":
		return "aborted by agreement"
	case winner == "none":
		return "aborted: " + reason
	case slices.Contains([]string{"crash", "hang", "illegal move"}, reason):
		return fmt.Sprintf("%s wins by the other engine's %s", winner, reason)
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
	if t.DrawAfter > 0 {
		parts = append(parts, "drawn after "+Count(t.DrawAfter, "move"))
	}
	if len(t.Opening) > 0 {
		parts = append(parts, "opening "+strings.Join(t.Opening, " "))
	}
	return strings.Join(parts, ", ")
}

// PlayerClock writes a player's clock in a match that has clocks, and their total if the move has another limit. Only the chain can
// say that time has run out, so until the match has ended a tenth of a second is left.
func PlayerClock(m row.Match, player string) string {
	left := TimeLeft(m, player)
	if !m.Ended {
		left = max(left, 100*time.Millisecond)
	}
	text, total := Clock(left.Milliseconds()), m.Clocks.ChallengerTotalMS
	if player == m.Host {
		total = m.Clocks.HostTotalMS
	}
	if total > 0 && Clock(total) != text {
		text += " / " + Clock(total)
	}
	if m.Clocks.Held && m.Clocks.Running == player {
		text += " (held)"
	}
	return text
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
