package council

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

// Module holds what the council needs from the other modules.
type Module struct {
	// Account returns an account, or refuses.
	Account func(s chain.State, name string) (*pb.Account, error)
	// Suspend bars an account from play and from the leaderboards, or lifts the bar.
	Suspend func(ctx *chain.Context, name string, suspended bool)
}

// Describe returns the module's descriptor.
func (mod Module) Describe() chain.Module {
	return chain.Module{
		Tables: []chain.AnyTable{&validators, &proposals},
		Actions: []chain.AnyAction{
			&chain.Action[pb.Change]{Of: (*pb.Action).GetPropose, Work: chain.Fixed[pb.Change](chain.ListWork), NeedsActiveKey: true, Run: mod.propose, Rows: chain.OneRow[pb.Change]},
			&chain.Action[pb.Vote]{Of: (*pb.Action).GetVote, Work: chain.Fixed[pb.Vote](chain.ListWork), NeedsActiveKey: true, Run: mod.vote},
			&chain.Action[pb.Ready]{Of: (*pb.Action).GetReady, Work: chain.Fixed[pb.Ready](chain.ListWork), NeedsActiveKey: true, Run: mod.ready},
		},
		Settle:  settleProposals,
		NextDue: nextExpiry,
	}
}
