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
	"strings"
	"sync/atomic"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
	cmtconfig "github.com/cometbft/cometbft/config"
	cmtnode "github.com/cometbft/cometbft/node"
	"github.com/cometbft/cometbft/p2p"
	"github.com/cometbft/cometbft/privval"
	"github.com/cometbft/cometbft/proxy"
	rpccore "github.com/cometbft/cometbft/rpc/core"
	"github.com/cometbft/cometbft/state"
	cmttypes "github.com/cometbft/cometbft/types"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/arcade/arcade/app/internal/application"
)

// Options are what a node is made of.
type Options struct {
	Settings *cmtconfig.Config
	Genesis  *cmttypes.GenesisDoc
	Signer   *privval.FilePV
	// SigningRecordLost says that Signer does not know what its key has signed before.
	SigningRecordLost bool
	NodeKey           *p2p.NodeKey
	App               *application.App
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
	// RPC is what CometBFT's routes answer from.
	RPC *rpccore.Environment
	// Tolerance is how far a block's time may be ahead of the clock of a validator that votes for it.
	Tolerance time.Duration

	app       *application.App
	logger    *slog.Logger
	now       func() time.Time
	onFault   func(error)
	genesis   *cmttypes.GenesisDoc
	databases map[string]*database
	states    state.Store
	signer    *signer
	gossip    *gossip
	clocks    *peerClocks
	// replayed is set once CometBFT has brought the application level with its stored blocks.
	replayed atomic.Bool
	// rejectedForTime says whether the latest proposal was too far ahead of the node's clock.
	rejectedForTime atomic.Bool
}

// New opens CometBFT's files and replays the stored blocks that the application lacks.
// The caller must Start the node, and Close it after running has ended.
func New(running context.Context, o Options) (_ *Node, err error) {
	n := &Node{
		Tolerance: o.Settings.Consensus.BlockTimeTolerance, app: o.App, logger: o.Logger, now: o.Now, onFault: o.OnFault,
		databases: map[string]*database{}, gossip: newGossip(o.App, running.Done()), clocks: newPeerClocks(o.Now),
	}
	n.signer = &signer{FilePV: o.Signer, node: n}
	if o.SigningRecordLost {
		n.signer.lostSince = o.Now()
	}
	defer func() {
		if err != nil {
			n.closeDatabases()
		}
	}()
	if err := n.dropDamagedAddressBook(o.Settings.P2P.AddrBookFile()); err != nil {
		return nil, err
	}
	if err := n.open(running, o); err != nil {
		return nil, err
	}
	n.replayed.Store(true)
	if n.RPC, err = n.ConfigureRPC(); err != nil {
		return nil, err
	}
	n.skipGenesisSleep()
	return n, nil
}

func (n *Node) open(running context.Context, o Options) (err error) {
	defer func() {
		// CometBFT panics on much that it finds wrong with its files.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w (%.400v)", ErrDamaged, cause)
		}
	}()
	if err := n.checkHeights(o.Settings); err != nil {
		return err
	}
	// Copies, since the caller's are not to change.
	settings, genesis := *o.Settings, *o.Genesis
	settings.Consensus = new(*settings.Consensus)
	settings.Consensus.BlockTimeTolerance = endlessTolerance
	app := halting{o.Wrap(timelyProposals{awaitReplies(&sparingRechecks{Application: o.App}, o.App.ShortClockRuns), n}), n}
	n.Node, err = cmtnode.NewNode(&settings, n.signer, o.NodeKey, proxy.NewConnSyncLocalClientCreator(app),
		func() (*cmttypes.GenesisDoc, error) { return &genesis, nil }, n.openDatabase,
		newMetrics(o.Metrics), newLogger(running, o.Logger, o.OnFault, n.misleads),
		n.gossip.install, cmtnode.CustomReactors(map[string]p2p.Reactor{"CLOCKS": n.clocks}))
	if err != nil && strings.HasPrefix(err.Error(), failedReplay) {
		return fmt.Errorf("%w (%w)", ErrDamaged, err)
	}
	return err
}

// failedReplay starts CometBFT's error for stored blocks that do not lead to its stored state.
const failedReplay = "error during handshake"

// recoverAs is deferred around calls in which CometBFT panics on an error of the disk.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%.400v", cause)
	}
}

// Start joins the network. The caller must first wait for the genesis time.
func (n *Node) Start() (err error) {
	defer recoverAs(&err)
	return n.Node.Start()
}

// Close stops the node if it was started, and closes its files.
func (n *Node) Close() {
	if n.Stop() == nil {
		n.Wait()
	}
	n.closeDatabases()
}

// Syncing reports whether the node still fetches a snapshot or blocks, and so takes no
// part in consensus yet.
func (n *Node) Syncing() bool { return n.ConsensusReactor().WaitSync() }
