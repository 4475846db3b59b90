// Package application is the ABCI application: it joins the state machine to the
// store, checks signatures, and decides what enters the mempool and a proposal.
// Package app offers it to other programs.
package application

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
	cmtproto "github.com/cometbft/cometbft/proto/tendermint/types"

	"github.com/arcade/arcade/app/internal/fairshare"
	"github.com/arcade/arcade/app/internal/feed"
	"github.com/arcade/arcade/app/internal/query"
	"github.com/arcade/arcade/app/internal/store"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

// Options are one node's own policy. None of them can change a block's result.
type Options struct {
	// Now is the node's clock. The default is time.Now.
	Now func() time.Time
	// Rates limits what the mempool admits. The default is no limit.
	Rates fairshare.Rates
	// OnFault hears of an error after which the node must stop.
	OnFault func(error)
	// Snapshots says when to take them. The default is never.
	Snapshots Snapshots
	// Logger hears of troubles that stop nothing. The default is silence.
	Logger *slog.Logger
	// Scratch is for a folder that is thrown away: commits do not wait for the disk.
	Scratch bool
}

// App is an abci.Application. Give CometBFT a connection of it for each job, with
// proxy.NewConnSyncLocalClientCreator, so that queries never hold up consensus.
type App struct {
	abci.BaseApplication
	options Options
	machine *machine.Machine
	store   *store.Store
	feed    *feed.Feed
	queries http.Handler
	checked *txCache
	pool    *fairshare.Pool
	clock   clock
	rules   rulesWatch
	// executed is the block between FinalizeBlock and Commit.
	executed  *executedBlock
	snapshots *snapshotter
	download  download
}

type executedBlock struct {
	writes *store.Block
	news   *feed.Block
	shares fairshare.Block
}

// Open opens the state in a folder, or starts an empty one there.
func Open(dir string, games game.Set, options Options) (*App, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	db, err := store.Open(dir, machine.Load, store.Options{Scratch: options.Scratch, Logger: options.Logger})
	if err != nil {
		return nil, err
	}
	a := &App{
		options: options, store: db, feed: feed.New(),
		clock: clock{local: options.Now}, checked: newTxCache(), pool: fairshare.NewPool(options.Rates),
	}
	a.machine = machine.New(a.rules.watching(games))
	a.queries = query.Handler(db, games, a.Now, options.Logger)
	if db.Latest() != nil {
		if err := a.Read(func(v machine.View, height int64) error {
			return cmp.Or(a.machine.Supports(v.Params), a.noteClocks(v, height))
		}); err != nil {
			_ = db.Close()
			return nil, err
		}
	}
	if err := a.openSnapshots(dir); err != nil {
		_ = db.Close()
		return nil, err
	}
	return a, nil
}

// Close closes the store. CometBFT must have stopped.
func (a *App) Close() error {
	a.snapshots.close()
	defer a.download.close()
	return a.store.Close()
}

// Read calls ask with the latest committed state and its height.
func (a *App) Read(ask func(v machine.View, height int64) error) error {
	latest := a.store.Latest()
	if latest == nil {
		return query.ErrNoState
	}
	defer latest.Pin()()
	return machine.Read(latest, func(v machine.View) error { return ask(v, latest.Height()) })
}

// Store returns the committed state.
func (a *App) Store() *store.Store { return a.store }

// Feed returns the news of committed blocks.
func (a *App) Feed() *feed.Feed { return a.feed }

// Queries returns the handler of the routes that need only the state.
func (a *App) Queries() http.Handler { return a.queries }

func (a *App) fault(err error) error {
	if a.options.OnFault != nil {
		a.options.OnFault(err)
	}
	return err
}

// Info tells CometBFT which blocks the application has.
func (a *App) Info(context.Context, *abci.RequestInfo) (*abci.ResponseInfo, error) {
	info := &abci.ResponseInfo{Data: "arcade"}
	latest := a.store.Latest()
	if latest == nil || latest.Height() == 0 {
		return info, nil
	}
	info.LastBlockHeight, info.LastBlockAppHash = latest.Height(), latest.Hash()
	return info, machine.Read(latest, func(v machine.View) error {
		info.AppVersion = uint64(v.Params.Protocol)
		return nil
	})
}

