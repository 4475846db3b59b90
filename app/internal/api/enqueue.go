package api

import (
	"context"
	"errors"

	abci "github.com/cometbft/cometbft/abci/types"
	"github.com/cometbft/cometbft/mempool"

	"github.com/arcade/arcade/app/internal/feed"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// enqueue puts a transaction in the mempool, or returns why not. Earlier holds where the
// verdicts on the request's earlier transactions will arrive, and nil for those refused.
//
// A batch may be more than one account can have waiting, so it is let in as its earlier
// transactions are committed. A request with nothing of its own to wait for is refused at once.
func (s *Server) enqueue(ctx context.Context, raw []byte, earlier []<-chan feed.Verdict) (refusal *abci.ExecTxResult) {
	_ = s.feed.Until(ctx, func() bool {
		last := len(earlier) - 1
		for last >= 0 && earlier[last] == nil {
			last--
		}
		waits := last >= 0 && len(earlier[last]) == 0
		refusal = s.offer(raw)
		return !waits || refusal == nil || pb.Code(refusal.Code) != pb.Code_BUSY
	})
	return refusal
}

func (s *Server) offer(raw []byte) (refusal *abci.ExecTxResult) {
	record := func(response *abci.ResponseCheckTx) {
		if response.Code != abci.CodeTypeOK {
			refusal = &abci.ExecTxResult{Code: response.Code, Log: response.Log}
		}
	}
	err := s.Comet.Mempool.CheckTx(raw, record, mempool.TxInfo{})
	_, tooLarge := errors.AsType[mempool.ErrTxTooLarge](err)
	if tooLarge || errors.Is(err, mempool.ErrTxInCache) {
		// CometBFT did not ask the application, which knows whether this one still
		// waits or what is wrong with it.
		record(s.App.TryTx(raw))
	} else if err != nil {
		return refused(pb.Code_BUSY, "the mempool cannot take the transaction now: "+err.Error())
	}
	return refusal
}
