package tournament

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// These are released, and a frozen history that met each of them would be too large.
// Another value needs another protocol.
func TestTheBoundsAndTheWorkOfStepsArePinned(t *testing.T) {
	for name, pin := range map[string][2]int64{
		"blockShare": {blockShare, 45_000_000}, "stepWork": {stepWork, 2_000_000}, "entrantWork": {entrantWork, 28_000},
		"pairWork": {pairWork, 400}, "resultWork": {resultWork, 100_000}, "matchWork": {matchWork, 500_000},
		"latestTime": {latestTime, 8e15}, "MaxEntrants": {rulebook.MaxEntrants, 256}, "MaxMatches": {rulebook.MaxMatches, 20_000},
		"MaxScoreEntrants": {rulebook.MaxScoreEntrants, 1000}, "MaxAttempts": {rulebook.MaxAttempts, 5000},
		"MaxAttemptsEach": {rulebook.MaxAttemptsEach, 100}, "MaxTournamentName": {rulebook.MaxTournamentName, 80},
		"MaxRemovalReason": {rulebook.MaxRemovalReason, 120}, "MaxOpenings": {rulebook.MaxOpenings, 1000},
		"MaxBookBytes": {rulebook.MaxBookBytes, 65_536}, "MaxInterventions": {rulebook.MaxInterventions, 300},
		"MaxEntered": {rulebook.MaxEntered, 64},
	} {
		if pin[0] != pin[1] {
			t.Errorf("%s is %d, and was released as %d", name, pin[0], pin[1])
		}
	}
}

// The frozen histories have only small fields, in which the pairing has little to choose.
func TestTheSwissPairingsOfLargerFieldsArePinned(t *testing.T) {
	all, terms := sha256.New(), &pb.TournamentTerms{Pairings: &pb.PairingTerms{Games: 1}}
	for size := range uint32(32) {
		var field []*pb.Entrant
		for seed := range size + 2 {
			field = append(field, &pb.Entrant{Seed: seed + 1})
		}
		for round := range 2 * size {
			pairs, bye := pairSwiss((&step{Tournament: &pb.Tournament{Terms: terms}}).byPoints(field))
			for _, pair := range pairs {
				fmt.Fprintln(all, pair[0].Seed, pair[1].Seed)
				tally(terms, &pb.Result{Kind: pb.ResultKind_RESULT_PLAYED, Outcome: 1 + (pair[0].Seed*pair[1].Seed+round)%3}, pair[0], pair[1])
			}
			if bye != nil {
				bye.Byes++
			}
		}
	}
	if sum := fmt.Sprintf("%x", all.Sum(nil)); sum != "74366e0a8341a3f3c0885e194c4dc71c826e0f9cc21f364a0110f61b448fc80d" {
		t.Errorf("the pairings hash to %s", sum)
	}
}
