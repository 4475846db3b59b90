package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/arcade/arcade/app/row"
)

// Plain keeps a user's text on its line and in its order, and from steering a terminal.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}

// Moment writes a time in this machine's zone, with seconds only if it has any.
func Moment(at time.Time) string {
	return strings.Replace(at.Local().Format(time.DateTime+" MST"), ":00 ", " ", 1)
}

// Length writes a length of time as people type it.
func Length(milliseconds int64) string {
	text := (time.Duration(milliseconds) * time.Millisecond).String()
	if milliseconds > 0 && milliseconds%time.Minute.Milliseconds() == 0 {
		text = strings.Replace(strings.TrimSuffix(text, "0s"), "h0m", "h", 1)
	}
	return text
}

// Paragraphs puts an empty line between those that are not empty.
func Paragraphs(paragraphs ...string) string {
	for i := range paragraphs {
		paragraphs[i] = strings.TrimRight(paragraphs[i], "\n")
	}
	return strings.Join(slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" }), "\n\n")
}

// Wrap breaks text into lines of a width, at spaces where it can.
func Wrap(text string, width int) string {
	// Names have hyphens, at which the library would break them.
	const noBreak = "\u2011"
	return strings.ReplaceAll(ansi.Wrap(strings.ReplaceAll(text, "-", noBreak), width, ""), noBreak, "-")
}

// Tournament writes all that a tournament's row says, in lines of a width. It leaves out a crosstable that does not fit.
func Tournament(t row.Tournament, width int) string {
	crosstable := ""
	if CrosstableFits(t, width) {
		crosstable = Crosstable(t, width)
	}
	return Paragraphs(
		Wrap(TournamentTitle(t)+"\n"+TournamentTerms(t), width), Standings(t, width), crosstable, Interventions(t, width), Wrap(TournamentStatus(t), width),
	)
}

// TournamentTitle names a tournament.
func TournamentTitle(t row.Tournament) string {
	return fmt.Sprintf("Tournament %d: %s", t.ID, Plain(t.Name))
}

// Format names a tournament's format in a sentence.
func Format(t row.Tournament) string {
	return cmp.Or(map[string]string{"roundrobin": "round robin", "swiss": "Swiss", "score": "score contest"}[t.Format], t.Format)
}

// TournamentTerms sums up a tournament's terms in a few sentences.
func TournamentTerms(t row.Tournament) string {
	text := fmt.Sprintf("A %s of %s %s", Format(t), t.Game, t.Mode)
	if t.Only != "" {
		text += " for " + t.Only
	}
	text += ", organised by " + t.Organiser + ". "
	if c := t.Contest; c != nil {
		best := "the best counts"
		if c.Count > 1 {
			best = fmt.Sprintf("the best %d are added up", c.Count)
		}
		pauses := "no pauses"
		if c.PausesMS > 0 {
			pauses = Length(c.PausesMS) + " of pauses"
		}
		text += fmt.Sprintf("%s each, of which %s. An attempt takes up to %s, with %s, and begins by %s.",
			Count(c.Attempts, "attempt"), best, Length(c.LengthMS), pauses, Moment(c.EndsAt))
		if !c.FreshChance {
			text += " This game is paced in time alone: an attempt's whole seed is known from its start."
		}
		return text
	}
	p := t.Pairings
	if p == nil {
		return text
	}
	meetings := cmp.Or(map[int]string{1: "once", 2: "twice"}[p.Rounds], Count(p.Rounds, "time"))
	switch {
	case t.Format == "swiss":
		text += Count(p.Rounds, "round")
	case t.Format == "gauntlet" && len(t.Players) > 0:
		text += t.Players[0] + " meets everyone " + meetings
	default:
		text += "All meet " + meetings
	}
	text += fmt.Sprintf(", with %s a pairing: %s, %s for the first move", Count(p.Games, "game"), Terms(p.Terms), Length(p.FirstMoveMS))
	if len(p.Openings) > 0 {
		text += ", " + Count(len(p.Openings), "opening")
	}
	if p.Concurrency > 0 {
		text += fmt.Sprintf(", %d at a time", p.Concurrency)
	}
	return text + "."
}

var cancellations = map[string]string{
	"organiser": "by the organiser", "entrants": "for too few entrants", "expiry": "after standing open or paused for too long",
}

// TournamentStatus says how far a tournament has come, or who won it.
func TournamentStatus(t row.Tournament) string {
	switch t.Status {
	case "open":
		if t.StartsAt.IsZero() {
			return "Open for entry, until " + t.Organiser + " starts it."
		}
		return "Open for entry. It starts at " + Moment(t.StartsAt) + "."
	case "finished":
		return "Finished. " + winners(t.Winners)
	case "cancelled":
		text := "Cancelled " + cancellations[t.CancelledFor] + "."
		if t.Running > 0 {
			text += fmt.Sprintf(" %d still in play will count.", t.Running)
		}
		return text
	}
	text := "Running: "
	if t.Status == "paused" {
		text = "Paused: "
	}
	if t.Contest != nil {
		return text + fmt.Sprintf("%s finished, %d in play. Attempts begin until %s.", Count(t.Results, "attempt"), t.Running, Moment(t.Contest.EndsAt))
	}
	text += fmt.Sprintf("round %d of %d, %d of %s decided, %d in play.", max(t.Round, 1), t.Rounds, t.Decided, Count(t.Planned, "game"), t.Running)
	if !t.NextRoundAt.IsZero() && t.Status == "running" {
		text += " The next round begins at " + t.NextRoundAt.Local().Format(time.TimeOnly) + "."
	}
	if t.EntryOpen && t.Entrants < t.Capacity {
		text += " Entry is still open."
	}
	return text
}

func winners(names []string) string {
	const mostNamed = 5
	switch count := len(names); {
	case count == 0:
		return "Nobody wins."
	case count == 1:
		return names[0] + " wins."
	case count > mostNamed:
		return fmt.Sprintf("%d players share first place.", count)
	default:
		return strings.Join(names[:count-1], ", ") + " and " + names[count-1] + " share first place."
	}
}

// Interventions lists what the organiser did, and the pauses that the chain made.
func Interventions(t row.Tournament, width int) string {
	if len(t.Interventions) == 0 {
		return ""
	}
	lines := []string{"What the organiser did:"}
	for _, i := range t.Interventions {
		line := Intervention(t, i)
		if !i.At.IsZero() {
			line = i.At.Local().Format(TimeLayout) + "  " + line
		}
		lines = append(lines, "  "+strings.ReplaceAll(Wrap(line, width-4), "\n", "\n    "))
	}
	return strings.Join(lines, "\n")
}

// Intervention tells a use of the organiser's powers, without its time.
func Intervention(t row.Tournament, i row.Intervention) string {
	text := t.Organiser + " " + map[string]string{
		"start": "started it", "pause": "paused it", "resume": "resumed it", "cancel": "cancelled it", "remove": "removed " + i.Player,
	}[i.Action]
	if i.Automatic {
		text = "an unclaimed flag paused it"
	}
	if i.Results > 0 {
		text += " after " + Count(i.Results, "result")
	}
	if i.Reason != "" {
		text += ": " + Plain(i.Reason)
	}
	return text
}

// Result tells one of a tournament's results in a line.
func Result(r row.TournamentResult) string {
	switch r.Kind {
	case "attempt":
		return fmt.Sprintf("%s scores %d (run %d)", r.Host, r.Score, r.ID)
	case "bye":
		return fmt.Sprintf("Round %d: %s has a bye", r.Round, r.Host)
	}
	points := cmp.Or(map[string]string{r.Host: "1-0", r.Challenger: "0-1", "draw": "½-½"}[r.Winner], "0-0")
	detail := fmt.Sprintf("match %d", r.ID)
	switch r.Kind {
	case "forfeit":
		detail += ", forfeited"
	case "aborted", "unclaimed":
		points, detail = "against", detail+", aborted"
	case "unplayed":
		detail = Count(r.Matches, "game") + " not played"
	}
	return fmt.Sprintf("Round %d: %s %s %s (%s)", r.Round, r.Host, points, r.Challenger, detail)
}

// RunningMatches lists the matches that are in play, oldest first.
func RunningMatches(matches []row.Match, width int) string {
	if len(matches) == 0 {
		return ""
	}
	matches = slices.SortedFunc(slices.Values(matches), func(a, b row.Match) int { return cmp.Compare(a.ID, b.ID) })
	return fitted(matches, width, []column[row.Match]{
		{"MATCH", essential, func(m row.Match) any { return m.ID }},
		{"ROUND", 2, func(m row.Match) any { return m.Round }},
		{"FIRST", shortened, func(m row.Match) any { return m.Host }},
		{"SECOND", shortened, func(m row.Match) any { return m.Challenger }},
		{"MOVES", 1, func(m row.Match) any { return len(m.Moves) }},
		{"TO MOVE", 3, func(m row.Match) any { return m.Turn }},
	})
}

// Tournaments lists tournaments.
func Tournaments(tournaments []row.Tournament, width int) string {
	if len(tournaments) == 0 {
		return ""
	}
	type tournament = row.Tournament
	return fitted(tournaments, width, []column[tournament]{
		{"ID", essential, func(t tournament) any { return t.ID }},
		{"TOURNAMENT", shortened, func(t tournament) any { return Plain(t.Name) }},
		{"GAME", 1, func(t tournament) any { return t.Game + " " + t.Mode }},
		{"FORMAT", 3, func(t tournament) any { return t.Format }},
		{"PLAYERS", 2, func(t tournament) any { return t.Entrants }},
		{"ORGANISER", 4, func(t tournament) any { return t.Organiser }},
		{"STATUS", shortened, func(t tournament) any { return briefStatus(t) }},
	})
}

func briefStatus(t row.Tournament) string {
	switch {
	case t.Status == "open" && !t.StartsAt.IsZero():
		return "open, " + t.StartsAt.Local().Format("Jan 2 15:04")
	case t.Status == "running" && t.Pairings != nil:
		return fmt.Sprintf("running, %d of %d", t.Decided, t.Planned)
	case len(t.Winners) == 1:
		return "finished, " + t.Winners[0] + " won"
	}
	return t.Status
}

// PlayCommand is the command that plays a person through a tournament.
func PlayCommand(game string, tournament uint64) string {
	return fmt.Sprintf("arcade play %s --tournament %d", game, tournament)
}
