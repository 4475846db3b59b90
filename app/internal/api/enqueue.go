package api

import (
	"context"
	"errors"

	abci "github.com/cometbft/cometbft/abci/types"
	"github.com/cometbft/cometbft/mempool"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// enqueue puts a transaction in the mempool, waiting for room, or returns why not.
func (s *Server) enqueue(ctx context.Context, raw []byte) (refusal *abci.ExecTxResult) {
	record := func(response *abci.ResponseCheckTx) {
		if response.Code != abci.CodeTypeOK {
			refusal = &abci.ExecTxResult{Code: response.Code, Log: response.Log}
		}
	}
	// A mempool that fills up during a check drops the transaction and says nothing,
	// so this stops short of the brim.
	if full := s.feed.Until(ctx, func() bool { return s.Comet.Mempool.Size() < s.MempoolSize*9/10 }); full != nil {
		return refused(pb.Code_BUSY, "the mempool is full: try again")
	}
	err := s.Comet.Mempool.CheckTx(raw, record, mempool.TxInfo{})
	_, tooLarge := errors.AsType[mempool.ErrTxTooLarge](err)
	if tooLarge || errors.Is(err, mempool.ErrTxInCache) {
		// CometBFT did not ask the application, which knows whether this one still
		// waits or what is wrong with it.
		response, _ := s.App.CheckTx(ctx, &abci.RequestCheckTx{Tx: raw, Type: abci.CheckTxType_Recheck})
		record(response)
	} else if err != nil {
		return refused(pb.Code_BUSY, "the mempool cannot take the transaction now: "+err.Error())
	}
	return refusal
}
