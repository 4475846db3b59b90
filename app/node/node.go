// Package node runs a chain's node: CometBFT and the application in one process,
// behind one HTTP port.
//
// A node lives in a [Home]. To make a new chain, prepare a home, describe the
// chain, and give the home its genesis:
//
//	home.Prepare(node.DefaultConfig())
//	genesis := machine.NewGenesis(games)
//	home.AddValidator(&genesis)
//	file, err := node.GenesisFile(node.NewChainID(node.Lasting), genesis)
//	home.SetGenesis(file)
//
// Then [Start] it. Package nodetest does all this for a test.
package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	abci "github.com/cometbft/cometbft/abci/types"
	cmtconfig "github.com/cometbft/cometbft/config"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/api"
	"github.com/arcade/arcade/app/internal/application"
	"github.com/arcade/arcade/app/internal/comet"
	"github.com/arcade/arcade/app/internal/handover"
	"github.com/arcade/arcade/app/internal/home"
	"github.com/arcade/arcade/app/internal/store"
	"github.com/arcade/arcade/internal/hostport"
	"github.com/arcade/arcade/x/game"
)

// Node is a node that runs.
type Node struct {
	home    Home
	config  Config
	games   game.Set
	logger  *slog.Logger
	genesis *cmttypes.GenesisDoc
	app     *application.App
	comet   *comet.Node
	clock   *clock
	address string
	card    Card
	metrics *metrics

	// lastProgress is when the latest block or chunk of a snapshot came, and lastIdle when
	// the mempool was last seen empty.
	lastProgress, lastIdle moment
	// restoring is set from the start of a state sync until the block after its snapshot,
	// and applying while a chunk of the snapshot is loaded.
	restoring, applying atomic.Bool
	chunksDone, chunks  atomic.Int64
	// handovers holds the headers at which the validators changed. A block may be pruned
	// only once the archive has looked at it.
	handovers *handover.Archive
	// signsAbove is the height up to which the validator's key may sign nothing more, as
	// its record stood at the start.
	signsAbove int64

	// chainTimeHeight is the block that the clock has the chain's time from.
	chainTimeHeight int64
	// beforeGenesis is set while the node waits for the genesis time.
	beforeGenesis atomic.Bool
	wrongClock    atomic.Pointer[clockVerdict]
	refusedSigner atomic.Pointer[refusedSigner]
	powerWarning  atomic.Pointer[powerWarning]
	doubleSigners doubleSigners

	// running ends with a fault, or when the node is told to stop.
	running context.Context
	halt    context.CancelCauseFunc
	// cleanups undo the steps of the start, last first.
	cleanups []func()
	stop     sync.Once
}

// Start runs a home's node, and returns once it serves. It logs to logs.
func Start(folder Home, config Config, games game.Set, logs io.Writer) (*Node, error) {
	if err := errors.Join(home.CheckConfig(config), games.Validate()); err != nil {
		return nil, err
	}
	n := &Node{home: folder, clock: newClock(folder, config), chainTimeHeight: -1, config: config, games: games, logger: newLogger(config, logs), metrics: newMetrics()}
	if config.Kind == Testnet {
		n.logger = n.logger.With("node", config.Name)
	}
	n.running, n.halt = context.WithCancelCause(context.Background())
	if err := n.start(); err != nil {
		// A fault says more than CometBFT's report of it.
		return nil, cmp.Or(n.Stop(), home.WithRecovery(folder, err))
	}
	return n, nil
}

func newLogger(config Config, logs io.Writer) *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(config.Log.Level)) // The config was validated.
	if config.Log.Format == "json" {
		return slog.New(slog.NewJSONHandler(logs, &slog.HandlerOptions{Level: level}))
	}
	return slog.New(slog.NewTextHandler(logs, &slog.HandlerOptions{Level: level}))
}

