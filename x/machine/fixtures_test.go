package machine

import (
	"fmt"
	"testing"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

func TestASettlementEndsOnlySoManyMatchesOfTournaments(t *testing.T) {
	c := newTestChain(t)
	// Each tournament has one match, and an account organises and enters only so many.
	const groups, each = 9, rulebook.MaxOrganised
	for group := range groups {
		host, guest := fmt.Sprint("host", group), fmt.Sprint("guest", group)
		for _, name := range []string{host, guest} {
			c.must(name, &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: name, PublicKey: publicOf(name)}})
		}
		var organise, join, start []pb.ActionKind
		for range each {
			pairings := &pb.PairingTerms{Match: &pb.Terms{PerMove: chain.Day}, Games: 1}
			organise = append(organise, &pb.Action_Organise{Organise: &pb.TournamentTerms{Name: "Cup", Game: "tictactoe", Pairings: pairings}})
		}
		for _, id := range c.must(host, organise...).Ids {
			join = append(join, &pb.Action_Join{Join: &pb.Entry{Tournament: id}})
			start = append(start, &pb.Action_Direct{Direct: &pb.Direct{Tournament: id, Power: pb.Power_POWER_START}})
		}
		c.must(guest, join...)
		c.must(host, append(join, start...)...)
	}
	rest := func() {
		for c.view().Time().Unsettled {
			c.block()
		}
	}
	rest()
	var resignations []*Tx
	for i, m := range c.view().Running("", 0, groups*each) {
		resignations = append(resignations, c.sign(m.Host, m.Host, uint64(c.now)+uint64(i), &pb.Action_Resign{Resign: act(m.Host, m.Challenger, m.Id, m.Host, "")}))
	}
	c.block(resignations...)
	c.block()
	if ended := len(c.view().Records("", 0, groups*each)); ended != chain.MaxOverdue {
		t.Errorf("one settlement ended %d matches", ended)
	}
	rest()
	if ended, live := c.view().Records("", 0, groups*each), c.view().Tournaments(TournamentFilter{Live: true}, 0, 1); len(ended) != groups*each || len(live) > 0 {
		t.Errorf("in the end there are %d records, and these go on: %v", len(ended), live)
	}
}