// InitChain commits the genesis as height 0. CometBFT calls it again after any
// stop before block 1, and gets the same answer.
func (a *App) InitChain(_ context.Context, request *abci.RequestInitChain) (*abci.ResponseInitChain, error) {
	if a.store.Latest() == nil {
		if err := a.commitGenesis(request); err != nil {
			return nil, err
		}
	}
	response := &abci.ResponseInitChain{AppHash: a.store.Latest().Hash()}
	return response, a.Read(func(v machine.View, _ int64) error {
		response.Validators, response.ConsensusParams = validatorUpdates(v.Validators()), versionUpdate(v.Params)
		return nil
	})
}

func (a *App) commitGenesis(request *abci.RequestInitChain) error {
	genesis, err := machine.ParseGenesis(request.AppStateBytes)
	if err != nil {
		return err
	}
	writes := a.store.Begin(0)
	if err := a.machine.Init(writes, request.ChainId, genesis); err != nil {
		return err
	}
	writes.Hash()
	return writes.Commit()
}

// FinalizeBlock executes a block. It trusts nothing about the proposer.
func (a *App) FinalizeBlock(_ context.Context, request *abci.RequestFinalizeBlock) (*abci.ResponseFinalizeBlock, error) {
	began := time.Now()
	a.clock.observe(request.Time)
	txs := a.startChecking(request.Txs)
	writes := a.store.Begin(request.Height)
	header := machine.Header{Height: request.Height, Time: request.Time.UnixMicro(), Hash: request.Hash, LostRounds: request.DecidedLastCommit.Round}
	executed := a.rules.block(request.Height, func(report string) { a.options.Logger.Error(report) })
	outcome, err := a.machine.Execute(writes, header, len(request.Txs), func(i int) *machine.Tx {
		a.rules.call.Store(nil) // The transaction before has ended, and so has any run of it.
		return txs.at(i)
	})
	executed()
	if err != nil {
		return nil, a.fault(fmt.Errorf("block %d: %w", request.Height, err))
	}

	response := &abci.ResponseFinalizeBlock{
		Events:           feed.ToABCI(outcome.Events),
		TxResults:        make([]*abci.ExecTxResult, len(request.Txs)),
		ValidatorUpdates: validatorUpdates(outcome.Validators),
	}
	if outcome.Upgraded {
		response.ConsensusParamUpdates = versionUpdate(outcome.Params)
	}
	shares := fairshare.Block{Hashes: txs.hashes, Failed: func(i int) bool { return outcome.Results[i].Refusal != nil }}
	for i, result := range outcome.Results {
		shares.Heaviest = max(shares.Heaviest, time.Duration(a.machine.Priced(txs.at(i), outcome.Params).Work))
		response.TxResults[i] = txResult(result)
		// A copy that was refused must not hide the result of the one that ran.
		if result.Spent {
			writes.IndexTx(txs.hashes[i], uint32(i))
		}
	}
	response.AppHash = writes.Hash()
	shares.Took = time.Since(began)
	a.executed = &executedBlock{writes, &feed.Block{Height: request.Height, Hashes: txs.hashes, Response: response}, shares}
	return response, nil
}

// Commit makes the executed block durable, and only then tells those who wait.
func (a *App) Commit(context.Context, *abci.RequestCommit) (*abci.ResponseCommit, error) {
	block := a.executed
	a.executed = nil
	if err := block.writes.Commit(); err != nil {
		return nil, a.fault(fmt.Errorf("writing block %d: %w", block.news.Height, err))
	}
	a.pool.Commit(block.shares, a.Now())
	if err := a.Read(a.noteClocks); err != nil {
		return nil, a.fault(err)
	}
	a.feed.Publish(block.news)
	a.checked.forget(block.news.Hashes...)
	a.snapshotIfDue()
	return &abci.ResponseCommit{}, nil
}

func txResult(result machine.Result) *abci.ExecTxResult {
	if result.Refusal != nil {
		return &abci.ExecTxResult{Code: uint32(pb.CodeOf(result.Refusal)), Log: result.Refusal.Error()}
	}
	receipt, _ := result.Receipt.Marshal() // Numbers always encode.
	return &abci.ExecTxResult{Data: receipt, Events: feed.ToABCI(result.Events)}
}

func validatorUpdates(validators []*pb.Validator) []abci.ValidatorUpdate {
	var updates []abci.ValidatorUpdate
	for _, v := range validators {
		updates = append(updates, abci.Ed25519ValidatorUpdate(v.PublicKey, v.Power))
	}
	return updates
}

func versionUpdate(params *pb.Params) *cmtproto.ConsensusParams {
	return &cmtproto.ConsensusParams{Version: &cmtproto.VersionParams{App: uint64(params.Protocol)}}
}

type txHash = [sha256.Size]byte
