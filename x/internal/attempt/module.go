// Package attempt referees the paced runs of score contests. A player commits the
// inputs of each leg as it is played, and only then gets the chance of a later one.
//
// No action claims a score. An attempt that has stopped, by its last checkpoint or by
// silence, waits in a queue until a block has set work aside to replay it.
package attempt

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	// beginWork includes reading the contest's terms, which may be long.
	beginWork = 1_000_000
	// checkpointWork includes the settlement that judges a checkpoint and draws its chance.
	checkpointWork = 150_000
)

// Module holds what attempts need from the other modules.
type Module struct {
	// Account returns an account that exists.
	Account func(s chain.State, name string) *pb.Account
	// Spend uses one of the signer's attempts in a contest on the run with an ID, and returns the contest.
	Spend func(ctx *chain.Context, contest, run uint64) (*pb.Tournament, error)
	// Keep stores an attempt's run for good, and counts it in its contest.
	Keep func(ctx *chain.Context, run *pb.Run)
	// HasRun reports whether a run with an ID is kept.
	HasRun func(s chain.State, id uint64) bool
}

// Describe returns the module's descriptor.
func (mod Module) Describe() chain.Module {
	return chain.Module{
		Tables: []chain.AnyTable{&attempts, &legs, &rests},
		Actions: []chain.AnyAction{
			&chain.Action[pb.BeginAttempt]{Of: (*pb.Action).GetAttempt, Work: chain.Fixed[pb.BeginAttempt](beginWork), Run: mod.begin, Rows: chain.OneRow[pb.BeginAttempt]},
			&chain.Action[pb.Checkpoint]{
				Of: (*pb.Action).GetCheckpoint, Work: chain.Fixed[pb.Checkpoint](checkpointWork), Run: mod.checkpoint, Screen: screenCheckpoint, Clock: clockOf,
			},
		},
		Settle:  settle,
		NextDue: nextDue,
		Backlog: backlog,
		CatchUp: mod.catchUp,
	}
}

// event is one for the streams of the player and the contest, as well as the attempt's own.
func event(a *pb.Attempt, kind, detail string) *pb.Event {
	return &pb.Event{Type: kind, By: a.Player, Game: a.Game, Id: a.Id, Detail: detail, Tournament: a.Tournament}
}
