package machine

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/council"
)

// There are no fees, so a block is bounded by work: nanoseconds of one ordinary
// core, judged from a transaction's bytes alone. An action's work includes what it
// leaves to the next block's settlement.
const (
	txWork   = 60_000
	byteWork = 50
	moveWork = 40_000
	// rowsWork is for an action that touches a handful of rows.
	rowsWork = 100_000
	// listWork is for one that walks an account's keys or ratings, the validators or an opening.
	listWork = 500_000
	// replayWork is for one that replays a board game, or stores or drops a long run.
	replayWork = 3_000_000

	maxTxWork = council.MinBlockWork
)

func actionWork(action *pb.Action) uint64 {
	switch a := action.Kind.(type) {
	case *pb.Action_Move:
		return moveWork
	case *pb.Action_Submit:
		return replayWork + min(a.Submit.Work, maxTxWork)
	case *pb.Action_Undo, *pb.Action_Import:
		return replayWork
	case *pb.Action_Restart, *pb.Action_Challenge, *pb.Action_Accept, *pb.Action_DeclareBot,
		*pb.Action_Authorize, *pb.Action_ReplaceKey, *pb.Action_Propose, *pb.Action_Vote, *pb.Action_Ready:
		return listWork
	}
	return rowsWork
}
