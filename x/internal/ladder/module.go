package ladder

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

// Module holds what the ladder needs from the other modules.
type Module struct {
	// Account returns an account that exists.
	Account func(s chain.State, name string) *pb.Account
}

// Describe returns the module's descriptor.
func (Module) Describe() chain.Module {
	return chain.Module{Tables: []chain.AnyTable{&bests, &ratings, &rivalries}}
}

// Reader answers questions about ranks.
type Reader struct{ state chain.State }

// Read returns the Reader of a state.
func Read(s chain.State) Reader { return Reader{s} }

// Suspend takes a player off every leaderboard, or puts them back. The rows stay.
func Suspend(ctx *chain.Context, player string, suspended bool) {
	for _, row := range Read(ctx.State).Ratings(player) {
		row.Suspended = suspended
		ratings.Put(ctx, row)
	}
	for _, row := range Read(ctx.State).Bests(player) {
		row.Suspended = suspended
		bests.Put(ctx, row)
	}
}
