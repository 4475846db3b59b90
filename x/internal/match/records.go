package match

import (
	"cmp"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

// Records returns the ended matches of a player, or of everyone if the name is
// empty: latest first, starting under the revision before if set.
func (r Reader) Records(player string, before uint64, limit int) []*pb.Match {
	return matches.List(r.state, chain.Newest(endedByPlayer.Name(player), before), limit)
}

// RecordsBetween is Records for the matches of one pair in one game.
func (r Reader) RecordsBetween(game, a, b string, before uint64, limit int) []*pb.Match {
	return matches.List(r.state, chain.Newest(pairKey(game, a, b), before), limit)
}

// RecordFilter selects ended matches by each field that is set.
type RecordFilter struct {
	Player, Opponent, Game, Mode string
	Tournament                   uint64
	// Since is the first moment at which they may have ended, and Until the first that is too late.
	Since, Until int64
}

// maxRecordsRead bounds a search that no index answers whole.
const maxRecordsRead = 2000

// FindRecords is Records for any filter. If there may be more, next is the before that
// goes on from here. That can be so though fewer than limit were found.
func (r Reader) FindRecords(f RecordFilter, before uint64, limit int) (found []*pb.Match, next uint64) {
	index := f.index()
	span := chain.Newest(index, before)
	if f.Since != 0 {
		span.From = r.firstEndedFrom(index, f.Since)
	}
	if f.Until != 0 {
		span.To = min(span.To, r.firstEndedFrom(index, f.Until))
	}
	for read := 0; ; {
		// Each scan goes to the disk, so they grow longer while few matches fit.
		keys := r.state.Keys(span, max(limit+1, read))
		if len(keys) == 0 {
			return found, 0
		}
		for _, key := range keys {
			m := matches.Get(r.state, key)
			if read++; read > maxRecordsRead || f.fits(m) && len(found) == limit {
				return found, m.Revision + 1
			}
			if f.fits(m) {
				found = append(found, m)
			}
			span.To = key
		}
	}
}

// index returns the narrowest that holds all of the filter's matches, in the order of their ending.
func (f RecordFilter) index() chain.Key {
	switch {
	case f.Player != "" && f.Opponent != "" && f.Game != "":
		return pairKey(f.Game, f.Player, f.Opponent)
	case f.Tournament != 0:
		return endedFixtures.Number(f.Tournament)
	case f.Player == "" && f.Game != "" && f.Mode != "":
		return endedByMode.Name(f.Game, f.Mode)
	}
	return endedByPlayer.Name(f.Player)
}

func (f RecordFilter) fits(m *pb.Match) bool {
	return cmp.Or(f.Game, m.Game) == m.Game && cmp.Or(f.Mode, m.Mode) == m.Mode && cmp.Or(f.Tournament, m.Tournament()) == m.Tournament() &&
		(f.Player == "" || f.Player == m.Host || f.Player == m.Challenger) && (f.Opponent == "" || f.Opponent == m.Opponent(f.Player))
}

// firstEndedFrom returns the key in an index before which every match ended earlier than a moment.
func (r Reader) firstEndedFrom(index chain.Key, at int64) chain.Key {
	last := r.state.Keys(chain.Newest(index, 0), 1)
	if last == nil {
		return index
	}
	// Matches end in the order of their revisions. Those under low are early, and none from high is.
	low, high := uint64(0), last[0].LastNumber()+1
	for low < high {
		middle := low + (high-low)/2
		next := matches.List(r.state, chain.Range{From: index.Number(middle), To: index.Number(high)}, 1)
		if next != nil && next[0].Contest.EndedAt < at {
			low = next[0].Revision + 1
		} else {
			high = middle
		}
	}
	return index.Number(low)
}
