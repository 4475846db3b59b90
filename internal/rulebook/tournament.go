package rulebook

import (
	"slices"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// The bounds of a tournament.
const (
	// MaxEntrants and MaxMatches hold for the formats of two players.
	MaxEntrants = 256
	MaxMatches  = 20_000
	// MaxScoreEntrants and MaxAttempts hold for a score contest, and MaxAttemptsEach for one entrant of it.
	MaxScoreEntrants = 1000
	MaxAttempts      = 5000
	MaxAttemptsEach  = 100
	// MaxTournamentName and MaxRemovalReason are in characters.
	MaxTournamentName = 80
	MaxRemovalReason  = 120
	// MaxOpenings and MaxBookBytes bound a tournament's openings, and all their text.
	MaxOpenings  = 1000
	MaxBookBytes = 64 << 10
	// MaxInterventions is how often an organiser can use a power. Cancelling is always possible.
	MaxInterventions = 300
	// MaxOrganised and MaxEntered are how many unfinished tournaments one account can organise, and be in.
	MaxOrganised = 32
	MaxEntered   = 64
)

// Capacity returns the most entrants that terms with their defaults filled in allow.
func Capacity(terms *pb.TournamentTerms) int {
	most := MaxEntrants
	if score := terms.GetScore(); score != nil {
		most = min(MaxScoreEntrants, MaxAttempts/max(1, int(score.Attempts)))
	}
	for most > 0 && MatchesFor(terms, most) > MaxMatches {
		most--
	}
	if named := len(terms.GetPlayers()); named > 0 {
		return min(most, named)
	}
	return most
}

// MatchesFor returns how many matches the terms give a number of entrants, or
// something over MaxMatches if that is more.
func MatchesFor(terms *pb.TournamentTerms, entrants int) int {
	pairs := int64(0)
	switch n := int64(entrants); terms.GetFormat() {
	case pb.TournamentFormat_ROUNDROBIN:
		pairs = n * (n - 1) / 2
	case pb.TournamentFormat_GAUNTLET:
		pairs = max(0, n-1)
	case pb.TournamentFormat_SWISS:
		pairs = n / 2
	}
	const tooMany = MaxMatches + 1
	pairings := terms.GetPairings()
	return int(min(pairs*int64(min(pairings.GetRounds(), tooMany))*int64(min(pairings.GetGames(), tooMany)), tooMany))
}

// RoundsFor returns how many rounds the terms give a number of entrants.
func RoundsFor(terms *pb.TournamentTerms, entrants int) int {
	rounds := int(terms.GetPairings().GetRounds())
	if terms.GetFormat() == pb.TournamentFormat_ROUNDROBIN {
		return rounds * max(0, entrants+entrants%2-1)
	}
	return rounds
}

// EntryOpen reports whether the stage that a tournament has reached lets players join.
// A Swiss takes them through the first half of its rounds, and a score contest to its end.
func EntryOpen(terms *pb.TournamentTerms, progress *pb.Progress) bool {
	underWay := slices.Contains([]pb.TournamentStatus{pb.TournamentStatus_RUNNING, pb.TournamentStatus_PAUSED}, progress.GetStatus())
	switch {
	case !underWay:
		return progress.GetStatus() == pb.TournamentStatus_OPEN
	case terms.GetFormat() == pb.TournamentFormat_SWISS:
		return progress.Round <= terms.Pairings.GetRounds()/2
	}
	return terms.GetFormat() == pb.TournamentFormat_SCORE && !progress.Closed
}

// Against returns the entrant's matches against a seed, and the half points scored in them.
func Against(e *pb.Entrant, seed uint32) (matches, halves uint32) {
	if seed == 0 || int(seed) > min(len(e.MatchesAgainst), len(e.HalvesAgainst)) {
		return 0, 0
	}
	return e.MatchesAgainst[seed-1], e.HalvesAgainst[seed-1]
}

// MatchesScored returns how many matches between its two players the result scores.
func MatchesScored(r *pb.Result) uint32 {
	switch r.Kind {
	case pb.ResultKind_RESULT_PLAYED, pb.ResultKind_RESULT_FORFEIT:
		return 1
	case pb.ResultKind_RESULT_UNPLAYED:
		return r.Unplayed
	}
	return 0
}
