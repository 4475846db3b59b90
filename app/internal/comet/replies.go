package comet

import (
	"context"
	"sync/atomic"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
)

// replyWait is enough for an engine on the same machine to hear of a move and answer it.
const replyWait = 2 * time.Millisecond

// awaitedReplies lets a quick answer to a move into the very next block. CometBFT begins
// that block at once, since the state has changed, and takes what the mempool holds just
// then. So an answer would always miss it, and each move would cost two blocks.
//
// The mover is not charged for the wait, since a block's time is that of the commit before it.
type awaitedReplies struct {
	abci.Application
	clockRuns func() bool
	// expected is set after a block with transactions, and first is the first that was admitted since.
	expected atomic.Bool
	first    chan []byte
}

func awaitReplies(app abci.Application, clockRuns func() bool) *awaitedReplies {
	return &awaitedReplies{Application: app, clockRuns: clockRuns, first: make(chan []byte, 1)}
}

func (r *awaitedReplies) FinalizeBlock(ctx context.Context, request *abci.RequestFinalizeBlock) (*abci.ResponseFinalizeBlock, error) {
	r.expected.Store(len(request.Txs) > 0)
	return r.Application.FinalizeBlock(ctx, request)
}

// Commit runs while the mempool admits nothing, and before anybody hears of the block.
func (r *awaitedReplies) Commit(ctx context.Context, request *abci.RequestCommit) (*abci.ResponseCommit, error) {
	select {
	case <-r.first:
	default:
	}
	return r.Application.Commit(ctx, request)
}

func (r *awaitedReplies) CheckTx(ctx context.Context, request *abci.RequestCheckTx) (*abci.ResponseCheckTx, error) {
	response, err := r.Application.CheckTx(ctx, request)
	if err == nil && response.IsOK() && request.Type == abci.CheckTxType_New {
		select {
		case r.first <- request.Tx:
		default:
		}
	}
	return response, err
}

func (r *awaitedReplies) PrepareProposal(ctx context.Context, request *abci.RequestPrepareProposal) (*abci.ResponsePrepareProposal, error) {
	if len(request.Txs) == 0 && r.expected.Swap(false) && r.clockRuns() {
		select {
		case reply := <-r.first:
			request.Txs = [][]byte{reply}
		case <-time.After(replyWait):
		}
	}
	return r.Application.PrepareProposal(ctx, request)
}
