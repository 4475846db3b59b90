package application_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
	cmttypes "github.com/cometbft/cometbft/types"
	ics23 "github.com/cosmos/ics23/go"

	"github.com/arcade/arcade/app/internal/query"
	"github.com/arcade/arcade/app/internal/store"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

func createGame(host, challenger string) pb.ActionKind {
	return &pb.Action_Create{Create: &pb.Create{Game: "tictactoe", Host: host, Challenger: challenger}}
}

func TestASecondInitChainGivesTheSameHash(t *testing.T) {
	e := newChain(t)
	e.reopen()
	if info := must(e.Info(t.Context(), &abci.RequestInfo{})); info.LastBlockHeight != 0 {
		t.Fatalf("before block 1 the height is %d", info.LastBlockHeight)
	}
	if again := must(e.InitChain(t.Context(), testGenesis(machine.Protocol))); !bytes.Equal(again.AppHash, e.hash) || len(again.Validators) != 1 {
		t.Fatalf("the second InitChain gives %X and %d validators, the first gave %X", again.AppHash, len(again.Validators), e.hash)
	}
}

func TestARowIsProvedPresentOrAbsent(t *testing.T) {
	e := newChain(t)
	e.block(e.sign("alice", createGame("alice", "bob")))
	for path, present := range map[string]bool{
		"match/tictactoe/alice/bob/0": true, "match/tictactoe/bob/alice/0": false, "account/carol": true, "account/dave": false,
	} {
		answer := must(e.Query(t.Context(), &abci.RequestQuery{Path: "/row/" + path, Prove: true}))
		var proof ics23.CommitmentProof
		must(0, proof.Unmarshal(answer.ProofOps.Ops[0].Data))
		key := []byte(must(machine.RowKey(path)))
		if got := ics23.VerifyMembership(ics23.SmtSpec, e.hash, &proof, key, answer.Value); got != present {
			t.Errorf("%s is proved present: %v", path, got)
		}
		if got := ics23.VerifyNonMembership(ics23.SmtSpec, e.hash, &proof, key); got == present {
			t.Errorf("%s is proved absent: %v", path, got)
		}
	}
}

func TestAProposalFitsItsBytesAndWorkAndIsAccepted(t *testing.T) {
	e := newChain(t)
	expired := e.sign("alice", createGame("alice", "bob"))
	e.now = e.now.Add(time.Hour)
	waiting := [][]byte{expired}
	for range 5 {
		waiting = append(waiting, e.sign("alice", &pb.Action_Submit{Submit: &pb.Submit{Work: 200_000_000}}))
	}
	oneTx := cmttypes.ComputeProtoSizeForTxs([]cmttypes.Tx{waiting[1]})
	for room, want := range map[int64]int{oneTx - 1: 0, 2*oneTx - 1: 1, 1 << 20: 2} {
		txs := must(e.PrepareProposal(t.Context(), &abci.RequestPrepareProposal{Height: 1, Txs: waiting, MaxTxBytes: room})).Txs
		if len(txs) != want || want > 0 && !bytes.Equal(txs[0], waiting[1]) {
			t.Errorf("with room for %d bytes the proposal has %d transactions, want the first %d that have not expired", room, len(txs), want)
		}
		if !must(e.ProcessProposal(t.Context(), &abci.RequestProcessProposal{Txs: txs})).IsAccepted() {
			t.Errorf("the honest proposal of %d is rejected", len(txs))
		}
	}
	if must(e.ProcessProposal(t.Context(), &abci.RequestProcessProposal{Txs: waiting})).IsAccepted() {
		t.Error("a proposal with too much work is accepted")
	}
}

func TestMovesPassAQueueOfLongReplays(t *testing.T) {
	e := newChain(t)
	replay := &pb.Action_Submit{Submit: &pb.Submit{Work: 290_000_000}}
	waiting := [][]byte{e.sign("alice", replay), e.sign("alice", replay), e.sign("alice", createGame("alice", "bob")), e.sign("bob", createGame("bob", "alice"))}
	txs := must(e.PrepareProposal(t.Context(), &abci.RequestPrepareProposal{Height: 1, Txs: waiting, MaxTxBytes: 1 << 20})).Txs
	if !slices.EqualFunc(txs, [][]byte{waiting[0], waiting[3]}, bytes.Equal) {
		t.Errorf("the proposal has %d transactions, want alice's first and bob's", len(txs))
	}
}

