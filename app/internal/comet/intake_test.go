package comet

import (
	"errors"
	"testing"

	abci "github.com/cometbft/cometbft/abci/types"
	"github.com/cometbft/cometbft/mempool"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/internal/testkit"
)

// stuckMempool takes a move at once, and anything else only when it is released.
type stuckMempool struct {
	mempool.Mempool
	released chan struct{}
}

func (m stuckMempool) CheckTx(tx cmttypes.Tx, _ func(*abci.ResponseCheckTx), _ mempool.TxInfo) error {
	if string(tx) != "move" {
		<-m.released
	}
	return nil
}

func (stuckMempool) Triage(tx []byte) (bool, error) { return string(tx) == "move", nil }
func (stuckMempool) Precheck([][]byte) [][32]byte   { return nil }

func TestAMovePassesAFullQueueAndTheRestIsRefusedAtOnce(t *testing.T) {
	stuck := stuckMempool{released: make(chan struct{})}
	in := &intake{Mempool: stuck, app: stuck}
	answers := make(chan error, maxQueued+1)
	for range maxQueued + 1 {
		go func() { answers <- in.CheckTx([]byte("run"), nil, mempool.TxInfo{}) }()
	}
	if err := testkit.Receive(t, "a sender is answered", answers); !errors.Is(err, errOverloaded) {
		t.Errorf("the one too many gets %v", err)
	}
	if err := in.CheckTx([]byte("move"), nil, mempool.TxInfo{}); err != nil {
		t.Errorf("the move gets %v", err)
	}
	close(stuck.released)
	for range maxQueued {
		if err := testkit.Receive(t, "a sender is answered", answers); err != nil {
			t.Fatalf("one that waited gets %v", err)
		}
	}
}
