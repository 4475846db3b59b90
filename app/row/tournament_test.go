package row

import (
	"fmt"
	"testing"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func TestWhoeverWasRemovedDoesNotWin(t *testing.T) {
	const removed, left = pb.Withdrawal_WITHDRAWAL_REMOVED, pb.Withdrawal_WITHDRAWAL_LEFT
	place := func(rank uint32, player string, halves uint64, out pb.Withdrawal) *pb.Entrant {
		return &pb.Entrant{Rank: rank, Player: player, Halves: halves, Withdrawal: out}
	}
	for want, standings := range map[string][]*pb.Entrant{
		"[ann]":    {place(1, "ann", 4, left), place(2, "ben", 2, 0)},
		"[ben]":    {place(1, "ann", 4, removed), place(1, "ben", 4, 0), place(3, "cy", 2, 0)},
		"[ben cy]": {place(1, "ann", 4, removed), place(2, "ben", 2, 0), place(2, "cy", 2, 0), place(4, "dan", 1, 0)},
		"[]":       {place(1, "ann", 4, removed), place(2, "ben", 0, 0)},
	} {
		finished := &pb.Tournament{Terms: new(pb.TournamentTerms), Progress: &pb.Progress{Status: pb.TournamentStatus_FINISHED}, Standings: standings}
		if got := fmt.Sprint(TournamentSummaryOf(finished).Winners); got != want {
			t.Errorf("the winners are %s, want %s", got, want)
		}
	}
}
