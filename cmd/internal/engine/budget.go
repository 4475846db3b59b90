package engine

import (
	"cmp"
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

const (
	// DefaultMargin covers a move's way into a block on a nearby node.
	DefaultMargin = 300 * time.Millisecond
	// DefaultMoveTime is for a match with no clock or a long one.
	DefaultMoveTime = 5 * time.Second
	// movesAhead is how many more moves a total is expected to last for.
	movesAhead = 25
	// movesAheadWithLimit is fewer, because a limit for each move already spreads the total.
	movesAheadWithLimit = 8
	// grace is how far past twice its budget an engine may think before it is held to hang.
	grace = 5 * time.Second
)

// Clock is a player's time in a match. The zero Clock sets no limit.
type Clock struct {
	Total, Increment, PerMove time.Duration
	// Deadline is when the player's time runs out.
	Deadline time.Time
	// TotalLeft is what remains of the total, where that is not the time until the
	// deadline: under a limit for each move, and on a first move that is not charged.
	TotalLeft time.Duration
}

// Short reports whether the clock is an hour or less, so that the players stay at the board.
func (c Clock) Short() bool {
	return (&pb.Terms{Total: c.Total.Microseconds(), PerMove: c.PerMove.Microseconds()}).ShortClock()
}

// plan returns what an engine is told, and how long its answer is waited for.
func (c *Command) plan(clock Clock, now time.Time) (budget game.Budget, limit time.Duration) {
	budget.Move = cmp.Or(c.MoveTime, DefaultMoveTime)
	if clock.Deadline.IsZero() {
		return budget, 2*budget.Move + grace
	}
	left := clock.Deadline.Sub(now)
	margin := min(c.Margin, left/2)
	share := min(left, cmp.Or(clock.PerMove, left))
	share -= min(margin, share/2)
	// To an engine, zero can mean no limit.
	budget.Left = max(share, time.Millisecond)
	if clock.Total != 0 {
		budget.Match, budget.Left = clock.Total, max(cmp.Or(clock.TotalLeft, left)-margin, time.Millisecond)
		ahead := time.Duration(movesAhead)
		if clock.PerMove != 0 {
			ahead = movesAheadWithLimit
		}
		// The increment comes only after the move, so the move cannot spend it all.
		share = min(share, budget.Left/ahead+clock.Increment, budget.Left/2)
	}
	if c.MoveTime != 0 || !clock.Short() {
		share = min(share, budget.Move)
	}
	budget.Move = max(share, time.Millisecond)
	return budget, min(2*budget.Move+grace, left-margin/2)
}
