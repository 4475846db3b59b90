package main

import (
	stded25519 "crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/oasisprotocol/curve25519-voi/primitives/ed25519"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

const chainID = "bench"

// drawnGame is nine legal moves of tic-tac-toe.
var drawnGame = []string{"b2", "a1", "c1", "a3", "a2", "c2", "b1", "b3", "c3"}

// crowd is a chain's players, each with a key of their own. The first are in pairs
// that have one game each, and player 0 is in the genesis.
type crowd struct {
	players int
	// keys are those of the players in pairs.
	keys  []ed25519.PrivateKey
	nonce atomic.Uint64
	// order is the games in the order of their turns, and played counts those turns.
	order  []int
	played int
}

// commit gets transactions committed, and panics unless all succeed.
type commit func(txs [][]byte)

func newCrowd(players, pairs int) *crowd {
	c := &crowd{players: players, order: rand.New(rand.NewPCG(1, 2)).Perm(pairs)}
	c.keys = parallel(2*pairs, func(i int) ed25519.PrivateKey { return ed25519.NewKeyFromSeed(seed(i)) })
	c.nonce.Store(uint64(time.Now().UnixMicro()))
	return c
}

func seed(player int) []byte {
	sum := sha256.Sum256([]byte(name(player)))
	return sum[:]
}

// publicKey spares the cost of a true key for a player who never signs.
func (c *crowd) publicKey(player int) []byte {
	if player >= len(c.keys) {
		return seed(player)
	}
	return c.keys[player][ed25519.SeedSize:]
}

// name scatters the players over the order of keys.
func name(player int) string { return fmt.Sprintf("p%08x", uint32(player)*2654435761) }

func parallel[T any](count int, build func(i int) T) []T {
	built, cores := make([]T, count), runtime.GOMAXPROCS(0)
	var workers sync.WaitGroup
	for core := range cores {
		workers.Go(func() {
			for i := core; i < count; i += cores {
				built[i] = build(i)
			}
		})
	}
	workers.Wait()
	return built
}

func (c *crowd) genesis() machine.Genesis {
	genesis := machine.NewGenesis(games)
	genesis.Accounts = []machine.GenesisAccount{{Name: name(0), Key: fmt.Sprintf("%x", c.publicKey(0))}}
	return genesis
}

func (c *crowd) sign(player int, actions ...pb.ActionKind) []byte {
	body := &pb.TxBody{
		Format: pb.TxFormat, ChainId: chainID, Account: name(player), PublicKey: c.publicKey(player),
		Nonce: c.nonce.Add(1), Expires: time.Now().Add(time.Hour).UnixMicro(),
	}
	for _, action := range actions {
		body.Actions = append(body.Actions, &pb.Action{Kind: action})
	}
	return pb.Sign(body, stded25519.PrivateKey(c.keys[player]))
}

// join gives every player an account.
func (c *crowd) join(commit commit) {
	var invitations []pb.ActionKind
	for player := 1; player < c.players; player++ {
		invitations = append(invitations, &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: name(player), PublicKey: c.publicKey(player)}})
	}
	// One key signs them all, so no more go at once than its window of nonces holds.
	for wave := range slices.Chunk(invitations, 200*pb.MaxActions) {
		var txs [][]byte
		for actions := range slices.Chunk(wave, pb.MaxActions) {
			txs = append(txs, c.sign(0, actions...))
		}
		commit(txs)
	}
}

// open gives every pair a game.
func (c *crowd) open(game, mode string) [][]byte {
	return parallel(len(c.order), func(pair int) []byte {
		return c.sign(2*pair, &pb.Action_Create{Create: &pb.Create{Game: game, Mode: mode, Host: name(2 * pair), Challenger: name(2*pair + 1)}})
	})
}

// restart empties every board.
func (c *crowd) restart(game string) [][]byte {
	c.played = 0
	return parallel(len(c.order), func(pair int) []byte {
		return c.sign(2*pair, &pb.Action_Restart{Restart: &pb.Act{Game: game, Host: name(2 * pair), Challenger: name(2*pair + 1), By: name(2 * pair)}})
	})
}

// moves returns the next moves, one a transaction, going round all the games.
func (c *crowd) moves(game string, script []string, count int) [][]byte {
	first := c.played
	c.played += count
	return parallel(count, func(i int) []byte {
		pair, ply := c.order[(first+i)%len(c.order)], (first+i)/len(c.order)
		by := 2*pair + ply%2
		return c.sign(by, &pb.Action_Move{Move: &pb.Act{Game: game, Host: name(2 * pair), Challenger: name(2*pair + 1), By: name(by), Move: script[ply]}})
	})
}

// stdlibVerifyRate is how many signatures of moves one core checks in a second.
func stdlibVerifyRate(samples int) float64 {
	const batch = 500
	txs := newCrowd(2*batch, batch).moves("tictactoe", drawnGame, batch)
	var keys, messages, signatures [][]byte
	for _, raw := range txs {
		tx, body, err := pb.DecodeTx(raw)
		check(err)
		keys, messages, signatures = append(keys, body.PublicKey), append(messages, tx.SignBytes()), append(signatures, tx.Signature)
	}
	return batch / median(samples, func(int) time.Duration {
		return timed(func() {
			for i := range keys {
				if !stded25519.Verify(keys[i], messages[i], signatures[i]) {
					panic("a signature of the load is not valid")
				}
			}
		})
	}).Seconds()
}
