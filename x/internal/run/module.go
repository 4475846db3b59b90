package run

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

// Module holds what runs need from the other modules.
type Module struct {
	// Account returns an account that exists.
	Account func(s chain.State, name string) *pb.Account
	// Enter ranks a run, and reports whether it is its player's new best.
	Enter func(ctx *chain.Context, run *pb.Run) bool
}

// Describe returns the module's descriptor.
func (mod Module) Describe() chain.Module {
	return chain.Module{
		Tables: []chain.AnyTable{&tickets, &runs},
		Actions: []chain.AnyAction{
			&chain.Action[pb.Start]{Of: (*pb.Action).GetStart, Work: chain.Fixed[pb.Start](chain.RowsWork), Run: start},
			&chain.Action[pb.Submit]{Of: (*pb.Action).GetSubmit, Work: submitWork, Run: mod.submit, Rows: chain.OneRow[pb.Submit], Screen: screenRun},
			&chain.Action[pb.Import]{Of: (*pb.Action).GetImport, Work: chain.Fixed[pb.Import](chain.ReplayWork), Plays: importPlays, Run: importRecord, Rows: chain.OneRow[pb.Import], Screen: screenRecord},
		},
		Settle: func(ctx *chain.Context, now chain.Settlement) {
			settleTickets(ctx, now.SettledAt)
			mod.settleRuns(ctx, now.SettledAt)
		},
	}
}

// submitWork caps what is declared, so that a sum of works cannot overflow.
func submitWork(action *pb.Submit) uint64 {
	return chain.ReplayWork + min(action.Work, chain.MaxTxWork)
}

func importPlays(action *pb.Import) (string, int) {
	return action.Game, chain.ReplayCalls(action.Moves)
}
