// Package comet runs CometBFT in this process, and holds every workaround for it.
//
// Each file is one workaround, and says what CometBFT would do without it. The tests pin
// the behaviour or the lines of CometBFT that each one leans on, so after an upgrade a
// failing test names the workaround to look at again.
package comet

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
	cmtconfig "github.com/cometbft/cometbft/config"
	cmtnode "github.com/cometbft/cometbft/node"
	"github.com/cometbft/cometbft/p2p"
	"github.com/cometbft/cometbft/privval"
	"github.com/cometbft/cometbft/proxy"
	cmttypes "github.com/cometbft/cometbft/types"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/arcade/arcade/app/internal/application"
)

// Options are what a node is made of.
type Options struct {
	Settings *cmtconfig.Config
	Genesis  *cmttypes.GenesisDoc
	Signer   *privval.FilePV
	NodeKey  *p2p.NodeKey
	App      *application.App
	// Wrap lets the caller see and change what passes between CometBFT and App.
	Wrap    func(abci.Application) abci.Application
	Metrics prometheus.Registerer
	Logger  *slog.Logger
	// Now is the node's clock.
	Now func() time.Time
	// OnFault hears of an error after which the caller must Close the node.
	OnFault func(error)
}

// Node is CometBFT's node with the workarounds in place.
type Node struct {
	*cmtnode.Node
	app       *application.App
	logger    *slog.Logger
	now       func() time.Time
	onFault   func(error)
	databases databases
	gossip    *gossip
	// replayed is set once CometBFT has brought the application level with its stored blocks.
	replayed atomic.Bool
}

// New opens CometBFT's files and replays the stored blocks that the application lacks.
// The caller must Start the node, and Close it after running has ended.
func New(running context.Context, o Options) (_ *Node, err error) {
	n := &Node{app: o.App, logger: o.Logger, now: o.Now, onFault: o.OnFault, gossip: newGossip(o.App, running.Done())}
	defer func() {
		if err != nil {
			n.databases.close()
		}
	}()
	defer recoverAs(&err)
	app := halting{o.Wrap(&sparingRechecks{Application: o.App}), n}
	n.Node, err = cmtnode.NewNode(o.Settings, o.Signer, o.NodeKey, proxy.NewConnSyncLocalClientCreator(app),
		func() (*cmttypes.GenesisDoc, error) { return o.Genesis, nil }, n.databases.open,
		newMetrics(o.Metrics), newLogger(running, o.Logger, o.OnFault), n.gossip.install)
	if err != nil {
		return nil, err
	}
	n.replayed.Store(true)
	return n, nil
}

// recoverAs is deferred where CometBFT reads its files, since it panics on much that it
// finds wrong with them.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%.400v", cause)
	}
}

// Start joins the network.
func (n *Node) Start() (err error) {
	defer recoverAs(&err)
	return n.Node.Start()
}

// Close stops the node if it was started, and closes its files.
func (n *Node) Close() {
	if n.Stop() == nil {
		n.Wait()
	}
	n.databases.close()
}

// Syncing reports whether the node still fetches a snapshot or blocks, and so takes no
// part in consensus yet.
func (n *Node) Syncing() bool { return n.ConsensusReactor().WaitSync() }
