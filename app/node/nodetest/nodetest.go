// Package nodetest runs a real node for a test: one validator on loopback, in a
// temporary home, without rate limits.
//
//	chain := nodetest.Start(t, games, "alice", "bob")
//	chain.Signer("alice").Send(t.Context(), …)
package nodetest

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"testing"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

// Chain is a running node and a client of it.
type Chain struct {
	*client.Client
	Home node.Home
	// Config is what the next Restart runs with.
	Config node.Config

	t       testing.TB
	games   game.Set
	running *node.Node
}

// Key returns the key that Start gives an account. Anyone can compute it.
func Key(account string) ed25519.PrivateKey {
	seed := sha256.Sum256([]byte(account))
	return ed25519.NewKeyFromSeed(seed[:])
}

// Start starts a chain with the given accounts, and stops it when the test ends.
func Start(t testing.TB, games game.Set, accounts ...string) *Chain {
	t.Helper()
	c := &Chain{Home: node.Home(t.TempDir()), Config: node.DefaultConfig(), t: t, games: games}
	c.Config.Kind = node.Dev
	c.Config.TurnRatesOff()
	c.Config.SetPort(0)
	c.check(c.Home.Prepare(c.Config))

	genesis := machine.NewGenesis(games)
	for _, name := range accounts {
		genesis.Accounts = append(genesis.Accounts, machine.GenesisAccount{Name: name, Key: hex.EncodeToString(Key(name).Public().(ed25519.PublicKey))})
	}
	c.check(c.Home.AddValidator(&genesis))
	file, err := node.GenesisFile(node.NewChainID(node.Dev), genesis)
	c.check(err)
	c.check(c.Home.SetGenesis(file))

	// Prepare found a port that no outgoing connection takes while the node is down.
	prepared, err := c.Home.Config()
	c.check(err)
	c.Config.HTTP.Listen = prepared.P2P.Listen
	t.Cleanup(c.Stop)
	c.Restart()
	c.Client, err = client.New(c.running.URL())
	c.check(err)
	return c
}

// Signer returns a signer of one of the chain's first accounts.
func (c *Chain) Signer(account string) *client.Signer { return c.Client.Signer(account, Key(account)) }

// Stop stops the node, and fails the test if it had met a fault.
func (c *Chain) Stop() {
	c.t.Helper()
	if running := c.running; running != nil {
		c.running = nil
		c.check(running.Stop())
	}
}

// Restart starts the node again at the same address, stopping it first if it runs.
func (c *Chain) Restart() {
	c.t.Helper()
	c.Stop()
	var err error
	c.running, err = node.Start(c.Home, c.Config, c.games, io.Discard)
	c.check(err)
}

func (c *Chain) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}