func (n *Node) start() (err error) {
	if n.genesis, err = n.home.Genesis(); err != nil {
		return err
	}
	if err := n.checkDisk(); err != nil {
		return err
	}
	settings, err := n.config.EngineConfig(n.home)
	if err != nil {
		return err
	}
	if err := n.prepareStateSync(settings); err != nil {
		return err
	}
	if err := n.openApp(); err != nil {
		return err
	}
	if err := cmp.Or(n.openHandovers(), n.openDoubleSigners()); err != nil {
		return err
	}
	listener, err := n.listen(settings)
	if err != nil {
		return err
	}
	if err := n.openComet(settings); err != nil {
		return err
	}
	alone := !n.comet.Syncing()
	if err := n.readChainTime(); err != nil {
		return err
	}
	n.lastProgress.mark()
	n.lastIdle.mark()
	// Before the genesis time the node only serves, so that it can say what it waits for.
	early := n.chainTimeHeight == 0 && n.clock.behindChain() > 0
	n.beforeGenesis.Store(early)
	n.judgeClock()
	if early {
		n.runInBackground(n.startAtGenesis)
	} else if err := n.startComet(); err != nil {
		return err
	}
	n.serve(listener)
	n.startBackgroundTasks(settings)
	// A sole validator needs nobody for its first block, so it starts with one.
	if db, feed := n.app.Store(), n.app.Feed(); alone && !early && n.signsAbove < 1 {
		if err := feed.Until(n.running, func() bool { return db.Latest().Height() > 0 }); err != nil {
			return err
		}
	}
	n.logger.Info("serving", "chain_id", n.ChainID(), "url", n.URL(), "peer", n.card.Peer)
	return home.SaveURL(n.home, n.URL())
}

func (n *Node) startBackgroundTasks(settings *cmtconfig.Config) {
	sources := settings.StateSync.RPCServers
	if n.config.Join.Node != "" {
		sources = []string{n.config.Join.Node}
	}
	n.followHandovers(handover.Chain{Blocks: n.comet.RPC.BlockStore, States: n.comet.RPC.StateStore}, sources)
	for _, task := range n.comet.MempoolTasks() {
		n.runInBackground(task)
	}
	n.runInBackground(n.wakeWhenDue)
	n.runInBackground(n.watch)
	n.runInBackground(n.collectGarbage)
	n.runInBackground(n.scrub)
	if !n.config.Storage.Archive {
		n.runInBackground(func(ctx context.Context) error { return n.prune(ctx, n.comet.RPC.StateStore) })
	}
}

// openApp comes first, because its lock is what keeps a second node out of the home.
func (n *Node) openApp() (err error) {
	n.app, err = application.Open(home.StateDir(n.home), n.games, application.Options{
		Now: n.clock.Now, Rates: home.Rates(n.config), OnFault: n.halt, Logger: n.logger,
		Snapshots: application.Snapshots{Interval: n.config.Storage.SnapshotInterval, Keep: n.config.Storage.KeepSnapshots},
	})
	if errors.Is(err, store.ErrLocked) {
		return home.InUse(n.home)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", home.StateDir(n.home), err)
	}
	n.onStop(func() { _ = n.app.Close() })
	return nil
}

func (n *Node) listen(settings *cmtconfig.Config) (net.Listener, error) {
	listener, err := hostport.Listen(n.config.HTTP.Listen, "choose another port, or 0 for a free one")
	if err != nil {
		return nil, err
	}
	n.onStop(func() { _ = listener.Close() })
	n.address = listener.Addr().String()

	peers := &n.config.P2P.Listen
	err = hostport.CheckFree(*peers)
	anyPort := n.config.Kind == Dev || hostport.Port(n.config.HTTP.Listen) == "0"
	if err != nil && anyPort || hostport.Port(*peers) == "0" {
		*peers, err = hostport.Free(*peers)
		settings.P2P.ListenAddress = "tcp://" + *peers
	}
	return listener, err
}

