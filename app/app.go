// Package app is the ABCI application: it joins the state machine to the store,
// checks signatures, and decides what enters the mempool and a proposal.
//
// Most programs want package node, which runs it inside CometBFT. Use this one to
// drive a chain's state with blocks of your own, as an audit or a simulator does.
package app

import (
	"crypto/sha256"
	"net/http"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app/internal/application"
	"github.com/arcade/arcade/app/internal/fairshare"
	"github.com/arcade/arcade/app/internal/feed"
	"github.com/arcade/arcade/app/internal/store"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

type (
	// Options are one node's own policy. None of them can change a block's result.
	Options = application.Options
	// Rates bounds what a node's mempool admits, on that node's own clock.
	Rates = fairshare.Rates
	// Rate allows a burst, and refills at a steady pace. A pace of zero means no limit.
	Rate = fairshare.Rate
	// Snapshots says when the state is copied for nodes that join.
	Snapshots = application.Snapshots
)

// App is an abci.Application. Give CometBFT a connection of it for each job, with
// proxy.NewConnSyncLocalClientCreator, so that queries never hold up consensus.
type App struct {
	abci.BaseApplication
	// Not embedded: the node needs more of it than is promised to other programs.
	inner *application.App
}

// Open opens the state in a folder, or starts an empty one there.
func Open(dir string, games game.Set, options Options) (*App, error) {
	inner, err := application.Open(dir, games, options)
	if err != nil {
		return nil, err
	}
	return &App{inner: inner}, nil
}

// Close closes the store. CometBFT must have stopped.
func (a *App) Close() error { return a.inner.Close() }

// Read calls ask with the latest committed state and its height.
func (a *App) Read(ask func(v machine.View, height int64) error) error { return a.inner.Read(ask) }

// Precheck verifies transactions in batches, so that CheckTx, which CometBFT calls
// for one at a time and under a lock, finds that done. It returns their hashes.
func (a *App) Precheck(raws [][]byte) [][sha256.Size]byte { return a.inner.Precheck(raws) }

// TakeSnapshot copies the latest state now, whatever the interval. It is on offer
// two blocks later.
func (a *App) TakeSnapshot() error { return a.inner.TakeSnapshot() }

// SnapshotHeights returns the heights of the snapshots on offer, oldest first.
func (a *App) SnapshotHeights() []int64 { return a.inner.SnapshotHeights() }

// Internals returns the store, the news of blocks and the handler of queries.
//
// Deprecated: their types are not promised to other programs. Use Read and Query.
func (a *App) Internals() (*store.Store, *feed.Feed, http.Handler) {
	return a.inner.Store(), a.inner.Feed(), a.inner.Queries()
}
