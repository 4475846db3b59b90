package node_test

import (
	"slices"
	"testing"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// table is a real node whose clock the test moves on, with a challenge from alice to bob.
type table struct {
	*nodetest.Chain
	t       *testing.T
	id      uint64
	skipped time.Duration
}

func newTable(t *testing.T, clock string) *table {
	t.Parallel()
	b := &table{Chain: nodetest.Start(t, newGames, "alice", "bob"), t: t}
	invite := &pb.Invite{Game: "gomoku", To: "bob", Terms: must(row.ParseClock(clock))}
	b.id = must(b.Signer("alice").Send(t.Context(), &pb.Action_Challenge{Challenge: invite})).IDs[0]
	return b
}

func (b *table) skip(length time.Duration) {
	b.skipped += length
	node.SetClock(b.Home, b.skipped)
}

func (b *table) now() time.Time { return time.Now().Add(b.skipped) }

func (b *table) match() row.Match { return must(b.Match(b.t.Context(), b.id)) }

func (b *table) accept() pb.ActionKind { return &pb.Action_Accept{Accept: &pb.Answer{Id: b.id}} }

// send returns two moments, between which the chain has timed the action.
func (b *table) send(by string, action pb.ActionKind) (sent, answered time.Time) {
	signer := b.Signer(by)
	signer.Lifetime, sent = 5*time.Minute, b.now()
	must(signer.Send(b.t.Context(), action))
	return sent, b.now()
}

// What is charged is bounded by moments that the test observed, so load only widens that.
func TestAClockChargesThinkingButNeitherIdlingNorAnOutage(t *testing.T) {
	const total, slack, outage = 600_000, 100, time.Minute
	b := newTable(t, "10m+0s")

	b.skip(10 * time.Second)
	acceptSent, accepted := b.send("bob", b.accept())
	b.skip(2 * time.Second)
	moveSent, moved := b.send("alice", b.match().Move("alice", "h8"))
	clocks := b.match().Clocks
	least, most := moveSent.Sub(accepted).Milliseconds(), moved.Sub(acceptSent).Milliseconds()
	if charged := total - clocks.HostMS; charged < least-slack || charged > most+slack {
		t.Errorf("alice thought for %d to %d ms, and was charged %d", least, most, charged)
	}
	if charged := total - clocks.ChallengerMS; charged > b.now().Sub(moveSent).Milliseconds()+slack {
		t.Errorf("bob was charged %d ms of alice's thought", charged)
	}

	b.Stop()
	b.skip(outage)
	b.Restart()
	b.send("bob", b.match().Move("bob", "h9"))
	if charged := total - b.match().Clocks.ChallengerMS; charged > (b.now().Sub(moveSent)-outage).Milliseconds()+slack {
		t.Errorf("the outage cost bob %d ms", charged)
	}
}

// The node's own timer is under test here, so the clock is real, and the shortest there is.
func TestAClockLapsesWithNobodyThereAndTheChainThenRests(t *testing.T) {
	b, ctx := newTable(t, "1s/move"), testkit.Context(t)
	accepted := must(b.Signer("bob").Send(ctx, b.accept()))
	for update, err := range b.Watch(ctx, client.Topic{Match: b.id}, accepted.Height) {
		if slices.ContainsFunc(must(update, err).Events, func(e *pb.Event) bool { return e.Type == "finish" }) {
			break
		}
	}
	m := b.match()
	if late := m.EndedAt.Sub(m.StartedAt) - time.Second; m.Winner != "bob" || m.Reason != "time" || late < 0 || late > 2*time.Second {
		t.Errorf("%s won by %s, %s after the deadline", m.Winner, m.Reason, late)
	}

	var idle row.Info
	testkit.Eventually(t, "the latest hash is signed", func() bool {
		idle = must(b.Info(ctx))
		return must(b.Block(ctx, idle.Height)).AppHash == idle.AppHash
	})
	const twoBeats = 800 * time.Millisecond
	time.Sleep(twoBeats) // Only waiting can show that nothing comes.
	if height := must(b.Info(ctx)).Height; height != idle.Height {
		t.Errorf("the idle chain grew from %d to %d", idle.Height, height)
	}
}
