package machine

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"testing"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
	"github.com/arcade/arcade/x/state"
	"github.com/arcade/arcade/x/tictactoe"
)

// memory is the plainest state.Writer.
type memory map[string][]byte

func (m memory) Get(key string) ([]byte, error) { return m[key], nil }
func (m memory) Count(from, to string) int      { return len(m.keys(from, to)) }

func (memory) Prefetch([]string) {}

func (m memory) Set(key string, value []byte, _ state.Kind) {
	if m[key] = value; value == nil {
		delete(m, key)
	}
}

func (m memory) keys(from, to string) (keys []string) {
	for key := range m {
		if key >= from && key < to {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func (m memory) Scan(from, to string, reverse bool, visit func(string) bool) {
	keys := m.keys(from, to)
	if reverse {
		slices.Reverse(keys)
	}
	slices.Values(keys)(visit)
}

func (m memory) Nth(from string, n int) (string, bool) {
	if keys := m.keys(from, "\xff"); n < len(keys) {
		return keys[n], true
	}
	return "", false
}

// testChain is a chain with the accounts alice and bob, whose blocks a test makes.
type testChain struct {
	*testing.T
	machine *Machine
	state   memory
	// now is the true time, and header that of the last block with the time of its commit.
	now    int64
	header Header
}

func keyOf(name string) ed25519.PrivateKey {
	seed := sha256.Sum256([]byte(name))
	return ed25519.NewKeyFromSeed(seed[:])
}

func publicOf(name string) []byte { return keyOf(name).Public().(ed25519.PublicKey) }

func newTestChain(t *testing.T) *testChain { return newTestChainAt(t, Protocol) }

func newTestChainAt(t *testing.T, protocol uint32) *testChain {
	return newChainOf(t, game.Set{tictactoe.Game()}, protocol)
}

func newChainOf(t *testing.T, games game.Set, protocol uint32) *testChain {
	c := &testChain{T: t, machine: New(games), state: memory{}, now: 20_000 * chain.Day}
	c.header.Time = c.now
	genesis := NewGenesis(games)
	genesis.Protocol = protocol
	for _, name := range []string{"alice", "bob"} {
		genesis.Accounts = append(genesis.Accounts, GenesisAccount{name, hex.EncodeToString(publicOf(name))})
	}
	genesis.Validators = []GenesisValidator{{"alice", genesis.Accounts[0].Key, 1}}
	if err := c.machine.Init(c.state, "test", genesis); err != nil {
		t.Fatal(err)
	}
	return c
}

func (c *testChain) sign(account, key string, nonce uint64, kinds ...pb.ActionKind) *Tx {
	body := &pb.TxBody{Format: pb.TxFormat, ChainId: "test", Account: account, PublicKey: publicOf(key), Nonce: nonce, Expires: math.MaxInt64}
	for _, kind := range kinds {
		body.Actions = append(body.Actions, &pb.Action{Kind: kind})
	}
	tx := Decode(pb.Sign(body, keyOf(key)))
	tx.Verified = true
	return tx
}

// block commits a block a millisecond from now.
func (c *testChain) block(txs ...*Tx) Outcome {
	c.Helper()
	c.header.Height++
	c.header.Hash = strconv.AppendInt(nil, c.header.Height, 10)
	outcome, err := c.machine.Execute(c.state, c.header, len(txs), func(i int) *Tx { return txs[i] })
	if err != nil {
		c.Fatal(err)
	}
	c.now += chain.Second / 1000
	c.header.Time, c.header.LostRounds = c.now, 0
	return outcome
}

// try commits one transaction by an account's first key.
func (c *testChain) try(account string, kinds ...pb.ActionKind) Result {
	c.Helper()
	return c.block(c.sign(account, account, uint64(c.now), kinds...)).Results[0]
}

func (c *testChain) must(account string, kinds ...pb.ActionKind) pb.Receipt {
	c.Helper()
	result := c.try(account, kinds...)
	if result.Refusal != nil {
		c.Fatal(result.Refusal)
	}
	return result.Receipt
}

func (c *testChain) view() (view View) {
	_ = Read(c.state, func(v View) error {
		view = v
		return nil
	})
	return view
}

// challenge has alice challenge bob.
func (c *testChain) challenge(terms *pb.Terms, starter pb.Starter) uint64 {
	c.Helper()
	return c.must("alice", &pb.Action_Challenge{Challenge: &pb.Invite{Game: "tictactoe", To: "bob", Terms: terms, Starter: starter}}).Ids[0]
}

func accept(id uint64) pb.ActionKind { return &pb.Action_Accept{Accept: &pb.Answer{Id: id}} }

func act(host, challenger string, id uint64, by, move string) *pb.Act {
	return &pb.Act{Game: "tictactoe", Host: host, Challenger: challenger, Id: id, By: by, Move: move}
}
