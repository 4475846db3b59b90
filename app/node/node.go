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
	cmtnode "github.com/cometbft/cometbft/node"
	"github.com/cometbft/cometbft/proxy"
	rpccore "github.com/cometbft/cometbft/rpc/core"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/api"
	"github.com/arcade/arcade/app/internal/application"
	"github.com/arcade/arcade/app/internal/enginelog"
	"github.com/arcade/arcade/app/internal/handover"
	"github.com/arcade/arcade/app/internal/store"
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
	engine  *cmtnode.Node
	address string
	card    Card
	metrics *metrics
	gossip  *gossip

	// lastProgress is the latest block or chunk, and lastIdle the latest empty mempool.
	lastProgress, lastIdle moment
	// replayed is set once the engine has brought the application level with its blocks.
	replayed atomic.Bool
	// restoring lasts from the start of a state sync to the block after its snapshot.
	restoring, applying atomic.Bool
	chunksDone, chunks  atomic.Int64
	// handovers.SavedTo is the height above which no block may be pruned.
	handovers *handover.Archive
	// signsAbove is the last block that the validator's key was done with at the start.
	signsAbove int64

	// running ends with a fault, or when the node is told to stop.
	running context.Context
	halt    context.CancelCauseFunc
	// cleanups undo the steps of the start, last first.
	cleanups []func()
	stop     sync.Once
}

// Start runs a home's node, and returns once it serves. It logs to logs.
func Start(home Home, config Config, games game.Set, logs io.Writer) (*Node, error) {
	if err := errors.Join(config.validate(), games.Validate()); err != nil {
		return nil, err
	}
	n := &Node{home: home, config: config, games: games, logger: newLogger(config, logs), metrics: newMetrics()}
	if config.Kind == Testnet {
		n.logger = n.logger.With("node", config.Name)
	}
	n.gossip = newGossip(n)
	n.running, n.halt = context.WithCancelCause(context.Background())
	if err := n.start(); err != nil {
		// A fault says more than the engine's report of it.
		return nil, cmp.Or(n.Stop(), err)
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
	defer func() {
		// The engine panics on much that it finds wrong with its files.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the engine cannot start on the data in %s: %.400v", n.home, cause)
		}
	}()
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
	if err := n.prepareRestore(settings); err != nil {
		return err
	}
	if err := n.openApp(); err != nil {
		return err
	}
	if err := n.openHandovers(); err != nil {
		return err
	}
	listener, err := n.listen(settings)
	if err != nil {
		return err
	}
	if err := n.newEngine(settings); err != nil {
		return err
	}
	alone := !n.engine.ConsensusReactor().WaitSync()
	if err := n.startEngine(); err != nil {
		return err
	}
	environment, err := n.engine.ConfigureRPC()
	if err != nil {
		return err
	}
	n.serve(listener, environment, settings)
	n.startJobs(environment, settings)
	// A sole validator needs nobody for its first block, so it starts with one.
	if db, feed := n.app.Store(), n.app.Feed(); alone {
		if err := feed.Until(n.running, func() bool { return db.Latest().Height() > 0 }); err != nil {
			return err
		}
	}
	n.logger.Info("serving", "chain_id", n.ChainID(), "url", n.URL(), "peer", n.card.Peer)
	return n.home.write(addressFile, []byte(n.URL()+"\n"))
}

func (n *Node) startJobs(environment *rpccore.Environment, settings *cmtconfig.Config) {
	sources := settings.StateSync.RPCServers
	if n.config.Join.Node != "" {
		sources = []string{n.config.Join.Node}
	}
	n.followHandovers(handover.Chain{Blocks: environment.BlockStore, States: environment.StateStore}, sources)
	for _, peer := range n.config.P2P.Peers {
		// Not waited for, since a dial can take seconds, and touches no file.
		go n.keepPeer(n.running, peer)
	}
	n.background(n.gossip.forward)
	n.background(n.wakeWhenDue)
	n.background(n.resendWaiting)
	n.background(n.watch)
	n.background(n.collectGarbage)
	if !n.config.Storage.Archive {
		n.background(func(ctx context.Context) error { return n.prune(ctx, environment.StateStore) })
	}
}

// openApp comes first, because its lock is what keeps a second node out of the home.
func (n *Node) openApp() (err error) {
	rates := n.config.Rates
	n.app, err = application.Open(n.home.path(stateDir), n.games, application.Options{
		OnFault: n.halt, Logger: n.logger,
		Snapshots: application.Snapshots{Interval: n.config.Storage.SnapshotInterval, Keep: n.config.Storage.KeepSnapshots},
		Rates: application.Rates{
			Account: application.Rate{PerSecond: rates.AccountPerSecond, Burst: rates.AccountBurst},
			SignUp:  application.Rate{PerSecond: rates.SignUpsPerSecond, Burst: rates.SignUpBurst},
		},
	})
	if errors.Is(err, store.ErrLocked) {
		return n.home.inUse()
	}
	if err != nil {
		return n.home.blame(stateDir, err)
	}
	n.onStop(func() { _ = n.app.Close() })
	return nil
}

