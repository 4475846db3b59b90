package application

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"math/bits"
	"path/filepath"
	"sync"
	"sync/atomic"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app/internal/query"
	"github.com/arcade/arcade/app/internal/snapshot"
	"github.com/arcade/arcade/app/internal/store"
)

// maxQueuedSnapshots bounds the snapshots that wait their turn. A newer one displaces the oldest.
const maxQueuedSnapshots = 2

// Snapshots says when the state is copied for nodes that join.
type Snapshots struct {
	// Interval is the number of blocks between snapshots, and zero means none. A
	// younger chain gets one at each power of two, in case it goes idle.
	Interval int64
	// Keep is how many of the latest are kept.
	Keep int
}

// due gives the same heights on every node, so that a joiner can draw on all at once.
func (s Snapshots) due(height int64) bool {
	return height%s.Interval == 0 || height < s.Interval && bits.OnesCount64(uint64(height)) == 1
}

// pinned is a version that stays whole until it is released.
type pinned struct {
	version *store.Version
	release func()
}

type snapshotter struct {
	*snapshot.Folder
	queue   chan pinned
	pending atomic.Int32
	closing atomic.Bool
	worker  sync.WaitGroup
}

func (a *App) openSnapshots(dir string) error {
	folder, err := snapshot.Open(filepath.Join(dir, "snapshots"))
	if err != nil {
		return err
	}
	s := &snapshotter{Folder: folder, queue: make(chan pinned, maxQueuedSnapshots)}
	a.snapshots = s
	s.worker.Go(func() {
		for next := range s.queue {
			if err := a.takeSnapshot(next.version); err != nil && !s.closing.Load() {
				a.options.Logger.Warn("cannot take a snapshot", "height", next.version.Height(), "error", err)
			}
			s.done(next)
		}
	})
	return nil
}

func (s *snapshotter) done(p pinned) {
	p.release()
	s.pending.Add(-1)
}

func (s *snapshotter) close() {
	if !s.closing.Swap(true) {
		close(s.queue)
	}
	s.worker.Wait()
}

// snapshotIfDue returns at once: a version never changes, so it is copied beside
// the blocks that follow.
func (a *App) snapshotIfDue() {
	policy, s, version := a.options.Snapshots, a.snapshots, a.store.Latest()
	if policy.Interval <= 0 || s.closing.Load() {
		return
	}
	// A node that began from a snapshot has none of its own to offer.
	if lacking := s.pending.Load() == 0 && len(s.List()) == 0; !lacking && !policy.due(version.Height()) {
		return
	}
	if len(s.queue) == maxQueuedSnapshots {
		select {
		case oldest := <-s.queue:
			s.done(oldest)
		default:
		}
	}
	s.pending.Add(1)
	s.queue <- pinned{version, version.Pin()}
}

// TakeSnapshot copies the latest state now, whatever the interval. It is on offer
// two blocks later.
func (a *App) TakeSnapshot() error {
	latest := a.store.Latest()
	if latest == nil || latest.Height() == 0 {
		return query.ErrNoState
	}
	return a.takeSnapshot(latest)
}

func (a *App) takeSnapshot(version *store.Version) error {
	s := a.snapshots
	err := s.Add(version.Height(), func(w io.Writer) error { return version.Export(untilClosing{w, &s.closing}) })
	if err != nil {
		return err
	}
	a.options.Logger.Debug("took a snapshot", "height", version.Height())
	return s.Trim(a.options.Snapshots.Keep)
}

// untilClosing keeps a long export from holding up a stop.
type untilClosing struct {
	io.Writer
	closing *atomic.Bool
}

func (w untilClosing) Write(data []byte) (int, error) {
	if w.closing.Load() {
		return 0, errors.New("the node is stopping")
	}
	return w.Writer.Write(data)
}

// SnapshotHeights returns the heights of the snapshots on offer, oldest first: those
// whose app hash the chain has signed in enough later headers.
func (a *App) SnapshotHeights() []int64 {
	heights := []int64{}
	for _, s := range a.offered() {
		heights = append(heights, s.Height)
	}
	return heights
}

func (a *App) offered() (offered []snapshot.Snapshot) {
	latest := a.store.Latest()
	for _, s := range a.snapshots.List() {
		if latest != nil && s.Height+snapshot.Lag <= latest.Height() {
			offered = append(offered, s)
		}
	}
	return offered
}

// ListSnapshots offers snapshots to a node that joins. The metadata of each is the
// hashes of its chunks.
func (a *App) ListSnapshots(context.Context, *abci.RequestListSnapshots) (*abci.ResponseListSnapshots, error) {
	response := new(abci.ResponseListSnapshots)
	for _, s := range a.offered() {
		hash := sha256.Sum256(s.Hashes)
		response.Snapshots = append(response.Snapshots, &abci.Snapshot{
			Height: uint64(s.Height), Format: store.SnapshotFormat, Chunks: uint32(s.Chunks()), Hash: hash[:], Metadata: s.Hashes,
		})
	}
	return response, nil
}

// LoadSnapshotChunk answers with no chunk if it has none such.
func (a *App) LoadSnapshotChunk(_ context.Context, request *abci.RequestLoadSnapshotChunk) (*abci.ResponseLoadSnapshotChunk, error) {
	if request.Format != store.SnapshotFormat {
		return &abci.ResponseLoadSnapshotChunk{}, nil
	}
	chunk, err := a.snapshots.Chunk(int64(request.Height), int(request.Chunk))
	if err != nil {
		a.options.Logger.Warn("cannot serve a snapshot", "height", request.Height, "error", err)
	}
	return &abci.ResponseLoadSnapshotChunk{Chunk: chunk}, nil
}
