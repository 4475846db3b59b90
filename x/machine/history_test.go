package machine

import (
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/internal/ondisk"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// playSome has alice host matches against bob. Every third goes on, and the others
// end, some of them in the same block.
func playSome(c *testChain) (all []*pb.Match) {
	var ids []uint64
	var resignations []pb.ActionKind
	for i := range 20 {
		id := c.challenge(nil, pb.Starter_SENDER)
		c.must("bob", accept(id))
		if ids = append(ids, id); i%3 != 0 {
			resignations = append(resignations, &pb.Action_Resign{Resign: act("alice", "bob", id, "bob", "")})
		}
		if i%5 < 2 && resignations != nil || i == 19 {
			c.must("bob", resignations...)
			resignations = nil
		}
	}
	c.block()
	for _, id := range ids {
		all = append(all, c.view().Match(id))
	}
	return all
}

func idsOf(matches []*pb.Match) (ids []uint64) {
	for _, m := range matches {
		ids = append(ids, m.Id)
	}
	return ids
}

func TestAnEndedMatchHasAllItsIndexEntriesInHistory(t *testing.T) {
	c := newTestChain(t)
	all := playSome(c)
	for _, m := range all {
		var inHistory, others int
		for key, value := range c.state {
			row, _ := DecodeRow(string(value), c.state[string(value)])
			if led, ok := row.(*pb.Match); !ok || led.Id != m.Id {
				continue
			}
			if strings.HasPrefix(key, ondisk.History) {
				inHistory++
			} else {
				others++
			}
		}
		if (inHistory > 0) != m.Ended() || (others > 0) == m.Ended() {
			t.Errorf("match %d (ended: %v) has %d entries in the history, and %d others", m.Id, m.Ended(), inHistory, others)
		}
	}
}

func TestAChallengersPagesMixRunningAndEndedMatches(t *testing.T) {
	c := newTestChain(t)
	all := idsOf(playSome(c))
	for i, id := range all {
		bound := Bound{Opponent: "alice", ID: id, HasID: true}
		page := Page{Game: "tictactoe", Scope: "bob", ByChallenger: true, Lower: bound, Limit: 4}
		if got, want := idsOf(c.view().Matches(page)), all[i:min(i+4, len(all))]; !slices.Equal(got, want) {
			t.Errorf("from %d: got %v, want %v", id, got, want)
		}
		page.Lower, page.Upper, page.Reverse = Bound{}, bound, true
		want := slices.Clone(all[max(0, i-3) : i+1])
		slices.Reverse(want)
		if got := idsOf(c.view().Matches(page)); !slices.Equal(got, want) {
			t.Errorf("back from %d: got %v, want %v", id, got, want)
		}
	}
}

func TestRecordsAreFoundAroundEveryMoment(t *testing.T) {
	c := newTestChain(t)
	if found, _ := c.view().FindRecords(RecordFilter{Since: 1, Until: c.now}, 0, 1); found != nil {
		t.Errorf("a new chain has the records %v", found)
	}
	ended := slices.DeleteFunc(playSome(c), func(m *pb.Match) bool { return !m.Ended() })
	slices.Reverse(ended)
	for _, m := range ended {
		for at := m.Contest.EndedAt - 1; at <= m.Contest.EndedAt+1; at++ {
			later := slices.DeleteFunc(slices.Clone(ended), func(m *pb.Match) bool { return m.Contest.EndedAt < at })
			since, _ := c.view().FindRecords(RecordFilter{Player: "bob", Since: at}, 0, len(ended))
			until, _ := c.view().FindRecords(RecordFilter{Until: at}, 0, len(ended))
			if !slices.Equal(idsOf(since), idsOf(later)) || !slices.Equal(idsOf(until), idsOf(ended[len(later):])) {
				t.Errorf("since %d: %v, and until then: %v; want the first %d of %v, and the rest", at, idsOf(since), idsOf(until), len(later), idsOf(ended))
			}
		}
	}
}
