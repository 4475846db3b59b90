package tournament

import (
	"cmp"
	"slices"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// tally adds a result to the rows of its players. A bye and an attempt have no challenger.
func tally(terms *pb.TournamentTerms, result *pb.Result, host, challenger *pb.Entrant) {
	switch {
	case result.Kind == pb.ResultKind_RESULT_BYE:
		host.Byes++
	case result.Kind == pb.ResultKind_RESULT_ATTEMPT:
		keepIfBest(terms.Score, host, result)
	case rulebook.MatchesScored(result) > 0:
		tallySide(result, game.First, host, challenger.Seed)
		tallySide(result, game.Second, challenger, host.Seed)
	}
}

func tallySide(result *pb.Result, side game.Side, e *pb.Entrant, opponentSeed uint32) {
	for len(e.MatchesAgainst) < int(opponentSeed) {
		e.MatchesAgainst, e.HalvesAgainst = append(e.MatchesAgainst, 0), append(e.HalvesAgainst, 0)
	}
	matches := rulebook.MatchesScored(result)
	e.MatchesAgainst[opponentSeed-1] += matches
	switch game.Outcome(result.Outcome) {
	case game.Outcome(side):
		e.Wins += matches
		e.HalvesAgainst[opponentSeed-1] += 2 * matches
	case game.Draw:
		e.Draws += matches
		e.HalvesAgainst[opponentSeed-1] += matches
	default:
		e.Losses += matches
	}
}

// halves returns an entrant's points, doubled. A bye scores as a pairing that was won.
func halves(terms *pb.TournamentTerms, e *pb.Entrant) uint64 {
	return 2*uint64(e.Wins) + uint64(e.Draws) + 2*uint64(e.Byes)*uint64(terms.Pairings.GetGames())
}

// rank works out the points, tie-breaks and ranks of entrants, and returns them best first.
func rank(terms *pb.TournamentTerms, field []*pb.Entrant) []*pb.Entrant {
	for _, e := range field {
		e.Halves, e.Score = halves(terms, e), totalScore(e)
	}
	if terms.Format == pb.TournamentFormat_ROUNDROBIN || terms.Format == pb.TournamentFormat_SWISS {
		for _, e := range field {
			breakTies(terms, e, field)
		}
	}
	standings := slices.SortedFunc(slices.Values(field), func(a, b *pb.Entrant) int {
		return cmp.Or(comparePlaces(a, b), cmp.Compare(a.Seed, b.Seed), cmp.Compare(a.Player, b.Player))
	})
	for i, e := range standings {
		if e.Rank = uint32(i + 1); i > 0 && comparePlaces(standings[i-1], e) == 0 {
			e.Rank = standings[i-1].Rank
		}
	}
	return standings
}

func breakTies(terms *pb.TournamentTerms, e *pb.Entrant, field []*pb.Entrant) {
	// A bye's opponent has the player's own points, but at most half of what the tournament could give.
	games := uint64(terms.Pairings.GetGames())
	byeMatches, byeOpponent := uint64(e.Byes)*games, min(e.Halves, uint64(terms.Pairings.GetRounds())*games)
	e.Buchholz, e.SonnebornBerger = byeMatches*byeOpponent, 2*byeMatches*byeOpponent
	for _, opponent := range field {
		matches, scored := rulebook.Against(e, opponent.Seed)
		e.Buchholz += uint64(matches) * opponent.Halves
		e.SonnebornBerger += uint64(scored) * opponent.Halves
	}
	if terms.Format != pb.TournamentFormat_SWISS {
		e.Buchholz = 0
	}
}

// comparePlaces serves every format, since what a format does not use is zero for all.
// Only those who were removed before the start come after everyone else.
func comparePlaces(a, b *pb.Entrant) int {
	neverIn := func(e *pb.Entrant) int {
		if e.Seed == 0 && !present(e) {
			return 1
		}
		return 0
	}
	return cmp.Or(
		cmp.Compare(neverIn(a), neverIn(b)),
		cmp.Compare(b.Halves, a.Halves), cmp.Compare(b.Buchholz, a.Buchholz), cmp.Compare(b.SonnebornBerger, a.SonnebornBerger), cmp.Compare(b.Wins, a.Wins),
		cmp.Compare(b.Score, a.Score), cmp.Compare(reachedAt(a), reachedAt(b)),
	)
}
