package comet

import (
	"context"
	"sync/atomic"

	abci "github.com/cometbft/cometbft/abci/types"
)

const (
	// busyBlock is the fewest transactions in a block that leaves a backlog likely.
	busyBlock = 50
	// recheckEvery is the most blocks that a stale transaction waits on a busy chain.
	recheckEvery = 4
)

// sparingRechecks passes over most of CometBFT's rechecks on a busy chain, where the
// next block waits for them and admission stops. They only clear the mempool: a
// proposal checks what it takes, and execution checks again.
type sparingRechecks struct {
	abci.Application
	skip atomic.Bool
}

func (s *sparingRechecks) FinalizeBlock(ctx context.Context, request *abci.RequestFinalizeBlock) (*abci.ResponseFinalizeBlock, error) {
	s.skip.Store(len(request.Txs) >= busyBlock && request.Height%recheckEvery != 0)
	return s.Application.FinalizeBlock(ctx, request)
}

func (s *sparingRechecks) CheckTx(ctx context.Context, request *abci.RequestCheckTx) (*abci.ResponseCheckTx, error) {
	if request.Type == abci.CheckTxType_Recheck && s.skip.Load() {
		return &abci.ResponseCheckTx{}, nil
	}
	return s.Application.CheckTx(ctx, request)
}
