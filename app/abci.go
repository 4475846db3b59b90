package app

import (
	"context"

	abci "github.com/cometbft/cometbft/abci/types"
)

// Info tells CometBFT which blocks the application has.
func (a *App) Info(ctx context.Context, request *abci.RequestInfo) (*abci.ResponseInfo, error) {
	return a.inner.Info(ctx, request)
}

// InitChain commits the genesis as height 0, unless that was done before.
func (a *App) InitChain(ctx context.Context, request *abci.RequestInitChain) (*abci.ResponseInitChain, error) {
	return a.inner.InitChain(ctx, request)
}

// CheckTx decides whether a transaction may wait for a block.
func (a *App) CheckTx(ctx context.Context, request *abci.RequestCheckTx) (*abci.ResponseCheckTx, error) {
	return a.inner.CheckTx(ctx, request)
}

// PrepareProposal chooses a block's transactions from those that wait.
func (a *App) PrepareProposal(ctx context.Context, request *abci.RequestPrepareProposal) (*abci.ResponsePrepareProposal, error) {
	return a.inner.PrepareProposal(ctx, request)
}

// ProcessProposal rejects a block with more work than an honest proposer takes.
func (a *App) ProcessProposal(ctx context.Context, request *abci.RequestProcessProposal) (*abci.ResponseProcessProposal, error) {
	return a.inner.ProcessProposal(ctx, request)
}

// FinalizeBlock executes a block.
func (a *App) FinalizeBlock(ctx context.Context, request *abci.RequestFinalizeBlock) (*abci.ResponseFinalizeBlock, error) {
	return a.inner.FinalizeBlock(ctx, request)
}

// Commit makes the executed block durable.
func (a *App) Commit(ctx context.Context, request *abci.RequestCommit) (*abci.ResponseCommit, error) {
	return a.inner.Commit(ctx, request)
}

// Query answers abci_query: a row under "/row/", or any HTTP route that reads state.
func (a *App) Query(ctx context.Context, request *abci.RequestQuery) (*abci.ResponseQuery, error) {
	return a.inner.Query(ctx, request)
}

// ListSnapshots offers snapshots to a node that joins.
func (a *App) ListSnapshots(ctx context.Context, request *abci.RequestListSnapshots) (*abci.ResponseListSnapshots, error) {
	return a.inner.ListSnapshots(ctx, request)
}

// LoadSnapshotChunk serves a part of a snapshot.
func (a *App) LoadSnapshotChunk(ctx context.Context, request *abci.RequestLoadSnapshotChunk) (*abci.ResponseLoadSnapshotChunk, error) {
	return a.inner.LoadSnapshotChunk(ctx, request)
}

// OfferSnapshot begins to fill an empty application from a snapshot.
func (a *App) OfferSnapshot(ctx context.Context, request *abci.RequestOfferSnapshot) (*abci.ResponseOfferSnapshot, error) {
	return a.inner.OfferSnapshot(ctx, request)
}

// ApplySnapshotChunk takes a snapshot's parts in order, and restores the state with the last.
func (a *App) ApplySnapshotChunk(ctx context.Context, request *abci.RequestApplySnapshotChunk) (*abci.ResponseApplySnapshotChunk, error) {
	return a.inner.ApplySnapshotChunk(ctx, request)
}
