package node

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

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
)

// moment is a time that goroutines share.
type moment struct{ time atomic.Pointer[time.Time] }

func (m *moment) mark()              { m.time.Store(new(time.Now())) }
func (m *moment) age() time.Duration { return time.Since(*m.time.Load()) }

// share is the node's part of the validators' power, as of a block.
type share struct {
	height       int64
	power, total int64
	// powers are those of all validators, by account.
	powers map[string]int64
}

// decides reports whether the node can make blocks by itself, and so cannot be behind.
func (s share) decides() bool { return 3*s.power > 2*s.total }

// isNeeded reports whether no block can be made without the node.
func (s share) isNeeded() bool { return s.power > 0 && 3*s.power >= s.total }

// share reads the latest state. A node that is still fetching a snapshot has none.
func (n *Node) share() (own share, hasState bool) {
	own.powers = map[string]int64{}
	err := n.app.Read(func(v machine.View, height int64) error {
		own.height = height
		for _, validator := range v.Validators() {
			own.powers[validator.Account] = validator.Power
			if own.total += validator.Power; hex.EncodeToString(validator.PublicKey) == n.card.ValidatorKey {
				own.power = validator.Power
			}
		}
		return nil
	})
	return own, err == nil
}

// Status says how the node stands.
func (n *Node) Status() row.Node {
	status, _ := n.inspect()
	return status
}

func (n *Node) inspect() (row.Node, []warning) {
	own, hasState := n.share()
	skews := n.skews(own)
	status := row.Node{
		ChainID: n.ChainID(), Name: n.card.Name, ValidatorKey: n.card.ValidatorKey, Peer: n.card.Peer, Protocol: machine.Protocol,
		FirstBlock: n.comet.BlockStore().Base(), Snapshots: n.app.SnapshotHeights(), Peers: n.comet.Switch().Peers().Size(),
		Height: own.height, Power: own.power, ClockAheadMs: n.clock.aheadOfSystem().Milliseconds(), DoubleSigners: n.doubleSigners.list(),
	}
	for _, g := range n.games {
		status.Games = append(status.Games, &pb.GameVersion{Name: g.Name, Rules: g.Rules})
	}
	if len(skews) > 0 {
		status.ClockSkewMs = skews[0].ahead.Milliseconds()
	}
	warnings := n.warnings(own, skews)
	for _, w := range warnings {
		status.Warnings = append(status.Warnings, w.text)
	}
	n.describe(&status, own, hasState, skews)
	return status, warnings
}

// describe gives the status its word and its detail. The first cause that holds wins.
func (n *Node) describe(status *row.Node, own share, hasState bool, skews []skew) {
	decides, unfit := own.decides(), slices.IndexFunc(skews, func(s skew) bool { return s.unfit })
	fault, stuck := cmp.Or(n.fault(), n.app.Store().Damage()), n.app.Stuck()
	target, syncing := n.comet.PeersHeight(), n.comet.Syncing()

	switch {
	case fault != nil:
		// Not the fault's own words, which hold the paths of this machine.
		status.Status, status.Detail = row.NodeStalled, "the node is stopping over a fault, such as damaged data: see its log"
	case stuck != "":
		status.Status, status.Detail = row.NodeStalled, stuck
	case unfit >= 0:
		status.Status, status.Detail, status.ClockSkewMs = row.NodeWrongClock, skews[unfit].text, skews[unfit].ahead.Milliseconds()
	case status.Peers == 0 && !decides:
		status.Status, status.Detail = row.NodeAlone, "waiting for a peer"
	case !hasState:
		status.Status, status.Detail = row.NodeRestoring, "looking for a snapshot"
		if status.Done, status.Total = n.chunksDone.Load(), n.chunks.Load(); status.Total > 0 {
			status.Detail = fmt.Sprintf("fetching a snapshot, chunk %d of %d", status.Done, status.Total)
		}
	case decides && status.Height < n.signsAbove:
		status.Status, status.Detail = row.NodeStalled, fmt.Sprintf("it has %d blocks and may sign none up to %d: give it a peer that has the rest, "+
			"or, if they are lost for good, restore the backup again without --sign-above", status.Height, n.signsAbove)
	case syncing || status.Height == 0 || !decides && target > status.Height+maxBehind:
		status.Done, status.Total = status.Height, max(target, status.Height)
		status.Status, status.Detail = row.NodeSyncing, fmt.Sprintf("catching up, block %d of %d", status.Done, status.Total)
		if status.Total == 0 {
			status.Detail = "waiting for the first block, which takes over two thirds of the validators"
		} else if n.lastProgress.age() > stuckAfter {
			status.Detail += ", but no peer sends the next: they may have pruned it, so add one that keeps an archive"
		}
	case own.isNeeded() && !n.comet.CanSign():
		status.Status, status.Detail = row.NodeStalled, "no block can be made without this validator, and it has lost the record of what it has signed: see its warnings"
	case min(n.lastProgress.age(), n.lastIdle.age()) > stallAfter:
		status.Status, status.Detail = row.NodeStalled, "transactions wait and no block comes: over two thirds of the validators must be up and connected"
		if len(skews) > 0 {
			status.Detail += ", with clocks that agree, and " + skews[0].text
		}
	default:
		status.Status, status.Detail = row.NodeOK, "caught up"
	}
}
