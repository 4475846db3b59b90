package node_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func TestASoleValidatorWorksOnWhileAFollowerComesAndGoes(t *testing.T) {
	t.Parallel()
	source := newValidator(t)
	source.config.Kind, source.config.Log.Level = node.Dev, "warn"
	source.start()
	follower := newSubject(t, newGames)
	_, err := follower.join(source, node.SyncSnapshot)
	testkit.WantError(t, err, "no snapshot on offer yet")
	if joined := must(follower.join(source, node.SyncAuto)); joined.Sync != node.SyncBlocks {
		t.Fatalf("a short chain is joined as %+v", joined)
	}
	source.playTo(20)
	follower.start()
	source.playTo(40)
	follower.catchesUpWith(source)
	follower.play()

	source.stop()
	testkit.Eventually(t, "the follower knows that it is alone", func() bool { return follower.Status().Status == row.NodeAlone })
	source.start().play()
	follower.catchesUpWith(source)
	follower.stop()
	source.play()
	if source.stop(); source.logged() != "" {
		t.Fatal("a dev node was not quiet")
	}
}

func TestAPrunedNodeKeepsWhatAJoinerNeeds(t *testing.T) {
	t.Parallel()
	source := newValidator(t)
	storage := &source.config.Storage
	storage.Archive, storage.KeepBlocks, storage.SnapshotInterval = false, 10, 20
	source.start()
	stale := newSubject(t, newGames)
	must(stale.join(source, node.SyncBlocks))
	stale.start().catchesUpWith(source)
	stale.stop()

	first := source.play()
	source.playTo(50)
	testkit.Eventually(t, "the blocks before the oldest snapshot are pruned", func() bool { return strings.Contains(source.logged(), "first_block=20") })
	source.stop()
	source.start()
	last := source.play()
	if status := source.Status(); status.FirstBlock != 20 || !slices.Equal(status.Snapshots, []int64{20, 40}) {
		t.Fatalf("the node is %+v", status)
	}
	must(source.client.Block(t.Context(), 20))
	must(source.client.Tx(t.Context(), last.Hash))
	_, err := source.client.Block(t.Context(), 19)
	testkit.WantError(t, err, "holds the blocks from 20")
	_, err = source.client.Tx(t.Context(), first.Hash)
	testkit.WantError(t, err, "no block that this node holds")

	// One that cannot get the blocks it lacks must not pass for healthy.
	stale.start()
	testkit.Eventually(t, "the stale node sees how far behind it is", func() bool { return stale.Status().Total == source.Status().Height })
	stale.stop()

	joiner := newSubject(t, newGames)
	_, err = joiner.join(source, node.SyncBlocks)
	testkit.WantError(t, err, "holds no block before 20")
	must(joiner.join(source, node.SyncAuto))
	joiner.config.Storage = *storage
	joiner.start().catchesUpWith(source)
	joiner.playTo(85)
	testkit.Eventually(t, "the joiner prunes too", func() bool { return joiner.Status().FirstBlock == 60 })
	joiner.stop()
	joiner.start().play()
	joiner.catchesUpWith(source)
}

func TestAFailedSyncSaysWhyAndCanBeTriedAgain(t *testing.T) {
	t.Parallel()
	source := newValidator(t).start()
	source.playTo(10)
	joiner := newSubject(t, newGames)
	testkit.Eventually(t, "two snapshots are on offer", func() bool { return slices.Equal(source.Status().Snapshots, []int64{4, 8}) })
	must(joiner.join(source, node.SyncSnapshot))
	sound := joiner.config

	joiner.config.Join.Hash = strings.Repeat("AB", 32)
	testkit.WantError(t, joiner.tryStart(), "cannot start from a snapshot: checking block 4")

	joiner.config = sound
	joiner.config.P2P.Peers, joiner.config.Join.PatienceSeconds = nil, 1
	joiner.start()
	if _, err := joiner.client.Info(t.Context()); pb.CodeOf(err) != pb.Code_BUSY {
		t.Fatalf("a node without a state answers %v", err)
	}
	testkit.WantError(t, joiner.fault(), "no node of p2p.peers")

	// The newest snapshot is now a whole file of the wrong state.
	source.stop()
	snapshots := filepath.Join(string(source.home), "data", "arcade", "snapshots")
	must(0, os.WriteFile(filepath.Join(snapshots, "8.snapshot"), must(os.ReadFile(filepath.Join(snapshots, "4.snapshot"))), 0o600))
	source.start()
	joiner.config = sound
	must(joiner.join(source, node.SyncSnapshot))
	joiner.start().catchesUpWith(source)
	if first := joiner.Status().FirstBlock; first != 5 || !strings.Contains(joiner.logged(), "a snapshot is false") {
		t.Fatalf("the joiner's first block is %d, want the one after the true snapshot", first)
	}
	_, err := joiner.join(source, node.SyncAuto)
	testkit.WantError(t, err, "has a chain already")
}

func TestAProgramTooOldForTheChainStopsBeforeItWrites(t *testing.T) {
	t.Parallel()
	source := newValidator(t).start()
	live, late := newSubject(t, oldGames), newSubject(t, oldGames)
	must(live.join(source, node.SyncBlocks))
	must(late.join(source, node.SyncBlocks))
	live.start().catchesUpWith(source)

	council := source.client.Signer("validator", must(source.home.ValidatorKey()))
	proposed := must(council.Send(t.Context(), &pb.Action_Propose{Propose: &pb.Change{Kind: &pb.Change_EnableGame{EnableGame: &pb.GameVersion{Name: "gomoku", Rules: 1}}}}))
	enacted := must(council.Send(t.Context(), &pb.Action_Ready{Ready: &pb.Ready{Id: proposed.IDs[0]}}))
	source.playTo(enacted.Height + 10)

	const tooOld = "does not know version 1 of the rules of gomoku, which the chain has enabled: install a release"
	// One meets the block in consensus, and the other in block sync.
	for _, old := range []*subject{live, late.start()} {
		testkit.WantError(t, old.fault(), tooOld)
		if height := old.Status().Height; height != enacted.Height-1 {
			t.Fatalf("it has committed block %d, and the game came in %d", height, enacted.Height)
		}
		testkit.WantError(t, old.tryStart(), tooOld)
		old.games = newGames
		old.start().catchesUpWith(source)
	}
	_, err := newSubject(t, oldGames).join(source, node.SyncAuto)
	testkit.WantError(t, err, tooOld)
	source.stop()
	source.games = oldGames
	testkit.WantError(t, source.tryStart(), tooOld)
}
