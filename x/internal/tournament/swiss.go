package tournament

import (
	"cmp"
	"slices"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

// roundBreak is the pause between two rounds of a Swiss.
const roundBreak = 5 * chain.Second

// runSwiss reports whether a Swiss is complete.
func (s *step) runSwiss() bool {
	progress := s.progress
	if s.play(s.swissPairings()); len(s.swissPairings()) > 0 {
		return false
	}
	if progress.Round == s.Terms.Pairings.Rounds || len(s.present()) < 2 {
		return true
	}
	if progress.Round > 0 && progress.NextRoundAt == 0 {
		progress.NextRoundAt = s.now + roundBreak
	}
	switch {
	case progress.Status != pb.TournamentStatus_RUNNING:
	case s.now < progress.NextRoundAt:
		progress.Due = progress.NextRoundAt
	default:
		s.pairRound()
		s.play(s.swissPairings())
	}
	return false
}

// swissPairings returns those of the round that are not finished, the leaders' first.
func (s *step) swissPairings() (pairings []pairing) {
	seeded := s.bySeed()
	for _, e := range s.byPoints(s.field) {
		if e.Pairing.GetFirst() {
			pairings = append(pairings, pairing{first: e, second: seeded[e.Pairing.OpponentSeed], round: s.progress.Round, played: e.Pairing.Played})
		}
	}
	return pairings
}

func (s *step) byPoints(field []*pb.Entrant) []*pb.Entrant {
	return slices.SortedStableFunc(slices.Values(field), func(a, b *pb.Entrant) int {
		return cmp.Or(cmp.Compare(halves(s.Terms, b), halves(s.Terms, a)), cmp.Compare(a.Seed, b.Seed))
	})
}

func (s *step) pairRound() {
	s.progress.Round++
	s.progress.NextRoundAt = 0
	pairs, bye := pairSwiss(s.byPoints(s.present()))
	if bye != nil {
		s.award(&pb.Result{Kind: pb.ResultKind_RESULT_BYE, Round: s.progress.Round, Host: bye.Player, Outcome: 1})
	}
	for _, pair := range pairs {
		// Where the two have moved first equally often, the higher does in odd rounds.
		first, second := pair[0], pair[1]
		if first.ColourBalance > second.ColourBalance || first.ColourBalance == second.ColourBalance && s.progress.Round%2 == 0 {
			first, second = second, first
		}
		extra := int32(s.Terms.Pairings.Games % 2)
		first.ColourBalance, second.ColourBalance = first.ColourBalance+extra, second.ColourBalance-extra
		first.Pairing, second.Pairing = &pb.SwissPairing{OpponentSeed: second.Seed, First: true}, &pb.SwissPairing{OpponentSeed: first.Seed}
		s.changed[first], s.changed[second] = true, true
	}
}

// pairSwiss pairs entrants who are in the order of their points. Each pair has its higher player first.
func pairSwiss(field []*pb.Entrant) (pairs [][2]*pb.Entrant, bye *pb.Entrant) {
	// An odd field gets a dummy at its end. Meeting it is the bye.
	dummy := len(field)
	places := pairPlaces(len(field)+len(field)%2, func(a, b int) bool {
		if max(a, b) == dummy {
			return field[min(a, b)].Byes > 0
		}
		matches, _ := rulebook.Against(field[a], field[b].Seed)
		return matches > 0
	})
	sitsOut, standIn := -1, -1
	if i := slices.IndexFunc(places, func(pair [2]int) bool { return max(pair[0], pair[1]) == dummy }); i >= 0 {
		// Where the search has failed, a rematch is better than a bye that another has had less often.
		standIn = min(places[i][0], places[i][1])
		sitsOut, places = standIn, slices.Delete(places, i, i+1)
		for place, e := range slices.Backward(field) {
			if e.Byes < field[sitsOut].Byes {
				sitsOut = place
			}
		}
		bye = field[sitsOut]
	}
	for _, pair := range places {
		if i := slices.Index(pair[:], sitsOut); i >= 0 {
			pair[i] = standIn
		}
		pairs = append(pairs, [2]*pb.Entrant{field[min(pair[0], pair[1])], field[max(pair[0], pair[1])]})
	}
	return pairs, bye
}

// pairPlaces pairs an even number of places without backtracking. While nobody has met
// half of the others, it always finds pairs that have not met. After that it allows a
// rematch where it must.
func pairPlaces(count int, met func(a, b int) bool) (pairs [][2]int) {
	taken, left := make([]bool, count), []int(nil)
	for a := range count {
		if taken[a] {
			continue
		}
		b := a + 1
		for b < count && (taken[b] || met(a, b)) {
			b++
		}
		if b == count {
			left = append(left, a)
		} else {
			pairs, taken[b] = append(pairs, [2]int{a, b}), true
		}
	}
	for two := range slices.Chunk(left, 2) {
		pairs = exchange(pairs, two[0], two[1], met)
	}
	return pairs
}

// exchange adds two places that have met, by splitting the lowest pair whose players are new to them.
func exchange(pairs [][2]int, u, v int, met func(a, b int) bool) [][2]int {
	for i, pair := range slices.Backward(pairs) {
		for _, way := range [][2]int{pair, {pair[1], pair[0]}} {
			if !met(u, way[0]) && !met(v, way[1]) {
				pairs[i] = [2]int{u, way[0]}
				return append(pairs, [2]int{v, way[1]})
			}
		}
	}
	return append(pairs, [2]int{u, v})
}
