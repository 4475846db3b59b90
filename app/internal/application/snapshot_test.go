package application_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app/internal/application"
	"github.com/arcade/arcade/internal/testkit"
	"github.com/arcade/arcade/x/machine"
)

// newCrowdedEngine has a state of two chunks, and a snapshot of it on offer.
func newCrowdedEngine(t *testing.T) (*testChain, *abci.Snapshot) {
	request := testGenesis(machine.Protocol)
	genesis := must(machine.ParseGenesis(request.AppStateBytes))
	key := hex.EncodeToString(publicKeyNamed("crowd"))
	for i := range 8000 {
		genesis.Accounts = append(genesis.Accounts, machine.GenesisAccount{Name: fmt.Sprint("one-of-a-large-crowd-", i), Key: key})
	}
	request.AppStateBytes = must(json.Marshal(genesis))
	e := openChain(t)
	e.hash = must(e.InitChain(t.Context(), request)).AppHash
	e.block(e.sign("alice", createGame("alice", "bob")))
	must(0, e.TakeSnapshot())
	for range 2 {
		if offered := e.snapshots(); len(offered) != 0 {
			t.Fatalf("at height %d, a snapshot of %d is on offer, which nobody can check yet", e.height, offered[0].Height)
		}
		e.block()
	}
	offered := e.snapshots()
	if len(offered) != 1 || offered[0].Chunks != 2 {
		t.Fatalf("on offer: %v", offered)
	}
	return e, offered[0]
}

func (e *testChain) snapshots() []*abci.Snapshot {
	return must(e.ListSnapshots(e.t.Context(), &abci.RequestListSnapshots{})).Snapshots
}

func (e *testChain) chunk(s *abci.Snapshot, index uint32) []byte {
	return must(e.LoadSnapshotChunk(e.t.Context(), &abci.RequestLoadSnapshotChunk{Height: s.Height, Format: s.Format, Chunk: index})).Chunk
}

func (e *testChain) offer(s *abci.Snapshot, appHash []byte, want abci.ResponseOfferSnapshot_Result) {
	e.t.Helper()
	if got := must(e.OfferSnapshot(e.t.Context(), &abci.RequestOfferSnapshot{Snapshot: s, AppHash: appHash})).Result; got != want {
		e.t.Fatalf("the offer gets %s, want %s", got, want)
	}
}

func (e *testChain) applyChunk(index uint32, chunk []byte, want abci.ResponseApplySnapshotChunk_Result) *abci.ResponseApplySnapshotChunk {
	e.t.Helper()
	response := must(e.ApplySnapshotChunk(e.t.Context(), &abci.RequestApplySnapshotChunk{Index: index, Chunk: chunk, Sender: "peer"}))
	if response.Result != want {
		e.t.Fatalf("chunk %d gets %s, want %s", index, response.Result, want)
	}
	return response
}

