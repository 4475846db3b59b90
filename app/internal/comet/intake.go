package comet

import (
	"errors"
	"sync"
	"sync/atomic"

	abci "github.com/cometbft/cometbft/abci/types"
	"github.com/cometbft/cometbft/mempool"
	cmttypes "github.com/cometbft/cometbft/types"
)

// maxQueued is the most callers that wait in one lane.
const maxQueued = 512

var errOverloaded = errors.New("this node is sent more than it can check: try again")

// intake stands between the routes and the mempool. CometBFT checks one transaction at
// a time, in one queue without a limit, and each commit waits for that whole queue. So a
// node that is sent more than it can check would hold up every move and every block.
//
// Here the callers queue outside the mempool, and those with a move have a lane of their own.
type intake struct {
	mempool.Mempool
	isMove          func(tx []byte) bool
	moves, ordinary lane
}

type lane struct {
	turn   sync.Mutex
	queued atomic.Int32
}

func (in *intake) CheckTx(tx cmttypes.Tx, callback func(*abci.ResponseCheckTx), info mempool.TxInfo) error {
	lane := &in.ordinary
	if in.isMove(tx) {
		lane = &in.moves
	}
	defer lane.queued.Add(-1)
	if lane.queued.Add(1) > maxQueued {
		return errOverloaded
	}
	lane.turn.Lock()
	defer lane.turn.Unlock()
	return in.Mempool.CheckTx(tx, callback, info)
}
