package application

import (
	"context"
	"crypto/sha256"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app/internal/fairshare"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// CheckTx decides whether a transaction may wait for a block. It assumes that none of
// the others that wait will succeed.
func (a *App) CheckTx(_ context.Context, request *abci.RequestCheckTx) (*abci.ResponseCheckTx, error) {
	txs, hashes := a.check([][]byte{request.Tx})
	tx, hash, now, recheck := txs[0], hashes[0], a.Now(), request.Type == abci.CheckTxType_Recheck
	response := a.verdict(func(v machine.View, height int64) error {
		tx := a.machine.Priced(tx, v.Params)
		if err := v.Admit(tx, height+1, now.UnixMicro()); err != nil {
			a.checked.forget(hash)
			return err
		}
		if recheck {
			return nil
		}
		return a.pool.Admit(describe(v, tx, hash, len(request.Tx)), now, func() error { return a.machine.Screen(v, tx) })
	})
	if recheck && response.IsOK() {
		a.pool.Keep(hash)
	} else if recheck {
		a.pool.Evict(hash)
		a.feed.Evict(hash, &abci.ExecTxResult{Code: response.Code, Log: response.Log})
	}
	return response, nil
}

// TryTx is CheckTx for a transaction that will not enter the mempool, so it takes no
// room and counts against no rate.
func (a *App) TryTx(raw []byte) *abci.ResponseCheckTx {
	txs, _ := a.check([][]byte{raw})
	return a.verdict(func(v machine.View, height int64) error {
		return v.Admit(a.machine.Priced(txs[0], v.Params), height+1, a.Now().UnixMicro())
	})
}

func (a *App) noteClocks(v machine.View, _ int64) error {
	_, running := v.HeldFrom()
	a.pool.SetQuick(running)
	return nil
}

// ShortClockRuns reports whether any player's short clock runs, so that delays cost games.
func (a *App) ShortClockRuns() bool { return a.pool.Quick() }

// ClaimUrgent reports whether a transaction waits as a move against a clock, and says so only once.
func (a *App) ClaimUrgent(hash [sha256.Size]byte) bool { return a.pool.ClaimUrgent(hash) }

// Triage is a quick look at a small transaction while a short clock runs. It reports
// whether it claims to be a player's move in a match with a clock. If there is no room
// for it, it returns that refusal, which spares checking the signatures of a flood.
func (a *App) Triage(raw []byte) (move bool, refusal error) {
	if len(raw) > fairshare.MaxMoveBytes || !a.pool.Quick() {
		return false, nil
	}
	hash := sha256.Sum256(raw)
	tx := a.checked.get(hash)
	verified := tx != nil
	if !verified {
		tx = machine.Decode(raw)
	}
	if tx.Refusal != nil {
		return false, nil
	}
	// CheckTx will meet the same fault, if there is one.
	_ = a.Read(func(v machine.View, _ int64) error {
		described := describe(v, tx, hash, len(raw))
		if move = described.Match != 0; !verified {
			refusal = a.pool.Foresee(described, a.Now())
		}
		return nil
	})
	return move, refusal
}

func (a *App) verdict(judge func(v machine.View, height int64) error) *abci.ResponseCheckTx {
	err := a.Read(judge)
	if err == nil {
		return &abci.ResponseCheckTx{}
	}
	if pb.CodeOf(err) == pb.Code_OK {
		// An error from CheckTx would panic the mempool. The sender may try again, since
		// the fault stops this node, and is no fault of the transaction.
		_ = a.fault(err)
		err = pb.Code_BUSY.Errorf("this node has met a fault, and is stopping")
	}
	return &abci.ResponseCheckTx{Code: uint32(pb.CodeOf(err)), Log: err.Error()}
}

// describe is for a transaction that has decoded.
func describe(v machine.View, tx *machine.Tx, hash txHash, size int) fairshare.Tx {
	needs := v.Needs(tx)
	described := fairshare.Tx{
		Hash: hash, Account: tx.Body.Account, Bytes: size, Work: time.Duration(tx.Work), Wake: !tx.Signed(),
		Rows: needs.Rows, SignUps: needs.Accounts, Match: needs.Match, OnTurn: needs.OnTurn,
	}
	if needs.SignUp {
		described.Account = ""
	}
	return described
}
