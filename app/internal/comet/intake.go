package comet

import (
	"crypto/sha256"
	"errors"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	abci "github.com/cometbft/cometbft/abci/types"
	"github.com/cometbft/cometbft/mempool"
	cmttypes "github.com/cometbft/cometbft/types"

	pb "github.com/arcade/arcade/proto/arcade/v1"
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
	app             checker
	moves, ordinary lane
}

// checker is what intake needs of the application.
type checker interface {
	Triage(tx []byte) (move bool, refusal error)
	Precheck(txs [][]byte) [][sha256.Size]byte
}

type lane struct {
	turn   sync.Mutex
	queued atomic.Int32
}

// floodThreads is how many goroutines may run at once in a process that has met a flood.
const floodThreads = 8

// addThreads is for machines with few cores. Consensus is one goroutine, and after each of
// a block's syncs Go puts it behind every request that is ready to run. With more threads
// than cores the system schedules it instead, and prefers a thread that has been asleep. That
// costs a little throughput, so it waits for a flood, and it respects a limit that was set.
var addThreads = sync.OnceFunc(func() {
	if cores := runtime.NumCPU(); cores < floodThreads && runtime.GOMAXPROCS(0) == cores && os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(floodThreads)
	}
})

func (in *intake) CheckTx(tx cmttypes.Tx, callback func(*abci.ResponseCheckTx), info mempool.TxInfo) error {
	move, refusal := in.app.Triage(tx)
	if refusal != nil {
		addThreads()
		if callback != nil {
			callback(&abci.ResponseCheckTx{Code: uint32(pb.CodeOf(refusal)), Log: refusal.Error()})
		}
		return nil
	}
	lane := &in.ordinary
	if move {
		lane = &in.moves
	}
	defer lane.queued.Add(-1)
	if lane.queued.Add(1) > maxQueued {
		return errOverloaded
	}
	in.app.Precheck([][]byte{tx}) // Here it holds up nobody else.
	lane.turn.Lock()
	defer lane.turn.Unlock()
	return in.Mempool.CheckTx(tx, callback, info)
}
