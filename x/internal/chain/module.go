package chain

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// Module describes one part of the state machine. Every field is optional.
type Module struct {
	Tables  []AnyTable
	Actions []AnyAction
	// Settle runs before the transactions of a block that brings the true time. It
	// stamps what waited for that time, and ends what is overdue.
	Settle func(ctx *Context, now Settlement)
	// NextDue returns the module's earliest deadline, at which the chain must settle.
	NextDue func(s State) (due int64, ok bool)

	// Backlog returns the work that the next block must set aside for CatchUp, which
	// its transactions then cannot have. While there is any, blocks follow each other
	// at once. The backlogs of all modules together must not be over MaxTxWork.
	Backlog func(s State) uint64
	// CatchUp does what no transaction has paid for. It runs after every Settle, and
	// takes no more work than Backlog gave for the state before the block.
	CatchUp func(ctx *Context, now Settlement, work uint64)
}

// Action describes one kind of action, whose message is an M.
type Action[M any] struct {
	// Of is the generated getter that finds this kind in a pb.Action.
	Of func(*pb.Action) *M
	// Work is what the action takes from a block's budget, and may depend on
	// nothing but its message. It is frozen once it is released.
	Work func(*M) uint64
	// Plays is set on an action that calls the rules of a board game. It names the game and
	// bounds the calls, each of which adds the work that the game declares for a move.
	Plays func(*M) (game string, calls int)
	// NeedsActiveKey refuses the action when a play key has signed it.
	NeedsActiveKey bool
	// Run performs the action for ctx.Signer. If it refuses, its writes are undone.
	Run func(ctx *Context, message *M) error

	// The rest is optional, and guides a node's mempool without changing any result.

	// Rows returns how many rows that stay the action may add, or lead to.
	Rows func(s State, message *M) int
	// Screen refuses a message that is sure to fail. It must not write. Without it, only
	// a message that is larger than any ordinary action is refused.
	Screen func(ctx *Context, message *M) error
	// Clock returns the ID of a running clock that the signer plays against, and whether
	// it waits for this action. It returns zero if there is none.
	Clock func(s State, signer string, message *M) (id uint64, waits bool)
}

// maxOrdinaryBytes is more than a challenge with the longest opening.
const maxOrdinaryBytes = 4 << 10

// AnyAction is an Action with any message. All methods but Describes must be given
// an action that it describes.
type AnyAction interface {
	Describes(action *pb.Action) bool
	WorkOf(action *pb.Action) uint64
	PlaysOf(action *pb.Action) (game string, calls int)
	Perform(ctx *Context, key *pb.Key, action *pb.Action) error
	RowsOf(s State, action *pb.Action) int
	ScreenOut(ctx *Context, action *pb.Action) error
	ClockOf(s State, signer string, action *pb.Action) (id uint64, waits bool)
}

// Describes reports whether an action is of this kind.
func (a *Action[M]) Describes(action *pb.Action) bool { return a.Of(action) != nil }

// WorkOf returns the work of an action.
func (a *Action[M]) WorkOf(action *pb.Action) uint64 { return a.Work(a.Of(action)) }

// PlaysOf returns what Plays does, or no calls.
func (a *Action[M]) PlaysOf(action *pb.Action) (game string, calls int) {
	if a.Plays == nil {
		return "", 0
	}
	return a.Plays(a.Of(action))
}

// Perform runs an action that the given key has signed.
func (a *Action[M]) Perform(ctx *Context, key *pb.Key, action *pb.Action) error {
	if a.NeedsActiveKey && !key.Active {
		return pb.Code_ACTIVE_KEY_NEEDED.Errorf("missing authority of %s@active: a play key cannot manage the account", ctx.Signer)
	}
	return a.Run(ctx, a.Of(action))
}

// RowsOf returns what Rows does, or zero.
func (a *Action[M]) RowsOf(s State, action *pb.Action) int {
	if a.Rows == nil {
		return 0
	}
	return a.Rows(s, a.Of(action))
}

// ScreenOut refuses an action that is sure to fail.
func (a *Action[M]) ScreenOut(ctx *Context, action *pb.Action) error {
	if a.Screen != nil {
		return a.Screen(ctx, a.Of(action))
	}
	if size := action.Size(); size > maxOrdinaryBytes {
		return pb.Code_TOO_LARGE.Errorf("the action has %d bytes, and a node takes at most %d for one of its kind", size, maxOrdinaryBytes)
	}
	return nil
}

// ClockOf returns what Clock does, or zero.
func (a *Action[M]) ClockOf(s State, signer string, action *pb.Action) (id uint64, waits bool) {
	if a.Clock == nil {
		return 0, false
	}
	return a.Clock(s, signer, a.Of(action))
}

// There are no fees, so a block is bounded by work: nanoseconds of one ordinary
// core. An action's work includes what it leaves to the next block's settlement.
// BenchmarkWorstBlocks compares these figures with what the actions really cost.
const (
	// RowsWork is for an action that touches a handful of rows.
	RowsWork = 100_000
	// ListWork is for one that walks a short list: an account's ratings, the
	// validators or an opening.
	ListWork = 500_000
	// ReplayWork is for one that replays a board game, or stores or drops a long run.
	ReplayWork = 3_000_000
	// MaxTxWork is the most for a whole transaction. Every block without a backlog has room for it.
	MaxTxWork = 300_000_000
)

// Fixed returns the Work of an action that always costs the same.
func Fixed[M any](work uint64) func(*M) uint64 { return func(*M) uint64 { return work } }

// OneRow is the Rows of an action that may add one.
func OneRow[M any](State, *M) int { return 1 }

// Base is the module of the rows and the action that belong to the chain as a whole.
var Base = Module{
	Tables: []AnyTable{&paramsTable, &countersTable, &timeTable},
	Actions: []AnyAction{
		&Action[pb.Wake]{Of: (*pb.Action).GetWake, Work: Fixed[pb.Wake](RowsWork), Run: wake},
	},
}

func wake(ctx *Context, _ *pb.Wake) error {
	ctx.NeedTime()
	ctx.Emit(&pb.Event{Type: "wake"})
	return nil
}
