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
	// A transaction that has waited for resendAfter is sent to the peers again.
	resendAfter    = 500 * time.Millisecond
	maxResent      = 64
	maxResentBytes = 1 << 20
)

// resendWaiting mends CometBFT's gossip, which sends a transaction to a peer just
// once. A peer that was syncing or a block behind has dropped it, and an idle chain
// makes no block until most validators hold a transaction.
func (n *Node) resendWaiting(ctx context.Context) error {
	var waited map[cmttypes.TxKey]bool
	for wait.For(ctx, resendAfter) {
		waiting, room := map[cmttypes.TxKey]bool{}, maxResentBytes
		for _, tx := range n.Mempool().ReapMaxTxs(maxResent) {
			if room -= len(tx); room < 0 {
				break
			}
			key := tx.Key()
			if waiting[key] = true; waited[key] && !n.dropIfExpired(ctx, tx) {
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
