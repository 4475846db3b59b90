package comet

import (
	"context"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
	"github.com/cometbft/cometbft/mempool"
	"github.com/cometbft/cometbft/p2p"
	mempoolproto "github.com/cometbft/cometbft/proto/tendermint/mempool"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/wait"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// A transaction that waits is sent to the peers again every resendAfter, and that much
	// less often for each resendBytes of its size, or large ones would slow the chain.
	resendAfter    = 500 * time.Millisecond
	resendBytes    = 32 << 10
	maxResent      = 64
	maxResentBytes = 1 << 20
)

// resendWaiting mends CometBFT's gossip, which sends a transaction to a peer just
// once. A peer that was syncing or a block behind has dropped it, and an idle chain
// makes no block until most validators hold a transaction.
func (n *Node) resendWaiting(ctx context.Context) error {
	var waited map[cmttypes.TxKey]int
	for wait.For(ctx, resendAfter) {
		waiting, room := map[cmttypes.TxKey]int{}, maxResentBytes
		for _, tx := range n.Mempool().ReapMaxTxs(maxResent) {
			key := tx.Key()
			waiting[key] = waited[key] + 1
			if due := waited[key] > 0 && waited[key]%(1+len(tx)/resendBytes) == 0; due && len(tx) <= room && !n.dropIfExpired(ctx, tx) {
				room -= len(tx)
				n.Switch().TryBroadcast(p2p.Envelope{ChannelID: mempool.MempoolChannel, Message: &mempoolproto.Txs{Txs: [][]byte{tx}}})
			}
		}
		waited = waiting
	}
	return nil
}

// dropIfExpired clears what only a block would, and no peer will make one for.
func (n *Node) dropIfExpired(ctx context.Context, tx cmttypes.Tx) bool {
	if pb.Code(n.app.TryTx(tx).Code) != pb.Code_EXPIRED {
		return false
	}
	// A recheck that fails frees the transaction's room, and tells whoever waits for it.
	_, _ = n.app.CheckTx(ctx, &abci.RequestCheckTx{Tx: tx, Type: abci.CheckTxType_Recheck})
	waiting := n.Mempool()
	waiting.Lock()
	defer waiting.Unlock()
	_ = waiting.RemoveTxByKey(tx.Key()) // A block may have taken it meanwhile.
	return true
}
