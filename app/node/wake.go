package node

import (
	"context"
	"errors"
	"time"

	"github.com/cometbft/cometbft/mempool"

	"github.com/arcade/arcade/app/internal/query"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// wakeRetry bounds each wait, so that a refused wake, a sleeping machine or a clock
// that was set delays a deadline by no more than this.
const wakeRetry = 500 * time.Millisecond

// wakeWhenDue makes an idle chain look at the time when a deadline has come.
func (n *Node) wakeWhenDue(ctx context.Context) error {
	feed := n.app.Feed()
	for ctx.Err() == nil {
		nextBlock := feed.Next()
		var alarm <-chan time.Time
		var wake []byte
		err := n.app.Read(func(v machine.View, height int64) error {
			due, ok := v.NextDue()
			// An unsettled state brings the next block by itself.
			if !ok || v.Time().Unsettled {
				return nil
			}
			wait := time.UnixMicro(due).Sub(n.app.Now())
			if wait <= 0 {
				wake, wait = pb.WakeTx(v.Params.ChainId, height+1), wakeRetry
			}
			alarm = time.After(min(wait, wakeRetry))
			return nil
		})
		if err != nil && !errors.Is(err, query.ErrNoState) {
			return err
		}
		if wake != nil && !n.comet.Syncing() {
			_ = n.comet.Mempool().CheckTx(wake, nil, mempool.TxInfo{}) // A peer's copy may be there already.
		}
		select {
		case <-nextBlock:
		case <-alarm:
		case <-ctx.Done():
		}
	}
	return nil
}
