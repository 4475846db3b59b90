package node_test

import (
	"bytes"
	"encoding/hex"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

func wantSkew(t *testing.T, status row.Node, want time.Duration) {
	t.Helper()
	if got := time.Duration(status.ClockSkewMs) * time.Millisecond; (got - want).Abs() > want.Abs()/2 {
		t.Fatalf("the skew is %s, want about %s", got, want)
	}
}

func TestAValidatorWithAWrongClockSaysSoAndKeepsUp(t *testing.T) {
	t.Parallel()
	dir, config, genesis := t.TempDir(), node.DefaultConfig(), machine.NewGenesis(oldGames)
	config.SetPort(0)
	genesis.Accounts = []machine.GenesisAccount{{Name: "alice", Key: hex.EncodeToString(nodetest.Key("alice")[32:])}}
	must(0, node.InitTestnet(dir, 4, config, "chain", genesis))
	var nodes []*subject
	for i := range 4 {
		s := newSubject(t, oldGames)
		s.home = node.TestnetHome(dir, i)
		s.config = must(s.home.Config())
		// The others are put ahead, so that the first is slow by the real clock, which CometBFT reads.
		if i > 0 {
			node.SetClock(s.home, 90*time.Second)
		}
		nodes = append(nodes, s.start())
	}
	wrong, right := nodes[0], nodes[1]
	// Programs sign by the real clock too, so their transactions need longer to live.
	send := func() int64 {
		alice := right.client.Signer("alice", nodetest.Key("alice"))
		alice.Lifetime = 5 * time.Minute
		return must(alice.Send(t.Context(), &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{}})).Height
	}
	arrives := func(height int64) {
		testkit.Eventually(t, "the node with the wrong clock has the block", func() bool { return wrong.Status().Height > height })
	}
	arrives(send())
	wantSkew(t, wrong.reports(row.NodeWrongClock, "behind"), -90*time.Second)
	wrong.wantPage("/v1/health", http.StatusServiceUnavailable, "this node's clock is 1m", "behind")
	right.reports(row.NodeOK, "ahead of that of the peer "+wrong.Status().Peer[:40])
	// It was down while blocks were made, so it meets them in block sync.
	wrong.stop()
	height := send()
	wrong.start()
	arrives(height)

	node.SetClock(wrong.home, 90*time.Second+10*time.Minute)
	wantSkew(t, wrong.reports(row.NodeWrongClock, "ahead of those of its peers"), 10*time.Minute)
	testkit.WantError(t, wrong.send(), "the transaction has expired: this node's clock is 10m")

	node.SetClock(wrong.home, 90*time.Second)
	wrong.catchesUpWith(right)
	if log := wrong.logged(); strings.Contains(log, "misbehaving") || strings.Contains(log, "pruned") {
		t.Error("the log blames something else")
	}
}

func TestASoleValidatorGoesOnAfterItsClockRanADayAhead(t *testing.T) {
	t.Parallel()
	s := newValidator(t).start()
	before := s.play()
	node.SetClock(s.home, 24*time.Hour)
	sameMachine := s.client.Signer("alice", nodetest.Key("alice"))
	sameMachine.Lifetime += 24 * time.Hour
	during := must(sameMachine.Send(t.Context(), &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{}}))
	testkit.Eventually(t, "a block has the wrong time", func() bool { return s.Status().Height > during.Height })
	node.SetClock(s.home, 0)

	for range 2 {
		wantSkew(t, s.reports(row.NodeWrongClock, "behind the chain's time"), -24*time.Hour)
		err := s.send()
		testkit.WantError(t, err, "m behind the chain's time")
		testkit.WantError(t, err, "set follow_chain = true under [clock]")
		s.stop()
		s.start()
	}

	s.stop()
	config := must(os.ReadFile(s.path("config/config.toml")))
	must(0, os.WriteFile(s.path("config/config.toml"), bytes.Replace(config, []byte("follow_chain = false"), []byte("follow_chain = true"), 1), 0o600))
	s.config = must(s.home.Config())
	s.start().reports(row.NodeOK, "ahead of this machine's clock")
	testkit.WantError(t, s.send(), "which a signer must add to the expiry")
	// Time passes on the chain as it does here, where CometBFT alone would add a millisecond a block.
	// A jump that comes just as the node takes note of a block goes off its lead instead, so it may take another.
	var jumped time.Duration
	testkit.Eventually(t, "30 s pass on the chain", func() bool {
		earlier := s.play()
		jumped += 30 * time.Second
		node.SetClock(s.home, jumped)
		later := s.play()
		return must(s.client.Block(t.Context(), later.Height+1)).Time.Sub(must(s.client.Block(t.Context(), earlier.Height+1)).Time) >= 30*time.Second
	})
	must(s.client.Tx(t.Context(), before.Hash))
	must(s.client.Tx(t.Context(), during.Hash))
	s.passesAudit()

	follower := newSubject(t, newGames)
	follower.config.Clock.FollowChain = true
	must(follower.join(s, node.SyncBlocks))
	node.SetClock(follower.home, jumped)
	follower.start().catchesUpWith(s)

	// Once the true time has passed the last block's, a start leaves nothing of the lead.
	s.stop()
	node.SetClock(s.home, 25*time.Hour)
	if status := s.start().Status(); status.ClockAheadMs != 0 || status.Status != row.NodeOK {
		t.Fatalf("the node is %+v", status)
	}
}

func TestASoleValidatorThatIsFastDoesNotOnlyBlameTheSigner(t *testing.T) {
	t.Parallel()
	s := newValidator(t).start()
	node.SetClock(s.home, 10*time.Minute)
	testkit.WantError(t, s.send(), "ahead of the signer's when it signed")
	wantSkew(t, s.reports(row.NodeOK, "ahead of that of the last signer"), 10*time.Minute)
	s.wantPage("/v1/health", http.StatusOK, "this node's clock is 10m")

	node.SetClock(s.home, 0)
	s.play()
	if status := s.Status(); status.ClockSkewMs != 0 || len(status.Warnings) > 0 {
		t.Fatalf("with its clock set, the node is %+v", status)
	}
}

func TestANodeSaysThatItWaitsForTheGenesisTime(t *testing.T) {
	t.Parallel()
	s := newValidator(t)
	began := must(s.home.Genesis()).GenesisTime
	genesis := bytes.Replace(must(os.ReadFile(s.home.GenesisPath())), []byte(began.Format(time.RFC3339Nano)), []byte(began.AddDate(0, 0, 30).Format(time.RFC3339Nano)), 1)
	must(0, os.WriteFile(s.home.GenesisPath(), genesis, 0o600))
	const waiting = "is 30 days ahead of this node's clock"
	// The second start shows that the node can be stopped while it waits.
	s.start().stop()
	wantSkew(t, s.start().reports(row.NodeWrongClock, waiting), -30*24*time.Hour)
	testkit.WantError(t, s.send(), waiting)

	node.SetClock(s.home, 30*24*time.Hour)
	testkit.Eventually(t, "the chain has begun", func() bool { return s.Status().Status == row.NodeOK })
	if served := must(node.ParseGenesis(must(s.client.Genesis(t.Context())))); !served.GenesisTime.Equal(must(s.home.Genesis()).GenesisTime) {
		t.Fatalf("the node serves the genesis time %s", served.GenesisTime)
	}
}
