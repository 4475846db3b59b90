package account

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

// keysWork is for an action that walks an account's keys, and may retire them all.
const keysWork = 1_000_000

// Module holds what accounts need from the other modules.
type Module struct {
	IsValidator func(s chain.State, name string) bool
	// MarkBot moves a player's ratings among the bots, or among the people.
	MarkBot func(ctx *chain.Context, player string, bot bool)
}

// Describe returns the module's descriptor.
func (mod Module) Describe() chain.Module {
	return chain.Module{
		Tables: []chain.AnyTable{&accounts, &keys},
		Actions: []chain.AnyAction{
			&chain.Action[pb.CreateAccount]{Of: (*pb.Action).GetCreateAccount, Work: chain.Fixed[pb.CreateAccount](chain.RowsWork), NeedsActiveKey: true, Run: mod.invite},
			&chain.Action[pb.Authorize]{Of: (*pb.Action).GetAuthorize, Work: chain.Fixed[pb.Authorize](keysWork), NeedsActiveKey: true, Run: authorize, Rows: chain.OneRow[pb.Authorize]},
			&chain.Action[pb.Revoke]{Of: (*pb.Action).GetRevoke, Work: chain.Fixed[pb.Revoke](chain.RowsWork), NeedsActiveKey: true, Run: revoke},
			&chain.Action[pb.ReplaceKey]{Of: (*pb.Action).GetReplaceKey, Work: chain.Fixed[pb.ReplaceKey](keysWork), NeedsActiveKey: true, Run: replaceKey},
			&chain.Action[pb.SetContract]{Of: (*pb.Action).GetSetContract, Work: chain.Fixed[pb.SetContract](chain.RowsWork), NeedsActiveKey: true, Run: setContract},
			&chain.Action[pb.DeclareBot]{Of: (*pb.Action).GetDeclareBot, Work: chain.Fixed[pb.DeclareBot](chain.ListWork), NeedsActiveKey: true, Run: mod.declareBot},
		},
	}
}
