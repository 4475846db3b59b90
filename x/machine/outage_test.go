package machine

import (
	"math/rand/v2"
	"testing"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	ms = chain.Millisecond
	// lostRound and twoLostRounds are how long a block waits for absent proposers.
	lostRound, twoLostRounds = 1300 * ms, 3600 * ms
)

// begin starts a match in which alice is to move.
func (c *testChain) begin(terms *pb.Terms) uint64 {
	id := c.challenge(terms, pb.Starter_SENDER)
	c.must("bob", accept(id))
	c.block()
	return id
}

// slowBlock commits a block that takes a while, and loses some rounds.
func (c *testChain) slowBlock(takes int64, rounds int32, txs ...*Tx) {
	c.now += takes
	c.block(txs...)
	c.header.LostRounds = rounds
}

func (c *testChain) wake() *Tx { return Decode(pb.WakeTx("test", c.header.Height+1)) }

// wait lets time pass on a healthy chain, and returns how many beats that took.
func (c *testChain) wait(length int64) (beats int) {
	for end := c.now + length; ; beats++ {
		due, ok := c.view().NextDue()
		if !ok || due > end {
			c.now = max(c.now, end)
			return beats
		}
		c.now = max(c.now, due)
		c.block(c.wake())
		c.block()
	}
}

func (c *testChain) left(id uint64) int64 {
	m := c.view().Match(id)
	if m.Ended() {
		return 0
	}
	left, _ := c.view().TimeLeft(m, c.now)
	return left
}

func (c *testChain) move(id uint64, by, cell string) *Tx {
	return c.sign(by, by, uint64(c.now), &pb.Action_Move{Move: act("alice", "bob", id, by, cell)})
}

// about allows for the millisecond that each block of a test takes.
func (c *testChain) about(what string, got, want int64) {
	c.Helper()
	if got < want-10*ms || got > want+10*ms {
		c.Errorf("%s: %d ms, want %d", what, got/ms, want/ms)
	}
}

func TestNoStopCostsMoreThanAQuarterOfWhatWasLeft(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 1))
	for _, total := range []int64{2 * chain.Second, 5 * chain.Second, 8 * chain.Second, 30 * chain.Second, chain.Minute, chain.Hour} {
		for _, stop := range []int64{700 * ms, 1400 * ms, 1600 * ms, 2300 * ms, 3 * chain.Second, 7 * chain.Second, 11 * chain.Second, 14 * chain.Second, chain.Day} {
			c := newTestChain(t)
			id := c.begin(&pb.Terms{Total: total})
			c.wait(chance.Int64N(min(total/4, chain.Minute)))
			before := c.left(id)
			c.now += stop
			if left, held := c.view().TimeLeft(c.view().Match(id), c.now); held && left < before || stop == chain.Day && !held {
				t.Errorf("%d ms into a stop, a clock that had %d ms shows %d, held %v", stop/ms, before/ms, left/ms, held)
			}
			c.block(c.wake())
			c.block()
			if cost := before - c.left(id); cost > max(before/4, 1500*ms)+2*ms {
				t.Errorf("a stop of %d ms cost %d ms of %d", stop/ms, cost/ms, before/ms)
			}
		}
	}
}

func TestAMoveThatWaitedThroughAStopIsInTime(t *testing.T) {
	for _, rounds := range []int32{0, 1, 4} {
		c := newTestChain(t)
		id := c.begin(&pb.Terms{PerMove: 5 * chain.Second})
		c.wait(3 * chain.Second)
		c.slowBlock(12*chain.Second, rounds, c.move(id, "alice", "b2"))
		c.block()
		if m := c.view().Match(id); m.Ended() || m.Position.Plies != 1 {
			t.Errorf("after %d lost rounds the match is %v", rounds, m)
		}
	}
}

