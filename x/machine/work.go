package machine

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/council"
)

// There are no fees, so a block is bounded by work: nanoseconds of one ordinary
// core, judged from a transaction's bytes alone. An action's work includes what it
// leaves to the next block's settlement. BenchmarkWorstBlocks holds these figures
// against what the actions cost.
const (
	txWork   = 60_000
	byteWork = 50
	// moveWork is for a move in a plain game.
	moveWork = 60_000
	// rowsWork is for an action that touches a handful of rows.
	rowsWork = 100_000
	// endingWork is for one that may end a match, whose record and ratings must then be written.
	endingWork = 200_000
	// listWork is for one that walks an account's ratings, the validators or an opening.
	listWork = 500_000
	// keysWork is for one that walks an account's keys, and may retire them all.
	keysWork = 1_000_000
	// replayWork is for one that replays a board game, or stores or drops a long run.
	replayWork = 3_000_000

	maxTxWork = council.MinBlockWork
)

func actionWork(action *pb.Action) uint64 {
	switch a := action.Kind.(type) {
	case *pb.Action_Move:
		if a.Move.Id == 0 {
			return moveWork
		}
		return endingWork
	case *pb.Action_Resign, *pb.Action_Draw, *pb.Action_Close:
		return endingWork
	case *pb.Action_Authorize, *pb.Action_ReplaceKey:
		return keysWork
	case *pb.Action_Submit:
		return replayWork + min(a.Submit.Work, maxTxWork)
	case *pb.Action_Undo, *pb.Action_Import:
		return replayWork
	case *pb.Action_Restart, *pb.Action_Challenge, *pb.Action_Accept, *pb.Action_DeclareBot,
		*pb.Action_Propose, *pb.Action_Vote, *pb.Action_Ready:
		return listWork
	}
	return rowsWork
}
