package store

import (
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/arcade/arcade/app/internal/store/ordered"
	"github.com/arcade/arcade/x/state"
)

// Limits.
const (
	// KeptVersions is how many of the latest versions At returns. Each holds
	// what its block replaced: tens of megabytes, if that was full.
	KeptVersions = 4
	// MaxKeySize and MaxValueSize bound an entry. A block that breaks them cannot commit.
	MaxKeySize   = ordered.MaxKeySize
	MaxValueSize = 16 << 20
)

// Errors that callers tell apart, with errors.Is.
var (
	ErrLocked      = errors.New("the database is in use by another process")
	ErrDamaged     = errors.New("the database is damaged")
	ErrNewerFormat = errors.New("the database was written by a newer version of this program")
	ErrClosed      = errors.New("the database is closed")
	ErrNoVersion   = errors.New("the state at that height is not kept")
	ErrNotEmpty    = errors.New("a snapshot can only be restored into an empty database")
	ErrBadSnapshot = errors.New("the snapshot is not valid")
	ErrInterrupted = errors.New("the commit was interrupted")
)

// Store is an open database. All its methods are safe for concurrent use.
type Store struct {
	disk *disk
	load state.Loader
	kept atomic.Pointer[[]*Version] // oldest first

	writing   sync.Mutex
	failure   error // a write failed, and only Open can tell what reached the disk
	interrupt *interruption

	pinning sync.Mutex
	pins    map[uint64]int // by stamp
	floor   atomic.Uint64  // Badger may discard what only lower stamps need
}

// Options are the ways to open a database.
type Options struct {
	// Scratch is for a database that need not survive a crash of the machine.
	Scratch bool
	// Logger hears how far an upgrade is. The default is silence.
	Logger *slog.Logger

	interrupt *interruption // of an upgrade
}

// Open opens the database in dir, or makes one, and reads its rows through load. It
// upgrades one of an earlier format.
func Open(dir string, load state.Loader, options Options) (*Store, error) {
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	d, err := openDisk(dir, !options.Scratch)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", dir, err)
	}
	s := &Store{disk: d, load: load, pins: map[uint64]int{}}
	s.kept.Store(new([]*Version))
	if err := s.resume(options); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", dir, err), d.close())
	}
	return s, nil
}

// Close waits for running writes and releases the database. Versions still answer
// from memory afterwards.
func (s *Store) Close() error { return s.disk.close() }

// Latest returns the last committed version, or nil if there is none.
func (s *Store) Latest() *Version {
	kept := *s.kept.Load()
	if len(kept) == 0 {
		return nil
	}
	return kept[len(kept)-1]
}

// At returns one of the last KeptVersions versions since Open, or ErrNoVersion.
func (s *Store) At(height int64) (*Version, error) {
	kept := *s.kept.Load()
	for _, v := range kept {
		if v.height == height {
			return v, nil
		}
	}
	if len(kept) == 0 {
		return nil, fmt.Errorf("%w: nothing is committed yet", ErrNoVersion)
	}
	return nil, fmt.Errorf("%w: asked for %d, and this node has %d to %d",
		ErrNoVersion, height, kept[0].height, kept[len(kept)-1].height)
}

// publish makes v the latest version, and lets Badger forget what nobody can read.
func (s *Store) publish(v *Version) {
	old := *s.kept.Load()
	kept := append(append([]*Version(nil), old[max(0, len(old)+1-KeptVersions):]...), v)
	s.kept.Store(&kept)

	s.pinning.Lock()
	defer s.pinning.Unlock()
	floor := kept[0].stamp
	for stamp := range s.pins {
		floor = min(floor, stamp)
	}
	s.floor.Store(floor)
	s.disk.db.SetDiscardTs(floor)
}

// Interrupt lets tests play a crash. The next Commit or Restore puts at most
// keysPerWrite keys in each Badger transaction (0 for as many as fit), and stops with
// ErrInterrupted once that many writes are durable, even if they were all that it had
// to do. The store must then be closed and opened again. A commit that needs fewer
// writes succeeds.
func (s *Store) Interrupt(writes, keysPerWrite int) {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.interrupt = &interruption{writes, keysPerWrite}
}

// write runs the one job that may write a new head.
func (s *Store) write(job func(*interruption) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.failure != nil {
		return fmt.Errorf("the database must be opened again after a failed write: %w", s.failure)
	}
	interrupt := s.interrupt
	s.interrupt = nil
	return s.disk.use(func() error { return job(interrupt) })
}
