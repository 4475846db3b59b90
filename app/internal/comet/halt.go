package comet

import (
	"context"
	"runtime"

	abci "github.com/cometbft/cometbft/abci/types"
)

// halting stops the node when the application fails on a block.
//
// CometBFT turns such an error into a panic. Consensus recovers from it, but block sync
// does not, and the process would die without closing its files. So during block sync
// the goroutine that called is ended instead, and never sees the error.
type halting struct {
	abci.Application
	node *Node
}

func (h halting) FinalizeBlock(ctx context.Context, request *abci.RequestFinalizeBlock) (*abci.ResponseFinalizeBlock, error) {
	response, err := h.Application.FinalizeBlock(ctx, request)
	if err != nil {
		if h.node.onFault(err); h.inBlockSync() {
			runtime.Goexit()
		}
	}
	return response, err
}

func (h halting) Commit(ctx context.Context, request *abci.RequestCommit) (*abci.ResponseCommit, error) {
	response, err := h.Application.Commit(ctx, request)
	if err != nil {
		if h.node.onFault(err); h.inBlockSync() {
			// CometBFT holds the mempool's lock during Commit, and has not deferred its release.
			h.node.Mempool().Unlock()
			runtime.Goexit()
		}
	}
	return response, err
}

// inBlockSync is false while New replays stored blocks, where an error is simply returned.
func (h halting) inBlockSync() bool { return h.node.replayed.Load() && h.node.Syncing() }
