package arcadev1

import "slices"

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

// Ended reports whether this is the tournament's final record.
func (m *Tournament) Ended() bool { return m.Progress.GetEndedAt() != 0 }

// Capacity returns the most entrants that terms with their defaults filled in allow.
func (m *TournamentTerms) Capacity() int {
	most := MaxEntrants
	if score := m.GetScore(); score != nil {
		most = min(MaxScoreEntrants, MaxAttempts/max(1, int(score.Attempts)))
	}
	for most > 0 && m.MatchesFor(most) > MaxMatches {
		most--
	}
	if named := len(m.GetPlayers()); named > 0 {
		return min(most, named)
	}
	return most
}

// MatchesFor returns how many matches the terms give a number of entrants, or
// something over MaxMatches if that is more.
func (m *TournamentTerms) MatchesFor(entrants int) int {
	pairs := int64(0)
	switch n := int64(entrants); m.GetFormat() {
	case TournamentFormat_ROUNDROBIN:
		pairs = n * (n - 1) / 2
	case TournamentFormat_GAUNTLET:
		pairs = max(0, n-1)
	case TournamentFormat_SWISS:
		pairs = n / 2
	}
	const tooMany = MaxMatches + 1
	terms := m.GetPairings()
	return int(min(pairs*int64(min(terms.GetRounds(), tooMany))*int64(min(terms.GetGames(), tooMany)), tooMany))
}

// RoundsFor returns how many rounds the terms give a number of entrants.
func (m *TournamentTerms) RoundsFor(entrants int) int {
	rounds := int(m.GetPairings().GetRounds())
	if m.GetFormat() == TournamentFormat_ROUNDROBIN {
		return rounds * max(0, entrants+entrants%2-1)
	}
	return rounds
}

// EntryOpen reports whether the stage that a tournament has reached lets players join.
// A Swiss takes them through the first half of its rounds, and a score contest to its end.
func (m *TournamentTerms) EntryOpen(progress *Progress) bool {
	underWay := slices.Contains([]TournamentStatus{TournamentStatus_RUNNING, TournamentStatus_PAUSED}, progress.GetStatus())
	switch {
	case !underWay:
		return progress.GetStatus() == TournamentStatus_OPEN
	case m.GetFormat() == TournamentFormat_SWISS:
		return progress.Round <= m.Pairings.GetRounds()/2
	}
	return m.GetFormat() == TournamentFormat_SCORE && !progress.Closed
}

// Against returns the entrant's matches against a seed, and the half points scored in them.
func (m *Entrant) Against(seed uint32) (matches, halves uint32) {
	if seed == 0 || int(seed) > min(len(m.MatchesAgainst), len(m.HalvesAgainst)) {
		return 0, 0
	}
	return m.MatchesAgainst[seed-1], m.HalvesAgainst[seed-1]
}

// Matches returns how many matches between its two players the result scores.
func (m *Result) Matches() uint32 {
	switch m.Kind {
	case ResultKind_RESULT_PLAYED, ResultKind_RESULT_FORFEIT:
		return 1
	case ResultKind_RESULT_UNPLAYED:
		return m.Unplayed
	}
	return 0
}
