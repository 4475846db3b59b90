package node

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/internal/handover"
	"github.com/arcade/arcade/app/internal/home"
	"github.com/arcade/arcade/app/internal/remote"
	"github.com/arcade/arcade/app/internal/wait"
)

// handoverRetry is the pause before other nodes are asked again for early handovers.
const handoverRetry = time.Minute

func (n *Node) openHandovers() (err error) {
	n.handovers, err = handover.Open(home.HandoversDir(n.home), handover.First(n.genesis))
	return err
}

// followHandovers starts the archive's background tasks. Sources are the nodes that this one joined through.
func (n *Node) followHandovers(chain handover.Chain, sources []string) {
	n.runInBackground(func(ctx context.Context) error { return n.keepHandovers(ctx, chain) })
	n.runInBackground(func(ctx context.Context) error {
		return n.fetchHandovers(ctx, chain, slices.Compact(slices.Clone(sources)))
	})
}

// keepHandovers saves every change of validators as its block is committed.
func (n *Node) keepHandovers(ctx context.Context, chain handover.Chain) error {
	db, feed := n.app.Store(), n.app.Feed()
	for ctx.Err() == nil {
		nextBlock := feed.Next()
		if latest := db.Latest(); latest != nil {
			if err := n.handovers.CatchUp(ctx, chain, latest.Height()); err != nil {
				return err
			}
		}
		select {
		case <-nextBlock:
		case <-ctx.Done():
		}
	}
	return nil
}

// fetchHandovers gets the changes of validators from before the node's first block,
// which one that joined by state sync has never seen.
func (n *Node) fetchHandovers(ctx context.Context, chain handover.Chain, sources []string) error {
	feed := n.app.Feed()
	if err := feed.Until(ctx, func() bool { return chain.Blocks.Height() > 0 }); err != nil {
		return err
	}
	if err := n.handovers.CatchUp(ctx, chain, chain.Blocks.Height()); err != nil {
		return err
	}
	for first := true; chain.Blocks.Base() > n.genesis.InitialHeight && (first || !n.handovers.Whole()); first = false {
		var failures error
		for _, source := range sources {
			failures = errors.Join(failures, n.adoptHandovers(ctx, source, chain.Blocks.Base()))
		}
		if err := ctx.Err(); err != nil || n.handovers.Whole() {
			return err
		}
		if first {
			n.logger.Warn("this node lacks the changes of validators from before its first block, so it gives no certificates, and proves rows only to those who trust a later header: copy data/handovers from an older node",
				"first_block", chain.Blocks.Base(), "asked", sources, "error", failures)
		}
		wait.For(ctx, handoverRetry)
	}
	return nil
}

func (n *Node) adoptHandovers(ctx context.Context, source string, below int64) error {
	other, err := client.New(source)
	if err != nil {
		return err
	}
	handovers, err := remote.Handovers(ctx, other.URL())
	if err != nil {
		return err
	}
	return n.handovers.Adopt(handovers, below)
}
