package comet

import (
	"context"

	cmtconfig "github.com/cometbft/cometbft/config"

	"github.com/arcade/arcade/app/internal/fairshare"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func tuneMempool(settings *cmtconfig.MempoolConfig) {
	settings.Size = fairshare.MempoolSize
	settings.CacheSize = 30_000
	settings.MaxTxsBytes = 16 << 20
	// Over the chain's own limit, so that the refusal is the chain's and has its code.
	settings.MaxTxBytes = 2 * pb.MaxTxBytes
}

// MempoolTasks are the background tasks that carry transactions to and from peers.
// Each runs until its context ends.
func (n *Node) MempoolTasks() []func(context.Context) error {
	return []func(context.Context) error{n.gossip.forward, n.resendWaiting}
}