func TestOneForgedSignatureInABatchFailsAlone(t *testing.T) {
	e := newChain(t)
	var txs [][]byte
	for i := range 250 {
		body, key := e.body("alice", &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{}})
		if i%100 == 7 {
			key = keyNamed("mallory")
		}
		txs = append(txs, pb.Sign(body, key))
	}
	for i, result := range e.block(txs...).TxResults {
		if forged := i%100 == 7; (pb.Code(result.Code) == pb.Code_BAD_SIGNATURE) != forged || !forged && result.Code != 0 {
			t.Errorf("transaction %d: %s", i, pb.Code(result.Code))
		}
	}
}

func TestTheLargestBlockOfLongRunsCommits(t *testing.T) {
	e := newChain(t)
	mode := must(must(testGames.Find("tetromino")).Run(""))
	var txs [][]byte
	for size, seed := 0, byte(0); size < 4<<20; seed++ {
		// Sixteen turns of the piece a tick make the most bytes for the least work.
		played := mode.Record(game.Seed{seed})
		for !played.Over() {
			must(0, played.Step(make([]game.Input, game.MaxInputsPerTick)))
		}
		submit := &pb.Submit{Game: "tetromino", Seed: append([]byte{seed}, make([]byte, 31)...), Inputs: mode.Encode(played.Log()), Score: played.Run().Score(), Work: mode.Work(played.Log())}
		txs = append(txs, e.sign("alice", &pb.Action_Submit{Submit: submit}))
		size += len(submit.Inputs)
	}
	e.block(e.sign("node0", &pb.Action_Propose{Propose: &pb.Change{Kind: &pb.Change_SetLimits{SetLimits: &pb.Limits{BlockWork: 10_000_000_000, SpareRuns: 10_000}}}}))
	for _, result := range e.block(txs...).TxResults {
		if result.Code != 0 {
			t.Fatal(result.Log)
		}
	}
	e.reopen()
	if info := must(e.Info(t.Context(), &abci.RequestInfo{})); !bytes.Equal(info.LastBlockAppHash, e.hash) {
		t.Fatalf("after a restart the hash is %X, want %X", info.LastBlockAppHash, e.hash)
	}
}

func TestBlocksAdvanceWhileAQueryIsStuck(t *testing.T) {
	e := newChain(t)
	err := e.Read(func(v machine.View, height int64) error {
		for range 20 {
			e.block(e.sign("alice", createGame("alice", "bob")))
		}
		if found := v.Between("tictactoe", "alice", "bob"); found != nil || e.height <= height {
			return fmt.Errorf("the query at height %d sees %v at height %d", height, found, e.height)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestASlowQueryStillReadsRecordsFromDisk(t *testing.T) {
	e := newChain(t)
	e.block(e.sign("alice", &pb.Action_Import{Import: &pb.Import{Game: "tictactoe", Moves: "b2"}}))
	db := e.Store()
	version, release, err := query.Version(db, 0)
	must(0, err)
	defer release()
	for range 3 * store.KeptVersions {
		e.block()
	}
	if run, err := version.Get(must(machine.RowKey("run/1"))); run == nil || err != nil {
		t.Fatalf("the record reads as %q, %v", run, err)
	}
}

func FuzzTransaction(f *testing.F) {
	e := newChain(f)
	f.Add(e.sign("alice", createGame("alice", "bob")))
	f.Add(pb.WakeTx(testChainID, 1))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if answer := must(e.CheckTx(t.Context(), &abci.RequestCheckTx{Tx: raw})); answer.Code >= uint32(pb.Code_BAD_REQUEST) {
			t.Fatalf("a fault: %s", answer.Log)
		}
		if tx, body, err := pb.DecodeTx(raw); err == nil && !bytes.Equal(must((&pb.Tx{Body: must(body.Marshal()), Signature: tx.Signature}).Marshal()), raw) {
			t.Fatal("a second encoding is accepted")
		}
	})
}