func TestBeatsAreRareWhileMuchTimeIsLeft(t *testing.T) {
	c := newTestChain(t)
	c.begin(&pb.Terms{Total: 5 * chain.Minute})
	if beats := c.wait(4 * chain.Minute); beats > 24 {
		t.Errorf("four minutes took %d beats", beats)
	}
	c.wait(chain.Minute)
	if beats := c.wait(chain.Day); beats > 0 {
		t.Errorf("after the flag fell there were %d beats", beats)
	}
}

func TestLostRoundsGoBackOnlyToTheMatchesThatTheyHeldUp(t *testing.T) {
	const total = 30 * chain.Second
	c := newTestChain(t)
	moving, watching := c.begin(&pb.Terms{Total: total}), c.begin(&pb.Terms{Total: total})
	c.wait(200 * ms)
	c.slowBlock(twoLostRounds, 2, c.move(moving, "alice", "b2"))
	c.slowBlock(lostRound, 1)
	c.block()
	c.about("the mover is charged", total-c.view().Match(moving).Contest.Clock.Remaining[0], 200*ms)
	c.about("her opponent is charged", total-c.left(moving), 0)
	c.about("another match is charged", total-c.left(watching), 200*ms+twoLostRounds+lostRound)

	// Later blocks have nothing to do with the match.
	c.slowBlock(lostRound, 1)
	c.block()
	c.about("the opponent is then charged", total-c.left(moving), lostRound)
}

func TestARefundIsNeverMoreThanTheTurnTook(t *testing.T) {
	c := newTestChain(t)
	id := c.begin(&pb.Terms{Total: chain.Minute})
	c.slowBlock(100*ms, 3, c.move(id, "alice", "b2"))
	c.block()
	if left := c.view().Match(id).Contest.Clock.Remaining[0]; left != chain.Minute {
		t.Errorf("alice has %d ms", left/ms)
	}
}

// A player keeps the beat quick with a second match that is short of time, and a
// validator holds up every block that it can.
func TestOneValidatorCannotSlowTheClocks(t *testing.T) {
	for name, turn := range map[string]struct {
		takes  int64
		rounds int32
	}{"proposing late": {chain.Second, 0}, "skipping its turn": {lostRound, 1}, "splitting the vote": {lostRound + 500*ms, 1}} {
		c := newTestChain(t)
		id := c.begin(&pb.Terms{Total: chain.Minute})
		began := c.now
		for c.now < began+40*chain.Second {
			c.begin(&pb.Terms{Total: 3 * chain.Second})
			c.now, _ = c.view().NextDue()
			c.slowBlock(turn.takes, turn.rounds)
			c.block()
			c.slowBlock(turn.takes, turn.rounds)
			c.block()
		}
		c.about(name+" gave", c.left(id)-(chain.Minute-(c.now-began)), 0)
	}
}

func TestABacklogOfDeadlinesIsNoOutage(t *testing.T) {
	c := newTestChain(t)
	invite := &pb.Action_Challenge{Challenge: &pb.Invite{Game: "tictactoe", Lifetime: chain.Second}}
	id := c.begin(&pb.Terms{Total: chain.Hour})
	c.must("alice", invite)
	c.block()
	before := c.left(id)
	// The challenge is five seconds overdue when the chain looks, and the beat is not.
	c.slowBlock(6*chain.Second, 0, c.wake())
	c.block()
	c.about("alice is charged", before-c.left(id), 6*chain.Second)
}

func TestAStopAcrossTheUpgradeIsNotCharged(t *testing.T) {
	c := newTestChainAt(t, 1)
	id := c.begin(&pb.Terms{Total: chain.Minute})
	proposal := c.must("alice", raiseTo2).Ids[0]
	c.now += chain.Day
	c.must("alice", &pb.Action_Ready{Ready: &pb.Ready{Id: proposal}})
	c.block()
	c.about("alice has", c.left(id), chain.Minute)
	c.slowBlock(14*chain.Second, 0, c.wake())
	c.block()
	c.about("after another stop she has", c.left(id), chain.Minute)
}