func TestBadChunksAndFalseSnapshotsAreRejectedUntilATrueOneComes(t *testing.T) {
	source, offered := newCrowdedEngine(t)
	first, second := source.chunk(offered, 0), source.chunk(offered, 1)
	altered := slices.Clone(second)
	altered[len(altered)-2]++
	joiner := openChain(t)

	for _, spoil := range []func(*abci.Snapshot){
		func(s *abci.Snapshot) { s.Chunks++ },
		func(s *abci.Snapshot) { s.Height = 0 },
		func(s *abci.Snapshot) { s.Hash = make([]byte, sha256.Size) },
	} {
		spoiled := *offered
		spoil(&spoiled)
		joiner.offer(&spoiled, source.hash, abci.ResponseOfferSnapshot_REJECT)
	}
	joiner.offer(&abci.Snapshot{Height: 1, Format: 99, Chunks: 1}, source.hash, abci.ResponseOfferSnapshot_REJECT_FORMAT)

	// A liar's chunks match its own hashes, and fail only on the app hash.
	lie, alteredHash := *offered, sha256.Sum256(altered)
	lie.Metadata = slices.Concat(offered.Metadata[:sha256.Size], alteredHash[:])
	lieHash := sha256.Sum256(lie.Metadata)
	lie.Hash = lieHash[:]
	joiner.offer(&lie, source.hash, abci.ResponseOfferSnapshot_ACCEPT)
	joiner.applyChunk(0, first, abci.ResponseApplySnapshotChunk_ACCEPT)
	joiner.applyChunk(1, altered, abci.ResponseApplySnapshotChunk_REJECT_SNAPSHOT)

	joiner.offer(offered, source.hash, abci.ResponseOfferSnapshot_ACCEPT)
	joiner.applyChunk(0, first, abci.ResponseApplySnapshotChunk_ACCEPT)
	retry := joiner.applyChunk(1, altered, abci.ResponseApplySnapshotChunk_RETRY)
	if !slices.Equal(retry.RefetchChunks, []uint32{1}) || !slices.Equal(retry.RejectSenders, []string{"peer"}) {
		t.Fatalf("a bad chunk gets %v", retry)
	}
	joiner.applyChunk(1, second, abci.ResponseApplySnapshotChunk_ACCEPT)
	joiner.offer(offered, source.hash, abci.ResponseOfferSnapshot_ABORT)

	joiner.reopen()
	info := must(joiner.Info(t.Context(), &abci.RequestInfo{}))
	if uint64(info.LastBlockHeight) != offered.Height || !bytes.Equal(info.LastBlockAppHash, source.hash) || info.AppVersion != machine.Protocol {
		t.Fatalf("the restored application says %v", info)
	}
	if !maps.Equal(joiner.entries(), source.entries()) {
		t.Fatal("the restored rows or indexes differ")
	}

	// Its own snapshot of that height has the same bytes.
	must(0, joiner.TakeSnapshot())
	joiner.height, joiner.hash = info.LastBlockHeight, source.hash
	joiner.block()
	joiner.block()
	if own := joiner.snapshots(); len(own) != 1 || !bytes.Equal(own[0].Hash, offered.Hash) {
		t.Fatalf("the restored application offers %v", own)
	}
}

func TestADamagedSnapshotIsDroppedAndNeverServed(t *testing.T) {
	e, offered := newCrowdedEngine(t)
	e.reopen()
	if e.chunk(offered, 1) == nil || e.chunk(offered, 2) != nil {
		t.Fatal("after a restart, the snapshot does not have its two chunks")
	}
	file := filepath.Join(e.dir, "snapshots", fmt.Sprint(offered.Height, ".snapshot"))
	content := must(os.ReadFile(file))
	content[100]++
	must(0, os.WriteFile(file, content, 0o600))
	if e.chunk(offered, 0) != nil || len(e.snapshots()) != 0 {
		t.Fatal("a damaged snapshot is still served")
	}

	must(0, os.WriteFile(file, content[:len(content)/2], 0o600))
	e.reopen()
	if _, err := os.Stat(file); err == nil || len(e.snapshots()) != 0 {
		t.Fatal("a snapshot that was cut short is still there")
	}
}

func TestEveryHeightFromThreeOnHasASnapshotOnOffer(t *testing.T) {
	e := newChain(t)
	must(0, e.Close())
	e.App = must(application.Open(e.dir, testGames, application.Options{Snapshots: application.Snapshots{Interval: 10, Keep: 1}}))
	var taken []int64
	for range 32 {
		e.block()
		if slices.Contains([]int64{1, 2, 4, 8, 10, 20, 30}, e.height) {
			taken = append(taken, e.height)
			testkit.Eventually(t, fmt.Sprint("there is a snapshot of height ", e.height), func() bool {
				_, err := os.Stat(filepath.Join(e.dir, "snapshots", fmt.Sprint(e.height, ".snapshot")))
				return err == nil
			})
		}
		offered := e.SnapshotHeights()
		if e.height >= 3 && len(offered) == 0 || slices.ContainsFunc(offered, func(h int64) bool { return !slices.Contains(taken, h) }) {
			t.Fatalf("at height %d, the snapshots on offer are %v", e.height, offered)
		}
	}
	must(0, e.Close())
	if kept := must(os.ReadDir(filepath.Join(e.dir, "snapshots"))); len(kept) != 2 {
		t.Fatalf("the folder holds %v, want the snapshots of 20 and 30", kept)
	}
}
