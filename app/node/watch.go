package node

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/arcade/arcade/app/internal/wait"
	"github.com/arcade/arcade/app/row"
)

const (
	watchEvery = 250 * time.Millisecond
	// The log tells of a sync's progress this often, and of a healthy node's less so.
	progressEvery = 2 * time.Second
	summaryEvery  = time.Minute
)

// watch logs how the node stands, and stops it over what no block would bring to light.
func (n *Node) watch(ctx context.Context) error {
	var last row.Node
	var told time.Time
	warned := warningLog{n.logger, map[string]time.Time{}}
	for wait.For(ctx, watchEvery) {
		if n.comet.Mempool().Size() == 0 {
			n.lastIdle.mark()
		}
		if err := cmp.Or(n.checkDisk(), n.app.Store().Damage(), n.readChainTime()); err != nil {
			return err
		}
		// A follower that has lost its signing record makes a new one as soon as it can.
		n.comet.CanSign()
		n.judgeClock()
		status, warnings := n.inspect()
		// Stop reports a fault, and the status of a halted node would only repeat it.
		if ctx.Err() != nil {
			return ctx.Err()
		}
		warned.update(warnings)
		if err := n.checkStateSync(status); err != nil {
			return err
		}
		every, level := progressEvery, slog.LevelInfo
		switch status.Status {
		case row.NodeOK:
			every = summaryEvery
		case row.NodeStalled:
			level = slog.LevelWarn
		case row.NodeWrongClock:
			every, level = summaryEvery, slog.LevelWarn
		}
		moved := status.Height != last.Height || status.Detail != last.Detail || status.Peers != last.Peers
		// A skew's figure changes by the second, which is no news until it has changed a lot.
		clockWasSet := (time.Duration(status.ClockSkewMs-last.ClockSkewMs) * time.Millisecond).Abs() >= n.comet.Tolerance
		if status.Status == row.NodeWrongClock && clockWasSet || status.Status != last.Status || status.Power != last.Power || moved && time.Since(told) > every {
			n.logger.Log(ctx, level, status.Detail, "status", status.Status, "height", status.Height, "peers", status.Peers, "power", status.Power)
			last, told = status, time.Now()
		}
	}
	return nil
}

// readChainTime tells the clock of a new block. It is for the start, and then for watch alone.
func (n *Node) readChainTime() error {
	if height := n.comet.BlockStore().Height(); height != n.chainTimeHeight {
		chain, err := n.comet.ChainTime()
		if err != nil {
			return err
		}
		n.clock.setChainTime(chain)
		n.chainTimeHeight = height
	}
	return nil
}

// startAtGenesis joins the network once the genesis time has come. It asks the clock again
// and again, since the wait may be only the clock's fault, and end when that is set.
func (n *Node) startAtGenesis(ctx context.Context) error {
	for n.clock.behindChain() > 0 {
		if !wait.For(ctx, watchEvery) {
			return nil
		}
	}
	n.beforeGenesis.Store(false)
	return n.startComet()
}
