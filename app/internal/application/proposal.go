package application

import (
	"context"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/fairshare"
	"github.com/arcade/arcade/x/machine"
)

// PrepareProposal fills a block by fair shares. It judges expiries by the node's clock,
// since a block's time is stale.
func (a *App) PrepareProposal(_ context.Context, request *abci.RequestPrepareProposal) (*abci.ResponsePrepareProposal, error) {
	txs, hashes := a.check(request.Txs)
	now := a.Now()
	response, idle := new(abci.ResponsePrepareProposal), false
	err := a.Read(func(v machine.View, _ int64) error {
		room := fairshare.Room{Bytes: int(request.MaxTxBytes), Work: time.Duration(v.TxBudget())}
		candidates, indexes := make([]fairshare.Tx, 0, len(txs)), make([]int, 0, len(txs))
		for i, tx := range txs {
			if tx = a.machine.Priced(tx, v.Params); tx.Refusal == nil {
				size := cmttypes.ComputeProtoSizeForTxs([]cmttypes.Tx{request.Txs[i]})
				candidates, indexes = append(candidates, describe(v, tx, hashes[i], int(size))), append(indexes, i)
			}
		}
		valid := func(i int) bool { return v.Admit(txs[indexes[i]], request.Height, now.UnixMicro()) == nil }
		for _, i := range a.pool.Propose(candidates, valid, room, now) {
			response.Txs = append(response.Txs, request.Txs[indexes[i]])
		}
		// A settlement must not wait, since the last block's senders wait for it.
		idle = a.pool.Quick() && len(response.Txs) == 0 && len(candidates) > 0 && !v.Time().Unsettled
		return nil
	})
	if err != nil {
		return nil, a.fault(err)
	}
	if idle {
		a.pool.Idle()
	}
	return response, nil
}

// ProcessProposal rejects a block with more work than an honest proposer takes.
// Anything else in it is harmless: a bad transaction just fails.
func (a *App) ProcessProposal(_ context.Context, request *abci.RequestProcessProposal) (*abci.ResponseProcessProposal, error) {
	response := &abci.ResponseProcessProposal{Status: abci.ResponseProcessProposal_ACCEPT}
	err := a.Read(func(v machine.View, _ int64) error {
		// In steps, so that an oversized block is dropped before it has cost much.
		const step = 4 * batchSize
		var work uint64
		for from := 0; from < len(request.Txs); from += step {
			txs, _ := a.check(request.Txs[from:min(from+step, len(request.Txs))])
			for _, tx := range txs {
				work += a.machine.Priced(tx.Under(v.Params.Protocol), v.Params).Work
			}
			if work > v.TxBudget() {
				response.Status = abci.ResponseProcessProposal_REJECT
				break
			}
		}
		return nil
	})
	if err != nil {
		return nil, a.fault(err)
	}
	return response, nil
}
