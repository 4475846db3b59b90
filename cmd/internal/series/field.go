package series

import (
	"fmt"
	"strings"

	"github.com/arcade/arcade/app/row"
)

// failureReasons are the ways in which an engine loses other than by the rules.
var failureReasons = []string{"crash", "illegal move", "hang", "time", "forfeit"}

// Field sums up the records of a tournament for each of its players.
type Field map[string]*performance

type performance struct {
	tally Tally
	pairs Pairs
	// unpaired holds the half points of the matches that wait for their reverse.
	unpaired map[meeting][]int
	losses   map[string]int
}

type meeting struct {
	opponent string
	round    int
	fixture
}

// Add counts a record.
func (f Field) Add(m row.Match) {
	if m.Aborted {
		return
	}
	for _, player := range []string{m.Host, m.Challenger} {
		if f[player] == nil {
			f[player] = &performance{unpaired: map[meeting][]int{}, losses: map[string]int{}}
		}
		p := f[player]
		p.tally.Add(player, m)
		if halvesOf(player, m) == 0 {
			p.losses[m.Reason]++
		}
		this := meeting{m.Opponent(player), m.Round, fixture{openingOf(m), m.Host == player}}
		reverse := this
		reverse.playerFirst = !this.playerFirst
		if waiting := p.unpaired[reverse]; len(waiting) > 0 {
			p.pairs[waiting[0]+halvesOf(player, m)]++
			p.unpaired[reverse] = waiting[1:]
		} else {
			p.unpaired[this] = append(p.unpaired[this], halvesOf(player, m))
		}
	}
}

// Elo writes how much stronger a player seems than the opponents that they met, or "-" if
// they have all the points or none.
func (f Field) Elo(player string) string {
	p := f[player]
	if p == nil || p.tally.Draws+min(p.tally.Wins, p.tally.Losses) == 0 {
		return "-"
	}
	text := fmt.Sprintf("%+.0f", eloOf(p.tally.Points()/float64(p.tally.Count())))
	if margin, known := p.pairs.eloError(); known {
		text += fmt.Sprintf(" ±%.0f", margin)
	}
	return text
}

// Failures writes a player's losses other than by the rules, such as "crash: 2, time: 1".
func (f Field) Failures(player string) string {
	var counts []string
	for _, reason := range failureReasons {
		if p := f[player]; p != nil && p.losses[reason] > 0 {
			counts = append(counts, fmt.Sprintf("%s: %d", reason, p.losses[reason]))
		}
	}
	return strings.Join(counts, ", ")
}
