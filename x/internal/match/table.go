// Package match referees two-player games. A plain game follows the EOS sample
// contract. A challenged match has terms, a clock and a result that stands; once
// it has ended, its row is its permanent record.
package match

import (
	"iter"
	"strings"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

const matchPrefix chain.Key = "match/"

// The indexes, with the parts that follow each prefix.
const (
	byChallenger      chain.Key = "~mc/" // game, challenger, host, ID
	plainByHost       chain.Key = "~ph/" // host, game, challenger
	plainByChallenger chain.Key = "~pc/" // challenger, game, host
	plainInPlay       chain.Key = "~pr/" // revision
	byID              chain.Key = "~mi/" // ID
	runningByPlayer   chain.Key = "~mr/" // player or "", ID
	runningFixtures   chain.Key = "~mf/" // tournament, ID
	fixturesByPlayer  chain.Key = "~mg/" // player, ID, while it runs
	decidedFixtures   chain.Key = "~md/" // ID
	unsettledMatches  chain.Key = "~mu/" // ID
	shortDeadlines    chain.Key = "~ms/" // deadline, ID
	longDeadlines     chain.Key = "~ml/" // deadline, ID
)

// The indexes of ended matches. Their entries of byChallenger and byID are in History too.
const (
	endedByPlayer = chain.History + "me/" // player or "", revision
	endedByPair   = chain.History + "mp/" // both players in order, game, revision
	endedByMode   = chain.History + "mm/" // game, mode, revision
	endedFixtures = chain.History + "mt/" // tournament, revision
)

var matches = chain.Table[pb.Match, *pb.Match]{
	Prefix:   matchPrefix,
	Key:      func(m *pb.Match) chain.Key { return RowKey(m.Game, m.Host, m.Challenger, m.Id) },
	Indexes:  matchIndexes,
	Archived: (*pb.Match).Ended,
	Paths:    []chain.Path{{Pattern: "match/GAME/HOST/CHALLENGER/ID", Key: func(p chain.PathParts) chain.Key { return RowKey(p.Names[0], p.Names[1], p.Names[2], p.ID) }}},
}

// RowKey returns the key of a match's row. The ID of a plain game is zero.
func RowKey(game, host, challenger string, id uint64) chain.Key {
	return matchPrefix.Name(game, host, challenger).Number(id)
}

func matchIndexes(m *pb.Match) []chain.Key {
	mirrored := byChallenger.Name(m.Game, m.Challenger, m.Host).Number(m.Id)
	if m.Contest == nil {
		keys := []chain.Key{
			mirrored,
			plainByHost.Name(m.Host, m.Game, m.Challenger),
			plainByChallenger.Name(m.Challenger, m.Game, m.Host),
		}
		if m.Outcome == 0 {
			keys = append(keys, plainInPlay.Number(m.Revision))
		}
		return keys
	}
	players := [...]string{m.Host, m.Challenger, ""}
	if m.Ended() {
		keys := []chain.Key{mirrored.InHistory(), byID.Number(m.Id).InHistory()}
		for _, player := range players {
			keys = append(keys, endedByPlayer.Name(player).Number(m.Revision))
		}
		if m.Tournament() != 0 {
			keys = append(keys, endedFixtures.Number(m.Tournament()).Number(m.Revision))
		}
		return append(keys, pairKey(m.Game, m.Host, m.Challenger).Number(m.Revision), endedByMode.Name(m.Game, m.Mode).Number(m.Revision))
	}
	keys := []chain.Key{mirrored, byID.Number(m.Id)}
	for _, player := range players {
		keys = append(keys, runningByPlayer.Name(player).Number(m.Id))
	}
	if m.Tournament() != 0 {
		keys = append(keys, runningFixtures.Number(m.Tournament()).Number(m.Id),
			fixturesByPlayer.Name(m.Host).Number(m.Id), fixturesByPlayer.Name(m.Challenger).Number(m.Id))
	}
	if m.Contest.Unsettled {
		keys = append(keys, unsettledMatches.Number(m.Id))
	} else if decided(m) {
		keys = append(keys, decidedFixtures.Number(m.Id))
	}
	if clock := m.Contest.Clock; clock.GetRunning() != 0 {
		deadlines := longDeadlines
		if m.Contest.Terms.ShortClock() {
			deadlines = shortDeadlines
		}
		keys = append(keys, deadlines.Number(uint64(deadline(clock))).Number(m.Id))
	}
	return keys
}

func pairKey(game, a, b string) chain.Key {
	return endedByPair.Name(min(a, b), max(a, b), game)
}

// Reader answers questions about matches and challenges.
type Reader struct{ state chain.State }

// Read returns the Reader of a state.
func Read(s chain.State) Reader { return Reader{s} }

// Match returns the challenged match with an ID, or nil.
func (r Reader) Match(id uint64) *pb.Match { return matches.GetWithHistory(r.state, byID.Number(id)) }

// Page selects rows of one game and one player, in the order of the opponents.
type Page struct {
	Game string
	// Scope is the host, or with ByChallenger the challenger.
	Scope        string
	ByChallenger bool
	PlainOnly    bool
	// Lower and Upper are inclusive. Without an opponent they do not bound.
	Lower, Upper Bound
	Reverse      bool
	Limit        int
}

// Bound is an opponent, and optionally one match among those against them.
type Bound struct {
	Opponent string
	ID       uint64
	HasID    bool
}

// Matches returns one page of a player's part of the table.
func (r Reader) Matches(page Page) []*pb.Match {
	var prefix chain.Key
	switch {
	case page.PlainOnly && page.ByChallenger:
		prefix = plainByChallenger.Name(page.Scope, page.Game)
	case page.PlainOnly:
		prefix = plainByHost.Name(page.Scope, page.Game)
	case page.ByChallenger:
		prefix = byChallenger.Name(page.Game, page.Scope)
	default:
		prefix = matchPrefix.Name(page.Game, page.Scope)
	}
	key := func(b Bound) chain.Key {
		if b.HasID && !page.PlainOnly {
			return prefix.Name(b.Opponent).Number(b.ID)
		}
		return prefix.Name(b.Opponent)
	}
	span := chain.Range{From: key(page.Lower), To: prefix.End(), Reverse: page.Reverse}
	if page.Upper.Opponent != "" {
		span.To = key(page.Upper).End()
	}
	if page.ByChallenger && !page.PlainOnly {
		return matches.ListWithHistory(r.state, span, page.Limit)
	}
	return matches.List(r.state, span, page.Limit)
}

// Hosts yields the hosts within a page's bounds, each with the number of its rows, which
// may be none. It takes no notice of the page's scope, index and limit.
func (r Reader) Hosts(page Page) iter.Seq2[string, int] {
	prefix := matchPrefix.Name(page.Game)
	if page.PlainOnly {
		prefix = plainByHost
	}
	return func(yield func(string, int) bool) {
		span := chain.Range{From: prefix.Name(page.Lower.Opponent), To: prefix.End(), Reverse: page.Reverse}
		if page.Upper.Opponent != "" {
			span.To = prefix.Name(page.Upper.Opponent).End()
		}
		for next := r.state.Keys(span, 1); len(next) > 0; next = r.state.Keys(span, 1) {
			host, _, _ := strings.Cut(string(next[0][len(prefix):]), "\x00")
			rows := prefix.Name(host)
			if page.Reverse {
				span.To = rows
			} else {
				span.From = rows.End()
			}
			if page.PlainOnly {
				rows = rows.Name(page.Game)
			}
			if !yield(host, r.state.Count(chain.Under(rows))) {
				return
			}
		}
	}
}

// Running returns the challenged matches that a player, or anyone if the name is
// empty, has not finished: newest first, starting under the ID before if set.
func (r Reader) Running(player string, before uint64, limit int) []*pb.Match {
	return matches.List(r.state, chain.Newest(runningByPlayer.Name(player), before), limit)
}

// RunningIn is Running for the matches of a tournament.
func (r Reader) RunningIn(tournament, before uint64, limit int) []*pb.Match {
	return matches.List(r.state, chain.Newest(runningFixtures.Number(tournament), before), limit)
}

// PlainInPlay returns the plain games that have no result: the one that changed last
// first, starting under the revision before if set.
func (r Reader) PlainInPlay(before uint64, limit int) []*pb.Match {
	return matches.List(r.state, chain.Newest(plainInPlay, before), limit)
}

// PlainGames returns the plain games that a player hosts, and the first of those
// that others host against them. Strangers can add only to the second list.
func (r Reader) PlainGames(player string, limit int) (hosted, invited []*pb.Match) {
	return matches.All(r.state, chain.Under(plainByHost.Name(player))),
		matches.List(r.state, chain.Under(plainByChallenger.Name(player)), limit)
}

// Between returns a pair's plain games and running matches in one game, and the
// latest of their matches that has ended.
func (r Reader) Between(game, a, b string) []*pb.Match {
	var found []*pb.Match
	for _, key := range []chain.Key{RowKey(game, a, b, 0), RowKey(game, b, a, 0)} {
		if plain := matches.Get(r.state, key); plain != nil {
			found = append(found, plain)
		}
	}
	for _, m := range matches.All(r.state, chain.Under(runningByPlayer.Name(a))) {
		if m.Game == game && m.Opponent(a) == b {
			found = append(found, m)
		}
	}
	return append(found, r.RecordsBetween(game, a, b, 0, 1)...)
}
