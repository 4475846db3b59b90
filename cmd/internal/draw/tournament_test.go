package draw

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/arcade/arcade/app/row"
)

// field returns a tournament in which each player has beaten those below by 1.5 to 0.5, or in a Swiss only the next.
func field(format, name string, players int) row.Tournament {
	t := row.Tournament{
		Name: strings.Repeat("五目\x1b[2J\u202e\n", 10), Organiser: "org", Format: format, Status: "finished", StartedAt: time.Now(), Decided: players,
		Pairings: &row.PairingTerms{Terms: &row.Terms{Clock: "5m+3s"}, Rounds: 1, Games: 2}, Crosstable: new(row.Crosstable),
		Interventions: []row.Intervention{{Action: "remove", Player: "ann", Reason: strings.Repeat("x", 120), At: time.Now()}},
	}
	for i := range players {
		t.Standings = append(t.Standings, row.Place{Rank: i + 1, Player: fmt.Sprint(name, i+1), Points: float64(players - i), Byes: i % 2})
		points, matches := make([]float64, players), make([]int, players)
		for j := range players {
			if i != j && (format != "swiss" || i == j+1 || j == i+1) {
				points[j], matches[j] = map[bool]float64{true: 1.5, false: 0.5}[i < j], 2
			}
		}
		t.Crosstable.Points, t.Crosstable.Matches = append(t.Crosstable.Points, points), append(t.Crosstable.Matches, matches)
	}
	t.Standings[players-1].Withdrawn = "removed"
	return t
}

func TestATournamentFitsEveryWidthAndLosesNoResult(t *testing.T) {
	for _, players := range []int{2, 6, 256} {
		for _, name := range []string{"p", "a-name-that-is-as-long-as-any"} {
			for format, pairs := range map[string]int{"roundrobin": players * (players - 1) / 2, "swiss": players - 1} {
				for _, width := range []int{40, 80, 200} {
					tournament := field(format, name, players)
					whole, crosstable := Tournament(tournament, width), Crosstable(tournament, width)
					for line := range strings.SplitSeq(whole+"\n"+crosstable, "\n") {
						if ansi.StringWidth(line) > width || line != Plain(line) {
							t.Fatalf("%s of %d in %d columns: %q", format, players, width, line)
						}
					}
					if won := strings.Count(crosstable, " 1.5"); won != pairs || !strings.Contains(whole, " removed\n") {
						t.Errorf("%s of %d in %d columns shows %d of %d pairings, or no removal", format, players, width, won, pairs)
					}
				}
			}
		}
	}
}

func TestACrosstableIsCutIntoBlocks(t *testing.T) {
	const want = `        1    2
1 p1    x  1.5
2 p2  0.5    x
3 p3  0.5  0.5

        3
1 p1  1.5
2 p2  1.5
3 p3    x`
	if got := Crosstable(field("roundrobin", "p", 3), 18); got != want {
		t.Errorf("got\n%s", got)
	}
}