func (n *Node) listen(settings *cmtconfig.Config) (net.Listener, error) {
	listener, err := listen(n.config.HTTP.Listen, "choose another port, or 0 for a free one")
	if err != nil {
		return nil, err
	}
	n.onStop(func() { _ = listener.Close() })
	n.address = listener.Addr().String()

	peers := &n.config.P2P.Listen
	err = checkFree(*peers)
	anyPort := n.config.Kind == Dev || portOf(n.config.HTTP.Listen) == "0"
	if err != nil && anyPort || portOf(*peers) == "0" {
		*peers, err = freeAddress(*peers)
		settings.P2P.ListenAddress = "tcp://" + *peers
	}
	return listener, err
}

func (n *Node) newEngine(settings *cmtconfig.Config) (err error) {
	if n.card, err = n.home.card(n.config); err != nil {
		return err
	}
	signer, err := n.home.signer()
	if err != nil {
		return err
	}
	if n.signsAbove = signer.LastSignState.Height; signer.LastSignState.Round != lastRound {
		n.signsAbove--
	}
	nodeKey, err := n.home.nodeKey()
	if err != nil {
		return err
	}
	// The engine keeps the first genesis that it is shown, so it must see no bad one.
	if !settings.StateSync.Enable {
		if _, err := n.app.InitChain(n.running, &abci.RequestInitChain{ChainId: n.genesis.ChainID, AppStateBytes: n.genesis.AppState}); err != nil {
			return n.home.blame(genesisFile, err)
		}
	}
	var dbs databases
	n.onStop(func() { dbs.close() })
	n.engine, err = cmtnode.NewNode(settings, signer, nodeKey, proxy.NewConnSyncLocalClientCreator(hooks{&sparingRechecks{Application: n.app}, n}),
		func() (*cmttypes.GenesisDoc, error) { return n.genesis, nil }, dbs.open,
		n.metrics.ofEngine, enginelog.New(n.running, n.logger, n.halt), n.gossip.install)
	if err != nil {
		return fmt.Errorf("the engine cannot start: %w", err)
	}
	if !sameGenesis(n.genesis, n.engine.GenesisDoc()) {
		return n.home.blame(genesisFile, errors.New("it has changed since the chain began: put the first one back, or start a new chain in another home"))
	}
	n.replayed.Store(true)
	return nil
}

func (n *Node) startEngine() error {
	n.lastProgress.mark()
	n.lastIdle.mark()
	if err := n.engine.Start(); err != nil && n.restoring.Load() {
		return n.restoreFailed(fmt.Errorf("checking block %d at %s: %w", n.config.Join.Height, n.config.Join.Node, err))
	} else if err != nil {
		return fmt.Errorf("the engine cannot start: %w", err)
	}
	n.onStop(func() {
		_ = n.engine.Stop()
		n.engine.Wait()
	})
	return nil
}

func (n *Node) serve(listener net.Listener, environment *rpccore.Environment, settings *cmtconfig.Config) {
	var metrics http.Handler
	if n.config.HTTP.Metrics {
		metrics = n.metricsHandler()
	}
	server := api.New(api.Config{
		Handovers: n.handovers,
		App:       n.app, Comet: environment, Games: n.games, Logger: n.logger, MempoolSize: settings.Mempool.Size,
		Origins: n.config.HTTP.Origins, MaxConnections: n.config.HTTP.MaxConnections, MaxStreams: n.config.HTTP.MaxStreams, MaxRuns: n.config.HTTP.MaxRuns,
		Status: n.Status, Metrics: metrics,
	})
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			n.halt(fmt.Errorf("serving %s: %w", n.URL(), err))
		}
	}()
	n.onStop(server.Stop)
}

func (n *Node) onStop(cleanup func()) { n.cleanups = append(n.cleanups, cleanup) }

// background runs a job until the node stops. Its error is a fault.
func (n *Node) background(job func(context.Context) error) {
	var done sync.WaitGroup
	done.Go(func() {
		if err := job(n.running); err != nil {
			n.halt(err)
		}
	})
	n.onStop(done.Wait)
}

// URL returns the node's address on this machine. CometBFT's RPC answers there too.
func (n *Node) URL() string { return localURL(n.address) }

// SharedURL returns the address that another machine can use, or "" if the node
// listens on loopback alone.
func (n *Node) SharedURL() string { return sharedURL(n.address) }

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
	if cause := context.Cause(n.running); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}
