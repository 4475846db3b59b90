package match

import (
	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	// plainMoveWork is for a move in a plain game.
	plainMoveWork = 60_000
	// endingWork is for an action that may end a match, whose record and ratings must then be written.
	endingWork = 200_000
)

// Module holds what matches need from the other modules.
type Module struct {
	// CheckInPlay refuses an account that does not exist, or is suspended.
	CheckInPlay func(s chain.State, name string) error
	// Score counts a match that has ended, and returns how it changed the host's
	// and the challenger's ratings if it was rated.
	Score func(ctx *chain.Context, ended *pb.Match) []*pb.RatingChange
	// CheckAbort refuses unless a tournament's matches may be aborted now.
	CheckAbort func(s chain.State, tournament uint64) error
	// Report gives a tournament the record of one of its matches.
	Report func(ctx *chain.Context, ended *pb.Match)
}

// Describe returns the module's descriptor.
func (mod Module) Describe() chain.Module {
	return chain.Module{
		Tables: []chain.AnyTable{&matches, &challenges, &clockStarts},
		Actions: []chain.AnyAction{
			&chain.Action[pb.Act]{Of: (*pb.Action).GetMove, Work: moveWork, Plays: actPlays(1), Run: move, Clock: clockOf},
			&chain.Action[pb.Create]{Of: (*pb.Action).GetCreate, Work: chain.Fixed[pb.Create](chain.RowsWork), Plays: createPlays, Run: mod.create, Rows: chain.OneRow[pb.Create]},
			&chain.Action[pb.Act]{Of: (*pb.Action).GetRestart, Work: chain.Fixed[pb.Act](chain.ListWork), Plays: actPlays(longestOpening), Run: restart},
			&chain.Action[pb.Act]{Of: (*pb.Action).GetClose, Work: chain.Fixed[pb.Act](endingWork), Run: closeGame},
			&chain.Action[pb.Act]{Of: (*pb.Action).GetUndo, Work: chain.Fixed[pb.Act](chain.ReplayWork), Plays: actPlays(game.MaxMoves), Run: undo},
			&chain.Action[pb.Act]{Of: (*pb.Action).GetResign, Work: chain.Fixed[pb.Act](endingWork), Run: resign},
			&chain.Action[pb.Act]{Of: (*pb.Action).GetDraw, Work: chain.Fixed[pb.Act](endingWork), Run: draw},
			&chain.Action[pb.Act]{Of: (*pb.Action).GetAbort, Work: chain.Fixed[pb.Act](endingWork), Run: mod.abort},
			&chain.Action[pb.Act]{Of: (*pb.Action).GetClaim, Work: chain.Fixed[pb.Act](endingWork), Run: claim, Clock: clockOf},
			&chain.Action[pb.Act]{Of: (*pb.Action).GetDeclineOffer, Work: chain.Fixed[pb.Act](chain.RowsWork), Run: declineOffer},
			// The row of a challenge goes, but the match that it leads to stays.
			&chain.Action[pb.Invite]{Of: (*pb.Action).GetChallenge, Work: chain.Fixed[pb.Invite](chain.ListWork), Plays: challengePlays, Run: mod.challenge, Rows: chain.OneRow[pb.Invite]},
			&chain.Action[pb.Answer]{Of: (*pb.Action).GetAccept, Work: chain.Fixed[pb.Answer](chain.ListWork), Plays: acceptPlays, Run: accept},
			&chain.Action[pb.Answer]{Of: (*pb.Action).GetDecline, Work: chain.Fixed[pb.Answer](chain.RowsWork), Run: decline},
			&chain.Action[pb.Answer]{Of: (*pb.Action).GetWithdraw, Work: chain.Fixed[pb.Answer](chain.RowsWork), Run: withdraw},
		},
		Settle: func(ctx *chain.Context, now chain.Settlement) {
			mod.settleMatches(ctx, now)
			settleChallenges(ctx, now.SettledAt)
		},
		NextDue: nextDue,
	}
}

func moveWork(act *pb.Act) uint64 {
	if act.Id == 0 {
		return plainMoveWork
	}
	return endingWork
}

// longestOpening is the calls of the rules that set up a board and play any opening on it.
var longestOpening = 1 + rulebook.OpeningLimit(2)

func actPlays(calls int) func(*pb.Act) (string, int) {
	return func(act *pb.Act) (string, int) { return act.Game, calls }
}

func createPlays(create *pb.Create) (string, int) { return create.Game, 1 }

func challengePlays(invite *pb.Invite) (string, int) {
	return invite.Game, min(chain.ReplayCalls(invite.Terms.GetOpening()), longestOpening)
}

// acceptPlays cannot tell the game from the message, so it reckons with the dearest.
func acceptPlays(*pb.Answer) (string, int) { return chain.AnyGame, longestOpening }

func clockOf(s chain.State, signer string, act *pb.Act) (id uint64, waits bool) {
	if act.Id == 0 || act.By != signer || signer != act.Host && signer != act.Challenger {
		return 0, false
	}
	// The index spares reading a finished match from the disk.
	if !s.Has(runningByPlayer.Name(signer).Number(act.Id)) {
		return 0, false
	}
	m := matches.Get(s, RowKey(act.Game, act.Host, act.Challenger, act.Id))
	if m.GetContest().GetClock() == nil {
		return 0, false
	}
	return m.Id, (awaited(m) == game.First) == (signer == m.Host)
}

func nextDue(s chain.State) (int64, bool) {
	var first chain.Earliest
	for _, m := range matches.List(s, chain.Under(shortDeadlines), 1) {
		known := s.Time()
		first.Add(int64(deadline(m.Contest.Clock)) + known.Outages)
		first.Add(chain.NextBeat(known))
	}
	for _, m := range matches.List(s, chain.Under(longDeadlines), 1) {
		first.Add(int64(deadline(m.Contest.Clock)))
	}
	for _, c := range challenges.List(s, chain.Under(expiries), 1) {
		first.Add(c.Expires)
	}
	return first.Due, first.Any
}
