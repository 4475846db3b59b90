// Package tournament runs competitions: it takes entries, pairs the entrants, begins
// their matches, and keeps the standings.
//
// Actions and results only change a few rows and mark the tournament as due. The rest
// happens in steps, for which a block sets work aside. So no number or size of
// tournaments makes a block dearer than its budget.
package tournament

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

// Module holds what tournaments need from the other modules.
type Module struct {
	// Account returns an account, or refuses a name that has none.
	Account func(s chain.State, name string) (*pb.Account, error)
	// CompleteTerms fills in the defaults of a match's terms, or refuses them.
	CompleteTerms func(ctx *chain.Context, mode *game.BoardMode, asked *pb.Terms) (*pb.Terms, error)
	// BeginMatch sets up and stores a match that has its players, its ID and its terms.
	BeginMatch func(ctx *chain.Context, m *pb.Match)
}

// entryWork pays for reading the largest tournament from the disk.
const entryWork = 1_000_000

// Describe returns the module's descriptor.
func (mod Module) Describe() chain.Module {
	return chain.Module{
		Tables: []chain.AnyTable{&tournaments, &progresses, &entrants, &results},
		Actions: []chain.AnyAction{
			&chain.Action[pb.TournamentTerms]{Of: (*pb.Action).GetOrganise, Work: organiseWork, Plays: organisePlays, Run: mod.organise, Rows: chain.OneRow[pb.TournamentTerms], Screen: checkSizes},
			&chain.Action[pb.Entry]{Of: (*pb.Action).GetJoin, Work: chain.Fixed[pb.Entry](entryWork), Run: mod.join, Rows: entryRows},
			&chain.Action[pb.Entry]{Of: (*pb.Action).GetLeave, Work: chain.Fixed[pb.Entry](entryWork), Run: leave},
			// It writes the tournament's row again, book and all.
			&chain.Action[pb.Direct]{Of: (*pb.Action).GetDirect, Work: chain.Fixed[pb.Direct](chain.ReplayWork), Run: direct},
		},
		NextDue: nextDue,
		Backlog: backlog,
		CatchUp: mod.catchUp,
	}
}

func nextDue(s chain.State) (int64, bool) {
	for _, p := range progresses.List(s, chain.Under(dueTimes), 1) {
		return p.Due, true
	}
	return 0, false
}

func event(t *pb.Tournament, kind, by, detail string) *pb.Event {
	return &pb.Event{Type: kind, By: by, Game: t.Terms.Game, Id: t.Id, Detail: detail, Tournament: t.Id}
}
