package match

import (
	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

// The bounds of a match's clock.
const (
	MinClock     = chain.Second
	MaxClock     = 30 * chain.Day
	MaxIncrement = chain.Day
	// MaxRemaining is the most that a clock holds. Only takebacks can bring it there.
	MaxRemaining = 400 * chain.Day
	// DefaultRatedClock is the limit for each move of a rated match that names no
	// clock. Without one, a player who is losing could walk away.
	DefaultRatedClock = 3 * chain.Day
)

// CompleteTerms returns terms with their defaults filled in, or says why no match can have them.
func CompleteTerms(ctx *chain.Context, mode *game.BoardMode, asked *pb.Terms) (*pb.Terms, error) {
	var terms pb.Terms
	if asked != nil {
		terms = *asked
	}
	if terms.Rated && terms.Total == 0 && terms.PerMove == 0 {
		terms.PerMove = DefaultRatedClock
	}
	inRange := func(clock int64) bool { return clock == 0 || clock >= MinClock && clock <= MaxClock }
	opening := chain.SplitMoves(terms.Opening)
	switch {
	case terms.Rated && terms.Takebacks:
		return nil, pb.Code_BAD_TERMS.Errorf("a rated match has no takebacks")
	case !inRange(terms.Total) || !inRange(terms.PerMove):
		return nil, pb.Code_BAD_TERMS.Errorf("a clock gives from 1 second to %d days", MaxClock/chain.Day)
	case terms.Increment < 0 || terms.Increment > MaxIncrement:
		return nil, pb.Code_BAD_TERMS.Errorf("an increment is at most a day")
	case terms.Total == 0 && terms.Increment != 0:
		return nil, pb.Code_BAD_TERMS.Errorf("an increment needs a total to be added to")
	case terms.Total != 0 && terms.PerMove != 0 && ctx.Protocol < 2:
		return nil, pb.Code_BAD_TERMS.Errorf("a total together with a limit for each move needs protocol 2, and this chain runs protocol %d", ctx.Protocol)
	case len(opening) > rulebook.OpeningLimit(ctx.Protocol):
		return nil, pb.Code_BAD_TERMS.Errorf("an opening has at most %d moves", rulebook.OpeningLimit(ctx.Protocol))
	case terms.DrawAfter != 0 && terms.DrawAfter <= uint32(len(opening)):
		return nil, pb.Code_BAD_TERMS.Errorf("a draw after %d moves leaves none to play, since the opening has %d", terms.DrawAfter, len(opening))
	}
	board, err := chain.Replay(mode, opening)
	if err != nil {
		return nil, pb.Code_BAD_TERMS.Errorf("the opening is not legal: %s", err)
	}
	if board.Outcome != game.Open {
		return nil, pb.Code_BAD_TERMS.Errorf("the opening ends the game")
	}
	terms.Opening = board.Log
	return &terms, nil
}
