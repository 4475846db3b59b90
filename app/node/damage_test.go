package node_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	cmted25519 "github.com/cometbft/cometbft/crypto/ed25519"
	"github.com/cometbft/cometbft/crypto/tmhash"
	cmtproto "github.com/cometbft/cometbft/proto/tendermint/types"
	rpchttp "github.com/cometbft/cometbft/rpc/client/http"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// flipBit changes the largest file that matches, in place.
func (s *subject) flipBit(pattern string, at func(data []byte) int) {
	var path string
	var data []byte
	for _, candidate := range must(filepath.Glob(s.path(pattern))) {
		if content := must(os.ReadFile(candidate)); len(content) > len(data) {
			path, data = candidate, content
		}
	}
	file, i := must(os.OpenFile(path, os.O_WRONLY, 0)), at(data)
	must(file.WriteAt([]byte{data[i] ^ 1}, int64(i)))
	must(0, file.Close())
}

// wipe deletes all of data/ but the files that are named.
func (s *subject) wipe(keep ...string) {
	for _, entry := range must(os.ReadDir(s.path("data"))) {
		if !slices.Contains(keep, entry.Name()) {
			must(0, os.RemoveAll(s.path("data/"+entry.Name())))
		}
	}
}

const signingRecord = "priv_validator_state.json"

func TestADamagedIndexStopsTheNodeAndIsRebuilt(t *testing.T) {
	t.Parallel()
	s := newValidator(t).start()
	committed := s.play()
	s.stop()
	s.start()
	s.flipBit("data/arcade/*.sst", func(data []byte) int { return bytes.LastIndex(data, must(hex.DecodeString(committed.Hash))[4:20]) })
	if _, err := s.client.Tx(t.Context(), committed.Hash); pb.CodeOf(err) != pb.Code_INTERNAL {
		t.Fatalf("the transaction is answered with %v", err)
	}
	s.wantPage("/v1/health", http.StatusServiceUnavailable, "damaged data")
	for _, err := range []error{s.fault(), s.tryStart()} {
		testkit.WantError(t, err, ".sst: the block at byte")
		testkit.WantError(t, err, "Move "+s.path("data/arcade")+" away and start again")
	}

	must(0, os.RemoveAll(s.path("data/arcade")))
	must(s.start().client.Tx(t.Context(), committed.Hash))
	s.play()
	s.passesAudit()
}

func TestDamagedBlocksAreNamedWithAWayBack(t *testing.T) {
	t.Parallel()
	source := newValidator(t).start()
	source.playTo(30)
	source.stop()
	// A start moves LevelDB's log into a table.
	source.start().stop()
	backup := source.backup()

	remove := func(pattern string) func(*subject) {
		return func(s *subject) {
			for _, file := range must(filepath.Glob(s.path(pattern))) {
				must(0, os.RemoveAll(file))
			}
		}
	}
	flip := func(pattern string) func(*subject) {
		return func(s *subject) { s.flipBit(pattern, func(data []byte) int { return len(data) / 3 }) }
	}
	var s *subject
	for _, c := range []struct {
		damage func(*subject)
		naming string
	}{
		{remove("data/blockstore.db"), "blockstore.db: it ends at block 0"},
		{remove("data/blockstore.db/*.ldb"), "blockstore.db"},
		{remove("data/blockstore.db/MANIFEST*"), "blockstore.db"},
		{remove("data/state.db"), "state.db: it ends at block 0"},
		{flip("data/state.db/MANIFEST*"), "state.db"},
		// Nothing reads this block until the scrub does.
		{flip("data/blockstore.db/*.ldb"), "blockstore.db: leveldb/table: corruption"},
	} {
		s = restored(t, backup, node.RestoreOptions{Follower: true})
		s.config.SetPeerPort(0)
		c.damage(s)
		err := s.tryStart()
		if err == nil {
			err = s.fault()
		}
		testkit.WantError(t, err, "the stored blocks are damaged ("+c.naming)
		testkit.WantError(t, err, "move everything but "+signingRecord+" out of "+s.path("data"))
	}
	s.wipe(signingRecord)
	s.config.P2P.Peers = []string{source.start().Status().Peer}
	s.start().catchesUpWith(source)
}

