package trust

import (
	"context"
	"fmt"
	"math/rand/v2"

	abci "github.com/cometbft/cometbft/abci/types"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/client"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// sampleSize is how many transactions an audit looks up. Each makes the node load a block.
const sampleSize = 64

// txSample is a random few of the transactions that succeeded. Blocks say nothing of a
// node's index of transactions, and players rely on it to learn whether theirs went through.
type txSample struct {
	seen int
	txs  []sampledTx
}

type sampledTx struct {
	hash   string
	height int64
}

// add keeps every transaction with the same chance, however many come.
func (s *txSample) add(block *cmttypes.Block, results []*abci.ExecTxResult) {
	for i, result := range results {
		if !result.IsOK() {
			continue
		}
		s.seen++
		if len(s.txs) < sampleSize {
			s.txs = append(s.txs, sampledTx{pb.TxHash(block.Txs[i]), block.Height})
		} else if slot := rand.IntN(s.seen); slot < sampleSize {
			s.txs[slot] = sampledTx{pb.TxHash(block.Txs[i]), block.Height}
		}
	}
}

// lookUp fails if the node does not find one of them.
func (s *txSample) lookUp(ctx context.Context, node *client.Client) error {
	for _, tx := range s.txs {
		switch _, err := node.Tx(ctx, tx.hash); {
		case pb.CodeOf(err) == pb.Code_NOT_FOUND:
			return differs(tx.height, "the block holds the transaction %s, and the node says that it has none such: its index is damaged", tx.hash)
		// A node that is busy has not denied the transaction.
		case err != nil && pb.CodeOf(err) != pb.Code_BUSY:
			return fmt.Errorf("looking up the transaction %s of block %d: %w", tx.hash, tx.height, err)
		}
	}
	return nil
}
