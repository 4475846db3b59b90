package trust_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/internal/remote"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func (c *chain) handoversDir() string { return filepath.Join(string(c.Home), "data", "handovers") }

func (c *chain) certifies(t *testing.T, node *client.Client, id uint64, changes int) {
	t.Helper()
	if got := must(c.root.Certificate(must(node.Certificate(t.Context(), id)))); got.Changes != changes {
		t.Fatalf("the certificate has %d changes of validators, want %d", got.Changes, changes)
	}
}

func TestHandoversAreRebuiltAndOutlivePruning(t *testing.T) {
	t.Parallel()
	c := start(t)
	c.admitBob()
	c.advance()
	c.dismissBob()
	won := c.wonMatch()

	// An older home has no such folder, and it prunes from its first moment.
	c.Stop()
	if err := os.RemoveAll(c.handoversDir()); err != nil {
		t.Fatal(err)
	}
	c.Config.Storage.Archive, c.Config.Storage.KeepBlocks, c.Config.Storage.SnapshotInterval = false, 10, 0
	c.Restart()
	last := c.settled(t).Height
	testkit.Eventually(t, "old blocks are pruned", func() bool { return must(remote.Blocks(t.Context(), c.URL(), 1)).Oldest >= last-10 })
	c.Restart()
	c.certifies(t, c.Client, won, 2)
	_, err := c.audit(c.Client).Run(t.Context())
	testkit.WantError(t, err, "no longer holds block 1")

	// With a file lost and its block pruned, the node says so.
	c.Stop()
	files := must(filepath.Glob(filepath.Join(c.handoversDir(), "0*.json")))
	if err := os.Truncate(files[0], 100); err != nil {
		t.Fatal(err)
	}
	_, err = node.Start(c.Home, c.Config, games, io.Discard)
	testkit.WantError(t, err, files[0])
	if err := os.Remove(files[0]); err != nil {
		t.Fatal(err)
	}
	c.Restart()
	_, err = c.Certificate(t.Context(), won)
	testkit.WantError(t, err, "lacks the changes of validators")
}

// The chain ends up with no validator of its genesis, and with one node, which has
// never seen its first blocks.
func TestANodeThatJoinedLateProvesFromTheGenesis(t *testing.T) {
	t.Parallel()
	c := start(t)
	won := c.wonMatch()
	c.admitBob()
	c.advance()
	c.dismissBob()
	c.advance()
	c.Config.Storage.SnapshotInterval = 4
	c.Restart()
	var status row.Node
	testkit.Eventually(t, "there is a snapshot", func() bool {
		c.advance()
		status = must(c.Node(t.Context()))
		return len(status.Snapshots) > 0
	})
	c.advance()

	home, config := node.Home(t.TempDir()), node.DefaultConfig()
	config.SetPort(0)
	config.P2P.Peers = []string{status.Peer}
	config.Join.Node, config.Join.Height, config.Join.Hash = c.URL(), 1, must(c.Block(t.Context(), 1)).Hash
	if err := home.Prepare(config); err != nil {
		t.Fatal(err)
	}
	if err := home.SetGenesis(must(c.Genesis(t.Context()))); err != nil {
		t.Fatal(err)
	}
	running := must(node.Start(home, config, games, io.Discard))
	t.Cleanup(func() { _ = running.Stop() })
	joined := must(client.New(running.URL()))
	testkit.Eventually(t, "it has the early handovers", func() bool {
		handovers, _ := remote.Handovers(t.Context(), joined.URL())
		return len(handovers) == 2
	})
	if oldest := must(remote.Blocks(t.Context(), joined.URL(), 1)).Oldest; oldest <= 1 {
		t.Fatalf("the node has the blocks from %d, so it did not start from a snapshot", oldest)
	}

	c.addValidator("alice", must(home.ValidatorKey()), 100)
	c.send("alice", &pb.Action_Propose{Propose: &pb.Change{Kind: &pb.Change_RemoveValidator{RemoveValidator: "validator"}}})
	c.advance()
	last := c.settled(t).Height
	must(c.audit(c.Client).Run(t.Context()))
	testkit.Eventually(t, "it is level", func() bool { return must(joined.Info(t.Context())).Height >= last })
	c.Stop()

	reader := &trust.Reader{Node: joined, Root: c.root}
	if rows, _ := read(t, reader, "validator/alice", "validator/validator"); rows[0] == nil || rows[1] != nil || len(reader.Root.Validators) != 1 {
		t.Fatalf("read %v, signed by %v", rows, reader.Root.Validators)
	}
	c.certifies(t, joined, won, 4)
}
