package bot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/series"
)

func progressLine(games int, sofar series.Result, m row.Match) string {
	count, test := fmt.Sprintf("%d/%d", len(sofar.Matches), games), ""
	if sofar.SPRT != nil {
		count, test = fmt.Sprint(len(sofar.Matches)), ratio(sofar.SPRT)+"  "
	}
	return fmt.Sprintf("%s  +%d =%d -%d  %smatch %d: %s", count, sofar.Tally.Wins, sofar.Tally.Draws, sofar.Tally.Losses, test, m.ID, draw.Status(m))
}

func ratio(t *series.SPRT) string { return fmt.Sprintf("LLR %+.2f of ±%.2f", t.LLR, t.Bound) }

func scoreTable(s series.Score) string {
	rows := []string{s.Player + "\tWINS\tDRAWS\tLOSSES\tSCORE"}
	add := func(label string, t series.Tally) {
		rows = append(rows, fmt.Sprintf("%s\t%d\t%d\t%d\t%g/%d", label, t.Wins, t.Draws, t.Losses, t.Points(), t.Count()))
	}
	add("in all", s.Tally)
	add("first side", s.First)
	add("second side", s.Second)
	for _, reason := range slices.Sorted(maps.Keys(s.Reasons)) {
		add("by "+reason, s.Reasons[reason])
	}
	elo := "cannot be told, since one player has all the points"
	if s.EloError != nil {
		elo = fmt.Sprintf("%+.0f ±%.0f (95%%)", *s.Elo, *s.EloError)
	} else if s.Elo != nil {
		elo = fmt.Sprintf("%+.0f, from draws alone, which do not tell its error", *s.Elo)
	}
	text := fmt.Sprintf("%s %s: %s %g, %s %g (%.1f%%)\n%sElo difference: %s\n", s.Game, s.Mode, s.Player, s.Score,
		s.Opponent, float64(s.Games)-s.Score, 100*s.Score/float64(s.Games), draw.Table(rows...), elo)
	text += fmt.Sprintf("Pairs with 0, ½, 1, 1½ and 2 points: %d, %d, %d, %d, %d\n", s.Pairs[0], s.Pairs[1], s.Pairs[2], s.Pairs[3], s.Pairs[4])
	if t := s.SPRT; t != nil {
		verdict := map[string]string{
			"H0": fmt.Sprintf("H0 accepted: %g Elo is likelier than %g", t.Elo0, t.Elo1),
			"H1": fmt.Sprintf("H1 accepted: %g Elo is likelier than %g", t.Elo1, t.Elo0),
		}[t.Accepted]
		text += fmt.Sprintf("SPRT: %s (%s)\n", cmp.Or(verdict, "no verdict yet"), ratio(t))
	}
	for _, change := range s.Ratings {
		text += fmt.Sprintf("Rating of %s: %.0f to %.0f\n", change.Player, change.Before, change.After)
	}
	return text + "Matches: " + idRanges(s.Matches)
}

// idRanges writes rising IDs as "1-4, 7".
func idRanges(ids []uint64) string {
	var ranges []string
	for len(ids) > 0 {
		run := 1
		for run < len(ids) && ids[run] == ids[0]+uint64(run) {
			run++
		}
		text := fmt.Sprint(ids[0])
		if run > 1 {
			text += fmt.Sprint("-", ids[run-1])
		}
		ranges, ids = append(ranges, text), ids[run:]
	}
	return strings.Join(ranges, ", ")
}
