package node

import (
	"context"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app/internal/home"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// hooks stands between CometBFT and the application. It measures what passes, for the
// metrics and the status, names a wrong clock in refusals, and refuses a block that the
// disk has no room for.
type hooks struct {
	abci.Application
	n *Node
}

func (h hooks) CheckTx(ctx context.Context, request *abci.RequestCheckTx) (*abci.ResponseCheckTx, error) {
	if request.Type != abci.CheckTxType_New {
		return h.Application.CheckTx(ctx, request)
	}
	if wrong := h.n.wrongClock.Load(); wrong != nil && wrong.stopsChain {
		h.n.metrics.refuse(uint32(pb.Code_BUSY))
		return &abci.ResponseCheckTx{Code: uint32(pb.Code_BUSY), Log: wrong.text}, nil
	}
	response, err := h.Application.CheckTx(ctx, request)
	if err != nil {
		return nil, err
	}
	switch pb.Code(response.Code) {
	case pb.Code_OK:
		h.n.noteAdmitted(request.Tx)
		return response, nil
	case pb.Code_EXPIRED, pb.Code_NONCE_AHEAD:
		response.Log = h.n.explainRefusal(request.Tx, response.Log)
	}
	h.n.metrics.refuse(response.Code)
	return response, nil
}

func (h hooks) FinalizeBlock(ctx context.Context, request *abci.RequestFinalizeBlock) (*abci.ResponseFinalizeBlock, error) {
	if err := h.n.checkDisk(); err != nil {
		return nil, err
	}
	began := time.Now()
	response, err := h.Application.FinalizeBlock(ctx, request)
	if err != nil {
		return nil, err
	}
	h.n.metrics.execute(response.TxResults, time.Since(began))
	if len(response.ValidatorUpdates) > 0 || len(request.Misbehavior) > 0 {
		if err := h.n.learnValidators(); err != nil {
			return nil, err
		}
	}
	if len(request.Misbehavior) > 0 {
		if err := h.n.noteMisbehavior(request.Misbehavior); err != nil {
			return nil, err
		}
	}
	if len(response.ValidatorUpdates) > 0 {
		h.n.logger.Info("the validators change", "height", request.Height+2, "changed", len(response.ValidatorUpdates))
	}
	return response, nil
}

func (h hooks) Commit(ctx context.Context, request *abci.RequestCommit) (*abci.ResponseCommit, error) {
	began := time.Now()
	response, err := h.Application.Commit(ctx, request)
	if err == nil && h.n.restoring.Swap(false) {
		err = home.EndStateSync(h.n.home)
	}
	if err != nil {
		return nil, err
	}
	h.n.metrics.commits.Observe(time.Since(began).Seconds())
	h.n.lastProgress.mark()
	return response, nil
}

func (h hooks) OfferSnapshot(ctx context.Context, request *abci.RequestOfferSnapshot) (*abci.ResponseOfferSnapshot, error) {
	response, err := h.Application.OfferSnapshot(ctx, request)
	if err == nil && response.Result == abci.ResponseOfferSnapshot_ACCEPT {
		h.n.chunksDone.Store(0)
		h.n.chunks.Store(int64(request.Snapshot.Chunks))
		h.n.lastProgress.mark()
	}
	return response, err
}

func (h hooks) ApplySnapshotChunk(ctx context.Context, request *abci.RequestApplySnapshotChunk) (*abci.ResponseApplySnapshotChunk, error) {
	// The last chunk takes as long as the whole state does to load.
	h.n.applying.Store(true)
	defer h.n.applying.Store(false)
	response, err := h.Application.ApplySnapshotChunk(ctx, request)
	if err == nil && response.Result == abci.ResponseApplySnapshotChunk_ACCEPT {
		h.n.chunksDone.Add(1)
		h.n.lastProgress.mark()
	}
	return response, err
}
