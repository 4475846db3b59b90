package machine

import (
	"fmt"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/account"
	"github.com/arcade/arcade/x/internal/attempt"
	"github.com/arcade/arcade/x/internal/chain"
	"github.com/arcade/arcade/x/internal/council"
	"github.com/arcade/arcade/x/internal/ladder"
	"github.com/arcade/arcade/x/internal/match"
	"github.com/arcade/arcade/x/internal/run"
	"github.com/arcade/arcade/x/internal/tournament"
)

// Modules do not import each other, so each is handed what it needs of the others.
var (
	ladderModule  = ladder.Module{Account: account.Existing}
	councilModule = council.Module{Account: account.Get, Suspend: suspend}
	matchModule   = match.Module{
		CheckInPlay: account.CheckInPlay, Score: ladderModule.Score,
		CheckAbort: tournament.CheckAbort, Report: tournament.EndMatch,
	}
	tournamentModule = tournament.Module{Account: account.Get, CompleteTerms: match.CompleteTerms, BeginMatch: match.Begin}
)

// modules are settled in this order, which is therefore part of the protocol.
var modules = []chain.Module{
	matchModule.Describe(),
	run.Module{Account: account.Existing, Enter: ladderModule.Enter}.Describe(),
	account.Module{IsValidator: council.IsValidator, MarkBot: ladder.MarkBot}.Describe(),
	ladderModule.Describe(),
	councilModule.Describe(),
	attempt.Module{Account: account.Existing, Spend: tournamentModule.BeginAttempt, Keep: keepAttempt, HasRun: run.Has}.Describe(),
	tournamentModule.Describe(),
	chain.Base,
}

func keepAttempt(ctx *chain.Context, record *pb.Run) {
	run.KeepPaced(ctx, record)
	tournament.EndAttempt(ctx, record.Paced.Tournament, record, record.SubmittedAt)
}

func suspend(ctx *chain.Context, name string, suspended bool) {
	account.Suspend(ctx, name, suspended)
	ladder.Suspend(ctx, name, suspended)
	// Anyone could accept them, and win on time.
	match.WithdrawAll(ctx, name)
}

// descriptorOf returns the descriptor of an action that is not empty.
func descriptorOf(action *pb.Action) chain.AnyAction {
	for _, module := range modules {
		for _, descriptor := range module.Actions {
			if descriptor.Describes(action) {
				return descriptor
			}
		}
	}
	panic(fmt.Sprintf("no module describes %T", action.Kind))
}

func tableOf(key string) (chain.AnyTable, error) {
	for _, module := range modules {
		for _, table := range module.Tables {
			if table.Owns(key) {
				return table, nil
			}
		}
	}
	return nil, fmt.Errorf("the row %.80q is of no table that this program knows: a newer release may have written it", key)
}

// nextDue returns the earliest deadline of any module.
func nextDue(s chain.State) (int64, bool) {
	var first chain.Earliest
	for _, module := range modules {
		if module.NextDue == nil {
			continue
		}
		if due, ok := module.NextDue(s); ok {
			first.Add(due)
		}
	}
	return first.Due, first.Any
}

// backlogs returns the work that the next block sets aside for each module, and for all.
func backlogs(s chain.State) (each []uint64, all uint64) {
	each = make([]uint64, len(modules))
	for i, module := range modules {
		if module.Backlog != nil {
			each[i] = module.Backlog(s)
			all += each[i]
		}
	}
	return each, all
}

// txBudget returns the work that the next block has for transactions.
func txBudget(s chain.State, params *pb.Params) uint64 {
	_, setAside := backlogs(s)
	return params.Limits.BlockWork - min(setAside, params.Limits.BlockWork)
}
