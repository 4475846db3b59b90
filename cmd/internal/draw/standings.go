package draw

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/arcade/arcade/app/row"
)

// Points writes points without a needless fraction.
func Points(points float64) string { return strconv.FormatFloat(points, 'f', -1, 64) }

// Standings is a tournament's table, or before the start the list of its entrants.
func Standings(t row.Tournament, width int) string {
	if t.StartedAt.IsZero() && t.Results == 0 && t.Status != "running" {
		return Wrap(entrants(t), width)
	}
	return StandingsTable(t, width, func(row.Place) string { return "" })
}

func entrants(t row.Tournament) string {
	var names []string
	awaited := slices.Clone(t.Players)
	for _, p := range t.Standings {
		awaited = slices.DeleteFunc(awaited, func(name string) bool { return name == p.Player })
		if p.Withdrawn != "" {
			p.Player += " (" + p.Withdrawn + ")"
		}
		names = append(names, p.Player)
	}
	text := fmt.Sprintf("Nobody has entered. There is room for %d.", t.Capacity)
	if !t.EntryOpen {
		text = "Nobody entered."
	}
	if len(names) > 0 {
		text = fmt.Sprintf("Entered, %d of at most %d: %s.", t.Entrants, t.Capacity, strings.Join(names, ", "))
	}
	if len(awaited) > 0 && t.EntryOpen {
		text += "\nYet to join: " + strings.Join(awaited, ", ") + "."
	}
	return text
}

// StandingsTable is a heading and a line for each entrant. The last column says what now tells of each.
// A narrow table keeps the rank, the player, what ranks them first, and whether they are out.
func StandingsTable(t row.Tournament, width int, now func(row.Place) string) string {
	type place = row.Place
	columns := []column[place]{
		{"RANK", essential, func(p place) any { return p.Rank }},
		{"PLAYER", shortened, func(p place) any { return p.Player }},
	}
	if t.Contest != nil {
		columns = append(columns, []column[place]{
			{"SCORE", essential, func(p place) any { return p.Score }},
			{"ATTEMPTS", 2, func(p place) any { return fmt.Sprintf("%d of %d", p.Attempts, t.Contest.Attempts) }},
			{"RUNS", 3, func(p place) any { return strings.Trim(fmt.Sprint(p.Runs), "[]") }},
		}...)
	} else {
		columns = append(columns, column[place]{"POINTS", essential, func(p place) any { return Points(p.Points) }})
		if t.Format == "swiss" {
			columns = append(columns, column[place]{"BUCHHOLZ", 2, func(p place) any { return Points(p.Buchholz) }})
		}
		if t.Format != "gauntlet" {
			columns = append(columns, column[place]{"SB", 3, func(p place) any { return Points(p.SonnebornBerger) }})
		}
		columns = append(columns, []column[place]{
			{"GAMES", 6, func(p place) any { return p.Wins + p.Draws + p.Losses }},
			{"W-D-L", 4, func(p place) any { return fmt.Sprintf("%d-%d-%d", p.Wins, p.Draws, p.Losses) }},
			{"BYES", 5, func(p place) any { return strings.TrimPrefix(strconv.Itoa(p.Byes), "0") }},
		}...)
	}
	return fitted(t.Standings, width, append(columns, []column[place]{
		{"OUT", essential, func(p place) any { return p.Withdrawn }},
		{"NOW", 1, func(p place) any { return ansi.Truncate(now(p), 24, "…") }},
	}...))
}

// grid is the measure of a crosstable: the width of the names and of a cell, and the cells that fit on a line.
type grid struct{ number, name, cell, across int }

func gridOf(t row.Tournament, width int) grid {
	digits := len(strconv.Itoa(len(t.Standings)))
	g := grid{number: digits, cell: digits}
	for i, p := range t.Standings {
		g.name = max(g.name, len(p.Player))
		for _, points := range t.Crosstable.Points[i] {
			g.cell = max(g.cell, len(Points(points)))
		}
	}
	g.cell += columnGap
	g.name = min(g.name, max(width-g.number-1-g.cell*len(t.Standings), leastName))
	g.across = max((width-g.number-1-g.name)/g.cell, 1)
	return g
}

func hasCrosstable(t row.Tournament) bool {
	return t.Crosstable != nil && t.Decided > 0 && len(t.Standings) > 1 && len(t.Crosstable.Points) == len(t.Standings)
}

// CrosstableFits reports whether there is a crosstable, with all its columns side by side in a width.
func CrosstableFits(t row.Tournament, width int) bool {
	return hasCrosstable(t) && gridOf(t, width).across >= len(t.Standings)
}

// Crosstable is what each player scored against each other one. One that is too wide is cut into blocks of
// columns, or where most players never meet, becomes a list of each one's opponents.
func Crosstable(t row.Tournament, width int) string {
	if !hasCrosstable(t) {
		return ""
	}
	g, count := gridOf(t, width), len(t.Standings)
	if g.across < count && t.Format != "roundrobin" {
		return opponents(t, width)
	}
	var blocks []string
	for first := 0; first < count; first += g.across {
		blocks = append(blocks, g.block(t, first, min(first+g.across, count)))
	}
	return Paragraphs(blocks...)
}

func (g grid) block(t row.Tournament, first, end int) string {
	var text strings.Builder
	text.WriteString(strings.Repeat(" ", g.number+1+g.name))
	for j := first; j < end; j++ {
		fmt.Fprintf(&text, "%*d", g.cell, j+1)
	}
	for i, p := range t.Standings {
		fmt.Fprintf(&text, "\n%*d %-*s", g.number, i+1, g.name, ansi.Truncate(p.Player, g.name, "…"))
		for j := first; j < end; j++ {
			cell := Points(t.Crosstable.Points[i][j])
			if i == j {
				cell = "x"
			} else if t.Crosstable.Matches[i][j] == 0 {
				cell = "·"
			}
			fmt.Fprintf(&text, "%*s", g.cell, cell)
		}
	}
	return text.String()
}

func opponents(t row.Tournament, width int) string {
	// A name and its score stay on one line.
	const noBreak = "\u00a0"
	lines := []string{Wrap("Points out of games, against each opponent:", width)}
	for i, p := range t.Standings {
		var met []string
		for j, opponent := range t.Standings {
			if games := t.Crosstable.Matches[i][j]; games > 0 {
				met = append(met, fmt.Sprintf("%s%s%s/%d", opponent.Player, noBreak, Points(t.Crosstable.Points[i][j]), games))
			}
		}
		lines = append(lines, strings.ReplaceAll(Wrap(fmt.Sprintf("%d. %s: %s", p.Rank, p.Player, strings.Join(met, ", ")), width-4), "\n", "\n    "))
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), noBreak, " ")
}
