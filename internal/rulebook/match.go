package rulebook

import pb "github.com/arcade/arcade/proto/arcade/v1"

// OpeningLimit returns the most moves in an opening under a version of the protocol.
func OpeningLimit(protocol uint32) int {
	if protocol < 2 {
		return pb.MaxOpeningMoves
	}
	return 64
}

// The reasons for the end of a match that the chain gives by itself. The others are
// the game's, or a player's.
const (
	ReasonTime = "time"
	// ReasonForfeit is a loss on time without a move, in a tournament.
	ReasonForfeit = "forfeit"
	// ReasonAbort and ReasonUnclaimed are those of a match that has no result.
	ReasonAbort     = "abort"
	ReasonUnclaimed = "unclaimed flag"
)

// Forfeited reports whether a player lost a tournament's match by never moving.
func Forfeited(m *pb.Match) bool {
	return m.Reason == ReasonForfeit && m.Tournament() != 0 && len(m.Contest.Fixture.Moved) < 2
}
