package application_test

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app/internal/application"
	"github.com/arcade/arcade/app/internal/fairshare"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/machine"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

const testChainID = "test-chain"

var testGames = game.Set{tictactoe.Game(), gomoku.Game(), snake.Game(), tetromino.Game()}

func keyNamed(name string) ed25519.PrivateKey {
	seed := sha256.Sum256([]byte(name))
	return ed25519.NewKeyFromSeed(seed[:])
}

func publicKeyNamed(name string) []byte { return keyNamed(name).Public().(ed25519.PublicKey) }

// testChain stands in for CometBFT and its clock. As there, a block is stamped with
// the moment of the commit before it, and one that changes the hash is followed at once.
type testChain struct {
	*application.App
	t         testing.TB
	dir       string
	now       time.Time
	committed time.Time
	height    int64
	hash      []byte
	nonce     uint64
	rates     fairshare.Rates
	games     game.Set
	// slow is how far the node's clock is behind.
	slow  time.Duration
	fault error
}

// newChain starts a chain with alice, bob and carol, and the validator node0.
func newChain(t testing.TB) *testChain { return newChainAt(t, machine.Protocol) }

func newChainAt(t testing.TB, protocol uint32) *testChain {
	e := openChain(t)
	e.hash = must(e.InitChain(t.Context(), testGenesis(protocol))).AppHash
	return e
}

func openChain(t testing.TB) *testChain {
	start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	e := &testChain{t: t, dir: t.TempDir(), now: start, committed: start, games: testGames}
	e.reopen()
	t.Cleanup(func() { _ = e.Close() })
	return e
}

func testGenesis(protocol uint32) *abci.RequestInitChain {
	genesis := machine.NewGenesis(testGames)
	genesis.Protocol = protocol
	for _, name := range []string{"alice", "bob", "carol", "node0"} {
		genesis.Accounts = append(genesis.Accounts, machine.GenesisAccount{Name: name, Key: hex.EncodeToString(publicKeyNamed(name))})
	}
	genesis.Validators = []machine.GenesisValidator{{Account: "node0", Key: hex.EncodeToString(publicKeyNamed("node0")), Power: 10}}
	return &abci.RequestInitChain{ChainId: testChainID, AppStateBytes: must(json.Marshal(genesis))}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (e *testChain) reopen() {
	if e.App != nil {
		_ = e.Close()
	}
	e.App = must(application.Open(e.dir, e.games, application.Options{Scratch: true, OnFault: func(err error) { e.fault = err }, Now: func() time.Time { return e.now.Add(-e.slow) }, Rates: e.rates}))
}

// body returns an honest transaction of "account", or of "account@key" with another key.
func (e *testChain) body(signer string, actions ...pb.ActionKind) (*pb.TxBody, ed25519.PrivateKey) {
	account, key, found := strings.Cut(signer, "@")
	if !found {
		key = account
	}
	e.nonce = max(e.nonce+1, uint64(e.now.UnixMicro()))
	body := &pb.TxBody{
		Format: pb.TxFormat, ChainId: testChainID, Account: account, PublicKey: publicKeyNamed(key),
		Nonce: e.nonce, Expires: e.now.Add(2 * time.Minute).UnixMicro(),
	}
	for _, action := range actions {
		body.Actions = append(body.Actions, &pb.Action{Kind: action})
	}
	return body, keyNamed(key)
}

func (e *testChain) sign(signer string, actions ...pb.ActionKind) []byte {
	return pb.Sign(e.body(signer, actions...))
}

// block commits the transactions unchecked, as a dishonest proposer could, and then
// the empty blocks that follow.
func (e *testChain) block(txs ...[]byte) *abci.ResponseFinalizeBlock {
	e.height++
	hash := sha256.Sum256(fmt.Append(nil, "block ", e.height))
	response := must(e.FinalizeBlock(e.t.Context(), &abci.RequestFinalizeBlock{Height: e.height, Time: e.committed, Hash: hash[:], Txs: txs}))
	must(e.Commit(e.t.Context(), &abci.RequestCommit{}))
	e.committed = e.now
	if !bytes.Equal(e.hash, response.AppHash) {
		e.hash = response.AppHash
		e.block()
	}
	return response
}

// do commits a transaction that must succeed, and returns the IDs that it reports.
func (e *testChain) do(signer string, actions ...pb.ActionKind) []uint64 {
	e.t.Helper()
	result := e.block(e.sign(signer, actions...)).TxResults[0]
	if result.Code != 0 {
		e.t.Fatalf("%s: %s", pb.Code(result.Code), result.Log)
	}
	var receipt pb.Receipt
	must(0, receipt.Unmarshal(result.Data))
	return receipt.Ids
}

func (e *testChain) protocol() (protocol uint32) {
	must(0, e.Read(func(v machine.View, _ int64) error { protocol = v.Params.Protocol; return nil }))
	return protocol
}

// voteOnUpgrade has the only validator propose the next protocol, and enact or reject it.
func (e *testChain) voteOnUpgrade(enact bool) {
	id := e.do("node0", &pb.Action_Propose{Propose: &pb.Change{Kind: &pb.Change_RaiseProtocol{RaiseProtocol: e.protocol() + 1}}})[0]
	if enact {
		e.do("node0", &pb.Action_Ready{Ready: &pb.Ready{Id: id}})
	} else {
		e.do("node0", &pb.Action_Vote{Vote: &pb.Vote{Id: id}})
	}
}

func (e *testChain) check(tx []byte) *abci.ResponseCheckTx {
	return must(e.CheckTx(e.t.Context(), &abci.RequestCheckTx{Tx: tx}))
}

// wait lets time pass with the validators up: every wake goes in when it is due.
func (e *testChain) wait(length time.Duration) {
	for end := e.now.Add(length); ; {
		var due int64
		var pending bool
		must(0, e.Read(func(v machine.View, _ int64) error { due, pending = v.NextDue(); return nil }))
		if !pending || due > end.UnixMicro() {
			e.now = end
			return
		}
		e.now = time.UnixMicro(max(due, e.now.UnixMicro()))
		wake := pb.WakeTx(testChainID, e.height+1)
		if refusal := e.check(wake); refusal.Code != 0 {
			e.t.Fatalf("the mempool refuses a wake that is due: %s", refusal.Log)
		}
		e.block(wake)
	}
}

func (e *testChain) query(path, body string) *abci.ResponseQuery {
	return must(e.Query(e.t.Context(), &abci.RequestQuery{Path: path, Data: []byte(body)}))
}

// entries returns the whole state, indexes too, except what records spent nonces.
func (e *testChain) entries() map[string]string {
	db := e.Store()
	entries := map[string]string{}
	db.Latest().Scan("\x00", "\xff", false, func(key string) bool {
		if !strings.HasPrefix(key, "key/") {
			entries[key] = string(must(db.Latest().Get(key)))
		}
		return true
	})
	return entries
}
