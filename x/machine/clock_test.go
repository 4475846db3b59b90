package machine

import (
	"testing"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
	"github.com/arcade/arcade/x/internal/match"
)

func TestAClockRunsOutOnAChainTooBusyForWakes(t *testing.T) {
	c := newTestChain(t)
	id := c.challenge(&pb.Terms{Total: chain.Minute, Rated: true}, pb.Starter_SENDER)
	c.must("bob", accept(id))
	deadline := c.now + chain.Minute
	for c.now < deadline+2*chain.Second {
		if c.view().Match(id).Ended() && c.now < deadline {
			t.Fatal("the clock ran out early")
		}
		c.now += chain.Second
		c.must("alice", &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{}})
	}
	if m := c.view().Match(id); !m.Ended() || m.Winner() != "bob" || m.Reason != "time" {
		t.Fatalf("alice kept the chain busy, and her clock stood still: %v", m)
	}
}

func TestIncrementsCannotOverflowAClock(t *testing.T) {
	c := newTestChain(t)
	id := c.challenge(&pb.Terms{Total: match.MaxClock, Increment: match.MaxIncrement, Takebacks: true}, pb.Starter_SENDER)
	c.must("bob", accept(id))
	for range match.MaxRemaining / match.MaxIncrement {
		c.must("alice", &pb.Action_Move{Move: act("alice", "bob", id, "alice", "a1")}, &pb.Action_Undo{Undo: act("alice", "bob", id, "alice", "")})
		c.must("bob", &pb.Action_Undo{Undo: act("alice", "bob", id, "bob", "")})
	}
	if left := c.view().Match(id).Contest.Clock.Remaining[0]; left != match.MaxRemaining {
		t.Fatalf("alice has %d left, want %d", left, match.MaxRemaining)
	}
}

func TestMoreDeadlinesThanOneSettlementTakesBringAnotherBlock(t *testing.T) {
	const count = chain.MaxOverdue + 1
	c := newTestChain(t)
	c.must("alice", &pb.Action_Propose{Propose: &pb.Change{Kind: &pb.Change_SetLimits{SetLimits: &pb.Limits{RunningMatches: count}}}})
	for range count {
		c.must("bob", accept(c.challenge(&pb.Terms{Total: chain.Day}, pb.Starter_SENDER)))
	}
	c.block()
	c.now += 2 * chain.Day
	c.block(Decode(pb.WakeTx("test", c.header.Height+1)))
	for _, want := range []int{1, 0} {
		c.block()
		if left := len(c.view().Running("", 0, count)); left != want || c.view().Time().Unsettled != (want > 0) {
			t.Fatalf("%d matches are left, want %d; the time is %v", left, want, c.view().Time())
		}
	}
}
