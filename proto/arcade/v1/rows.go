package arcadev1

// MaxOpeningMoves is the most moves in the opening of a challenge's terms.
const MaxOpeningMoves = 32

// maxShortClock is the longest total, or limit for a move, that makes a clock
// short. Short clocks stand still through an outage.
const maxShortClock int64 = 3600 * 1_000_000

// MaxSilence is the longest gap between settlements that is not an outage,
// under protocol 1.
const MaxSilence int64 = 15 * 1_000_000

// ShortClock reports whether the terms have a short clock.
func (m *Terms) ShortClock() bool {
	length := max(m.Total, m.PerMove)
	return length != 0 && length <= maxShortClock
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