func TestADamagedAddressBookIsReplaced(t *testing.T) {
	t.Parallel()
	s := newValidator(t)
	for _, book := range []string{"", `{"key":"`, `{"addrs":[null]}`} {
		must(0, os.WriteFile(s.path("config/addrbook.json"), []byte(book), 0o600))
		s.start().stop()
	}
	s.start().stop()
	if warnings := strings.Count(s.logged(), "the address book is empty or damaged"); warnings != 3 {
		t.Fatalf("the log has %d warnings", warnings)
	}
}

func TestAWipedFollowerStartsAgainAndAWipedValidatorSignsNothing(t *testing.T) {
	t.Parallel()
	source, s := newValidator(t).start(), newSubject(t, newGames)
	source.playTo(4)
	s.config.Name = "eve"
	must(s.join(source, node.SyncBlocks))
	must(0, os.RemoveAll(s.path("data")))
	must(s.join(source, node.SyncBlocks))
	s.start().catchesUpWith(source)

	// It can then be voted in, and from there on no block is made without it.
	key := must(s.home.ValidatorKey())
	eve, council := s.client.Signer("eve", key), source.client.Signer("validator", must(source.home.ValidatorKey()))
	must(eve.SignUp(t.Context()))
	change := &pb.Change{Kind: &pb.Change_AddValidator{AddValidator: &pb.Validator{Account: "eve", PublicKey: key[32:], Power: 10}}}
	must(eve.Send(t.Context(), &pb.Action_Ready{Ready: &pb.Ready{Id: must(council.Send(t.Context(), &pb.Action_Propose{Propose: change})).IDs[0]}}))
	source.play()
	source.play()
	source.reports(row.NodeOK, "one validator (eve or validator) can set the time")
	s.catchesUpWith(source)
	s.stop()

	// With a slow clock, the blocks from before it was a validator look as if they were new.
	node.SetClock(s.home, -10*time.Second)
	s.wipe()
	s.start().reports(row.NodeStalled, signingRecord+" is missing, so this validator signs nothing")
	tip := source.Status().Height
	rpc := must(rpchttp.New(source.URL(), "/websocket"))
	must(rpc.BroadcastTxSync(t.Context(), must(source.client.Signer("alice", nodetest.Key("alice")).Sign(t.Context(), &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{}}))))
	testkit.Eventually(t, "it has been asked to sign", func() bool { return strings.Contains(s.logged(), "the record of what this key has signed is lost") })
	s.stop()
	if _, err := os.Stat(s.path("data/" + signingRecord)); err == nil || source.Status().Height != tip {
		t.Fatal("the validator has signed")
	}

	must(0, os.WriteFile(s.path("data/"+signingRecord), fmt.Appendf(nil, `{"height":"%d"}`, tip+1), 0o600))
	s.start()
	source.play()

	source.stop()
	source.wipe()
	testkit.WantError(t, source.tryStart(), signingRecord+" is missing, so this validator signs nothing")
}

func TestDoubleSigningIsNamedAndRemembered(t *testing.T) {
	t.Parallel()
	s := newValidator(t).start()
	height := s.play().Height
	key := cmted25519.PrivKey(must(s.home.ValidatorKey()))
	vote := func(block string) *cmttypes.Vote {
		hash := tmhash.Sum([]byte(block))
		v := &cmttypes.Vote{
			Type: cmtproto.PrevoteType, Height: height, Timestamp: time.Now().UTC(), ValidatorAddress: key.PubKey().Address(),
			BlockID: cmttypes.BlockID{Hash: hash, PartSetHeader: cmttypes.PartSetHeader{Total: 1, Hash: hash}},
		}
		v.Signature = must(key.Sign(cmttypes.VoteSignBytes(s.ChainID(), v.ToProto())))
		return v
	}
	validators := cmttypes.NewValidatorSet([]*cmttypes.Validator{cmttypes.NewValidator(key.PubKey(), node.DefaultPower)})
	at := must(s.client.Block(t.Context(), height)).Time
	evidence := must(cmttypes.NewDuplicateVoteEvidence(vote("one"), vote("another"), at, validators))
	must(must(rpchttp.New(s.URL(), "/websocket")).BroadcastEvidence(t.Context(), evidence))
	s.play()

	for range 2 {
		status := s.reports(row.NodeOK, fmt.Sprintf("the validator validator signed conflicting votes at block %d", height))
		if want := []row.DoubleSigner{{Account: "validator", Height: height, Time: at}}; !slices.Equal(status.DoubleSigners, want) {
			t.Fatalf("the status names %+v, want %+v", status.DoubleSigners, want)
		}
		s.stop()
		s.start()
	}
	s.passesAudit()
}
