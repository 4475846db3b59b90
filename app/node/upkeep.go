package node

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cometbft/cometbft/state"

	"github.com/arcade/arcade/app/internal/comet"
	"github.com/arcade/arcade/app/internal/home"
	"github.com/arcade/arcade/app/internal/store"
	"github.com/arcade/arcade/app/internal/wait"
)

const (
	// pruneEvery is how often a node that prunes looks for blocks to drop.
	pruneEvery = time.Second
	// maxPruneStep bounds the blocks of one pass, so that a stop never waits long.
	maxPruneStep = 2000
	collectEvery = 10 * time.Minute
	// A scrub rests restPerWork times as long as it has worked, but no longer than the
	// scrubPause between two passes.
	restPerWork = 100
	scrubPause  = 5 * time.Second
)

// freeBytes is a variable so that a test need not fill a disk.
var freeBytes = home.FreeBytes

// checkDisk fails when the disk is nearly full, so that the node stops in good order.
// On a full disk Badger would get a signal that kills the process.
func (n *Node) checkDisk() error {
	least := uint64(n.config.Storage.MinFreeMB)
	if free, err := freeBytes(home.DataDir(n.home)); err == nil && free>>20 < least {
		return fmt.Errorf("the disk of %s has %d MB free, under the %d MB of storage.min_free_mb in config.toml: "+
			"make room and start again. Nothing is lost", n.home, free>>20, least)
	}
	return nil
}

// prune drops old blocks, their results and their entries in the index of
// transactions. It runs beside consensus, which would wait for CometBFT's own pruning.
func (n *Node) prune(ctx context.Context, states state.Store) error {
	db := n.app.Store()
	// Pruning the index of transactions reads all of it, so that waits until there are a
	// tenth more blocks than are to be kept.
	stride := max(1, n.config.Storage.KeepBlocks/10)
	for wait.For(ctx, pruneEvery) {
		below := n.firstNeeded()
		if base := n.comet.BlockStore().Base(); base == 0 || below < base+stride {
			continue
		}
		for n.comet.BlockStore().Base() < below && ctx.Err() == nil {
			if err := n.pruneBlocks(states, below); err != nil {
				return fmt.Errorf("pruning the blocks under %d: %w", below, err)
			}
		}
		below = n.comet.BlockStore().Base()
		if err := db.PruneTxs(below); err != nil {
			return err
		}
		n.logger.Info("pruned old blocks", "first_block", below)
	}
	return nil
}

// firstNeeded returns the oldest block that must stay.
func (n *Node) firstNeeded() int64 {
	status := n.Status()
	first := min(status.Height-n.config.Storage.KeepBlocks+1, n.handovers.SavedTo())
	if n.config.Storage.SnapshotInterval > 0 {
		// A node that starts from a snapshot needs every block from there on.
		if len(status.Snapshots) == 0 {
			return 0
		}
		first = min(first, status.Snapshots[0])
	}
	return first
}

func (n *Node) pruneBlocks(states state.Store, below int64) error {
	blocks := n.comet.BlockStore()
	base := blocks.Base()
	below = min(below, base+maxPruneStep)
	current, err := states.Load()
	if err != nil {
		return err
	}
	_, firstHeader, err := blocks.PruneBlocks(below, current)
	if err != nil {
		return err
	}
	return states.PruneStates(base, below, firstHeader)
}

func (n *Node) collectGarbage(ctx context.Context) error {
	db := n.app.Store()
	for wait.For(ctx, collectEvery) {
		if err := db.CollectGarbage(); err != nil {
			n.logger.Warn("cannot free the room of old rows", "error", err)
		}
	}
	return nil
}

// scrub reads all of the node's data again and again, slowly. Damage is thus found while
// backups and peers still have what was lost, and not only when somebody asks for it.
func (n *Node) scrub(ctx context.Context) error {
	var began time.Time
	rest := func() bool {
		goOn := wait.For(ctx, min(restPerWork*time.Since(began), scrubPause))
		began = time.Now()
		return goOn
	}
	for goOn := true; goOn; goOn = wait.For(ctx, scrubPause) {
		began = time.Now()
		err := n.comet.Scrub(rest)
		if err == nil {
			err = n.app.Store().Scrub(rest)
		}
		if errors.Is(err, store.ErrDamaged) || errors.Is(err, comet.ErrDamaged) {
			return err
		} else if err != nil {
			n.logger.Warn("cannot check the node's data for damage", "error", err)
		}
	}
	return nil
}
