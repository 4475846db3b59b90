package node

import (
	"context"
	"encoding/hex"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/arcade/arcade/app/internal/wait"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

const (
	// maxBehind is how far a node may trail its peers and still count as caught up.
	maxBehind = 10
	// stallAfter is how long transactions wait without a block on a chain that is stuck.
	stallAfter = 10 * time.Second
	// stuckAfter is how long a sync may bring nothing before the status guesses why.
	stuckAfter = 30 * time.Second

	watchEvery = 250 * time.Millisecond
	// The log tells of a sync's progress this often, and of a healthy node's less so.
	progressEvery = 2 * time.Second
	summaryEvery  = time.Minute
)

// moment is a time that goroutines share.
type moment struct{ time atomic.Pointer[time.Time] }

func (m *moment) mark()              { m.time.Store(new(time.Now())) }
func (m *moment) age() time.Duration { return time.Since(*m.time.Load()) }

// Status says how the node stands.
func (n *Node) Status() row.Node {
	status := row.Node{
		ChainID: n.ChainID(), Name: n.card.Name, ValidatorKey: n.card.ValidatorKey, Peer: n.card.Peer, Protocol: machine.Protocol,
		FirstBlock: n.comet.BlockStore().Base(), Snapshots: n.app.SnapshotHeights(), Peers: n.comet.Switch().Peers().Size(),
	}
	for _, g := range n.games {
		status.Games = append(status.Games, &pb.GameVersion{Name: g.Name, Rules: g.Rules})
	}
	var total int64
	restoring := n.app.Read(func(v machine.View, height int64) error {
		status.Height = height
		for _, validator := range v.Validators() {
			if total += validator.Power; hex.EncodeToString(validator.PublicKey) == status.ValidatorKey {
				status.Power = validator.Power
			}
		}
		return nil
	}) != nil
	// No block is made without a validator of over two thirds, so it cannot be behind.
	decides := 3*status.Power > 2*total
	target, syncing := n.comet.PeersHeight(), n.comet.Syncing()

	switch {
	case status.Peers == 0 && !decides:
		status.Status, status.Detail = row.NodeAlone, "waiting for a peer"
	case restoring:
		status.Status, status.Detail = row.NodeRestoring, "looking for a snapshot"
		if status.Done, status.Total = n.chunksDone.Load(), n.chunks.Load(); status.Total > 0 {
			status.Detail = fmt.Sprintf("fetching a snapshot, chunk %d of %d", status.Done, status.Total)
		}
	case syncing || status.Height == 0 || !decides && target > status.Height+maxBehind:
		status.Done, status.Total = status.Height, max(target, status.Height)
		status.Status, status.Detail = row.NodeSyncing, fmt.Sprintf("catching up, block %d of %d", status.Done, status.Total)
		if status.Total == 0 {
			status.Detail = "waiting for the first block, which takes over two thirds of the validators"
		} else if n.lastProgress.age() > stuckAfter {
			status.Detail += ", but no peer sends the next: they may have pruned it, so add one that keeps an archive"
		}
	case decides && status.Height < n.signsAbove:
		status.Status, status.Detail = row.NodeStalled, fmt.Sprintf("it has %d blocks and may sign none up to %d: give it a peer that has the rest, "+
			"or, if they are lost for good, restore the backup again without --sign-above", status.Height, n.signsAbove)
	case min(n.lastProgress.age(), n.lastIdle.age()) > stallAfter:
		status.Status, status.Detail = row.NodeStalled, "transactions wait and no block comes: over two thirds of the validators must be up and connected"
	default:
		status.Status, status.Detail = row.NodeOK, "caught up"
	}
	return status
}

// watch logs how the node stands, and stops it over what no block would bring to light.
func (n *Node) watch(ctx context.Context) error {
	var last row.Node
	var told time.Time
	for wait.For(ctx, watchEvery) {
		if n.comet.Mempool().Size() == 0 {
			n.lastIdle.mark()
		}
		if err := n.checkDisk(); err != nil {
			return err
		}
		status := n.Status()
		if err := n.checkStateSync(status); err != nil {
			return err
		}
		every, level := progressEvery, slog.LevelInfo
		switch status.Status {
		case row.NodeOK:
			every = summaryEvery
		case row.NodeStalled:
			level = slog.LevelWarn
		}
		moved := status.Height != last.Height || status.Detail != last.Detail || status.Peers != last.Peers
		if status.Status != last.Status || status.Power != last.Power || moved && time.Since(told) > every {
			n.logger.Log(ctx, level, status.Detail, "status", status.Status, "height", status.Height, "peers", status.Peers, "power", status.Power)
			last, told = status, time.Now()
		}
	}
	return nil
}
