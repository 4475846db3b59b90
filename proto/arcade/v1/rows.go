package arcadev1

// MaxOpeningMoves is the most moves in an opening under protocol 1.
const MaxOpeningMoves = 32

// maxShortClock is the longest total, or limit for a move, that makes a clock
// short. Short clocks stand still through an outage.
const maxShortClock int64 = 3600 * 1_000_000

// MaxSilence is the longest gap between settlements that is not an outage,
// under protocol 1.
const MaxSilence int64 = 15 * 1_000_000

// ShortClock reports whether the terms have a short clock.
func (m *Terms) ShortClock() bool {
	length := m.TimeForMove()
	return length != 0 && length <= maxShortClock
}

// TimeForMove returns the longest that a move can take on a full clock, or zero without a clock.
func (m *Terms) TimeForMove() int64 {
	if m.Total != 0 && m.PerMove != 0 {
		return min(m.Total, m.PerMove)
	}
	return max(m.Total, m.PerMove)
}

// ClockTime converts a time to the scale of Clock.Since under these terms. It
// allows for an outage that the chain has yet to notice, as protocol 1 judges one.
// The TimeLeft of a machine.View is right under every protocol.
func (m *Terms) ClockTime(at int64, known *Time) int64 {
	if !m.ShortClock() {
		return at
	}
	if at-known.SettledAt > MaxSilence {
		at = known.SettledAt
	}
	return at - known.Outages
}

// Ended reports whether this is a challenged match whose result is final.
func (m *Match) Ended() bool { return m.Contest.GetEndedAt() != 0 }

// Tournament returns the ID of the tournament that the match belongs to, or zero.
func (m *Match) Tournament() uint64 { return m.Contest.GetFixture().GetTournament() }

// ToMove returns who moves next: 1 the host, 2 the challenger.
func (m *Position) ToMove() uint32 {
	if turn := m.GetTurn(); turn != 0 {
		return turn
	}
	return 1 + m.GetPlies()%2
}

// Opponent returns the player who is not the given one.
func (m *Match) Opponent(player string) string {
	if player == m.Host {
		return m.Challenger
	}
	return m.Host
}

// Winner returns "none", "draw" or the name of a player.
func (m *Match) Winner() string {
	return [...]string{"none", m.Host, m.Challenger, "draw"}[m.Outcome%4]
}

// HighestNonce returns the highest nonce that the key can no longer use.
func (m *Key) HighestNonce() uint64 {
	highest := m.NonceFloor
	for _, gap := range m.NonceGaps {
		highest += gap
	}
	return highest
}

// A rating is provisional until it rests on this many matches and opponents.
const (
	establishedMatches   = 10
	establishedOpponents = 3
)

// Provisional reports whether the rating rests on too little to mean much.
func (m *Rating) Provisional() bool {
	return m.Wins+m.Draws+m.Losses < establishedMatches || m.Opponents < establishedOpponents
}

// Ended reports whether this is the tournament's final record.
func (m *Tournament) Ended() bool { return m.Progress.GetEndedAt() != 0 }

// Stopped reports whether the attempt takes no more checkpoints, and waits for its score.
func (m *Attempt) Stopped() bool { return m.StoppedAt != 0 }