func (n *Node) openComet(settings *cmtconfig.Config) (err error) {
	if n.card, err = home.CardOf(n.home, n.config); err != nil {
		return err
	}
	signer, recordLost, err := home.Signer(n.home, n.genesis)
	if err != nil {
		return err
	}
	n.signsAbove = comet.SignsAbove(signer.LastSignState)
	nodeKey, err := home.NodeKey(n.home)
	if err != nil {
		return err
	}
	// CometBFT keeps the first genesis that it is shown, so it must see no bad one.
	if !settings.StateSync.Enable {
		if _, err := n.app.InitChain(n.running, &abci.RequestInitChain{ChainId: n.genesis.ChainID, AppStateBytes: n.genesis.AppState}); err != nil {
			return home.BlameGenesis(n.home, err)
		}
	}
	n.comet, err = comet.New(n.running, comet.Options{
		Settings: settings, Genesis: n.genesis, Signer: signer, SigningRecordLost: recordLost, NodeKey: nodeKey, App: n.app,
		Wrap:    func(app abci.Application) abci.Application { return hooks{app, n} },
		Metrics: n.metrics.registry, Logger: n.logger, Now: n.clock.Now, OnFault: n.halt,
	})
	if err != nil {
		return fmt.Errorf("CometBFT cannot start on the data in %s: %w", n.home, err)
	}
	n.onStop(n.comet.Close)
	if !home.SameGenesis(n.genesis, n.comet.Genesis()) {
		return fmt.Errorf("%s: it has changed since the chain began: put the first one back, or start a new chain in another home", n.home.GenesisPath())
	}
	return nil
}

func (n *Node) startComet() error {
	n.lastProgress.mark()
	n.lastIdle.mark()
	if err := n.comet.Start(); err != nil && n.restoring.Load() {
		return n.stateSyncFailed(fmt.Errorf("checking block %d at %s: %w", n.config.Join.Height, n.config.Join.Node, err))
	} else if err != nil {
		return fmt.Errorf("CometBFT cannot start: %w", err)
	}
	for _, peer := range n.config.P2P.Peers {
		// Not waited for, since a dial can take seconds, and touches no file.
		go n.comet.KeepPeer(n.running, peer)
	}
	return nil
}

func (n *Node) serve(listener net.Listener) {
	config := home.APIConfig(n.config)
	config.App, config.Comet, config.Games, config.Logger = n.app, n.comet.RPC, n.games, n.logger
	config.Handovers, config.Status, config.FindBlocks = n.handovers, n.Status, n.comet.FindBlocks
	if n.config.HTTP.Metrics {
		config.Metrics = n.metricsHandler()
	}
	server := api.New(config)
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			n.halt(fmt.Errorf("serving %s: %w", n.URL(), err))
		}
	}()
	n.onStop(server.Stop)
}

func (n *Node) onStop(cleanup func()) { n.cleanups = append(n.cleanups, cleanup) }

// runInBackground runs a task until the node stops. An error of the task halts the node.
func (n *Node) runInBackground(task func(context.Context) error) {
	var done sync.WaitGroup
	done.Go(func() {
		if err := task(n.running); err != nil {
			n.halt(err)
		}
	})
	n.onStop(done.Wait)
}

// URL returns the node's address on this machine. CometBFT's RPC answers there too.
func (n *Node) URL() string { return hostport.LocalURL(n.address) }

// SharedURL returns the address that another machine can use, or "" if the node
// listens on loopback alone.
func (n *Node) SharedURL() string { return hostport.SharedURL(n.address) }

// ChainID returns the name of the node's chain.
func (n *Node) ChainID() string { return n.genesis.ChainID }

// Halted is closed when the node has met a fault or was stopped. Stop says which.
func (n *Node) Halted() <-chan struct{} { return n.running.Done() }

// Stop stops the node, and returns the fault that had halted it, if any.
func (n *Node) Stop() error {
	n.stop.Do(func() {
		n.halt(nil)
		for _, cleanup := range slices.Backward(n.cleanups) {
			cleanup()
		}
	})
	return home.WithRecovery(n.home, n.fault())
}

// fault returns what has halted the node, or nil if it runs or was told to stop.
func (n *Node) fault() error {
	if cause := context.Cause(n.running); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}
