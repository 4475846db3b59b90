package comet

import (
	"context"
	"hash/maphash"
	"slices"

	"github.com/cometbft/cometbft/mempool"
	cmtnode "github.com/cometbft/cometbft/node"
	"github.com/cometbft/cometbft/p2p"
	mempoolproto "github.com/cometbft/cometbft/proto/tendermint/mempool"

	"github.com/arcade/arcade/app/internal/application"
)

const (
	// gossipQueue is the most messages that wait, and so the largest batch.
	gossipQueue = 256
	// gossipMemory is how many transactions a generation of the seen ones holds.
	gossipMemory = 20_000
)

// gossip stands in front of the mempool's reactor, which hands over a peer's
// transactions one at a time. It has whatever has piled up verified in one batch
// first, at less than half the cost. It never waits for a batch to fill.
type gossip struct {
	// The concrete type, since block sync calls more of it than p2p.Reactor has.
	*mempool.Reactor
	app     *application.App
	stopped <-chan struct{}
	queue   chan p2p.Envelope
	// Every peer sends every transaction, some after it was committed. A collision
	// here only leaves one to be verified alone.
	seed       maphash.Seed
	young, old map[uint64]bool
}

func newGossip(app *application.App, stopped <-chan struct{}) *gossip {
	return &gossip{app: app, stopped: stopped, queue: make(chan p2p.Envelope, gossipQueue), seed: maphash.MakeSeed(), young: map[uint64]bool{}}
}

// install is a cmtnode.Option, which puts g in the place of the mempool's reactor.
func (g *gossip) install(node *cmtnode.Node) {
	if reactor, ok := node.MempoolReactor().(*mempool.Reactor); ok {
		g.Reactor = reactor
		cmtnode.CustomReactors(map[string]p2p.Reactor{"MEMPOOL": g})(node)
	}
}

// Receive holds up the peer's connection while the queue is full, as a check would.
func (g *gossip) Receive(envelope p2p.Envelope) {
	select {
	case g.queue <- envelope:
	case <-g.stopped:
	}
}

func (g *gossip) forward(ctx context.Context) error {
	for {
		var batch []p2p.Envelope
		select {
		case first := <-g.queue:
			batch = append(batch, first)
		case <-ctx.Done():
			return nil
		}
		for range len(g.queue) {
			batch = append(batch, <-g.queue)
		}
		if !g.WaitSync() {
			batch = slices.DeleteFunc(batch, g.hasNoRoom)
			g.app.Precheck(g.unseen(batch))
		}
		for _, envelope := range batch {
			g.Reactor.Receive(envelope)
		}
	}
}

// hasNoRoom spares checking the signature of what the mempool would refuse anyway.
func (g *gossip) hasNoRoom(envelope p2p.Envelope) bool {
	message, _ := envelope.Message.(*mempoolproto.Txs)
	if len(message.GetTxs()) != 1 {
		return false
	}
	_, refusal := g.app.Triage(message.Txs[0])
	return refusal != nil
}

func (g *gossip) unseen(batch []p2p.Envelope) (txs [][]byte) {
	if len(g.young) > gossipMemory {
		g.old, g.young = g.young, map[uint64]bool{}
	}
	for _, envelope := range batch {
		message, _ := envelope.Message.(*mempoolproto.Txs)
		for _, tx := range message.GetTxs() {
			if sum := maphash.Bytes(g.seed, tx); len(txs) < gossipQueue && !g.young[sum] && !g.old[sum] {
				g.young[sum], txs = true, append(txs, tx)
			}
		}
	}
	return txs
}
