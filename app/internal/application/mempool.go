package application

import (
	"context"

	abci "github.com/cometbft/cometbft/abci/types"
	cmttypes "github.com/cometbft/cometbft/types"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// CheckTx decides whether a transaction may wait for a block. It assumes nothing
// about the others that wait.
func (a *App) CheckTx(_ context.Context, request *abci.RequestCheckTx) (*abci.ResponseCheckTx, error) {
	txs, hashes := a.check([][]byte{request.Tx})
	now := a.options.Now()
	err := a.Read(func(v machine.View, height int64) error { return v.Admit(txs[0], height+1, now.UnixMicro()) })
	if err == nil && request.Type == abci.CheckTxType_New {
		err = a.limiter.allow(txs[0].Body, now)
	}
	if err == nil {
		return &abci.ResponseCheckTx{}, nil
	}
	code := pb.CodeOf(err)
	if code == pb.Code_OK {
		// An error from CheckTx would panic the mempool.
		code, err = pb.Code_BUSY, a.fault(err)
	}
	a.checked.forget(hashes[0])
	if request.Type == abci.CheckTxType_Recheck {
		a.feed.Evict(hashes[0], &abci.ExecTxResult{Code: uint32(code), Log: err.Error()})
	}
	return &abci.ResponseCheckTx{Code: uint32(code), Log: err.Error()}, nil
}

// heavyShare is the part of a block's work above which a transaction is heavy.
const heavyShare = 20

// PrepareProposal takes waiting transactions in order, until the block's bytes or
// work run out. Others may pass a heavy one that does not fit, or a queue of long
// replays would hold up every move. It judges expiries by the wall clock, since a
// block's time is stale.
func (a *App) PrepareProposal(_ context.Context, request *abci.RequestPrepareProposal) (*abci.ResponsePrepareProposal, error) {
	response := new(abci.ResponsePrepareProposal)
	txs, _ := a.check(request.Txs)
	now := a.options.Now().UnixMicro()
	err := a.Read(func(v machine.View, _ int64) error {
		work, room, passed := v.Params.Limits.BlockWork, request.MaxTxBytes, map[string]bool{}
		for i, tx := range txs {
			if v.Admit(tx, request.Height, now) != nil || passed[tx.Body.Account] {
				continue
			}
			size := cmttypes.ComputeProtoSizeForTxs([]cmttypes.Tx{request.Txs[i]})
			if size <= room && tx.Work <= work {
				work, room = work-tx.Work, room-size
				response.Txs = append(response.Txs, request.Txs[i])
				continue
			}
			if tx.Work <= v.Params.Limits.BlockWork/heavyShare {
				break
			}
			// The account's later transactions may depend on this one.
			passed[tx.Body.Account] = true
		}
		return nil
	})
	if err != nil {
		return nil, a.fault(err)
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
				work += tx.Under(v.Params.Protocol).Work
			}
			if work > v.Params.Limits.BlockWork {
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
