package store

import (
	"fmt"
	"sync"

	ics23 "github.com/cosmos/ics23/go"

	"github.com/arcade/arcade/app/internal/store/merkle"
	"github.com/arcade/arcade/app/internal/store/ordered"
	"github.com/arcade/arcade/internal/ondisk"
	"github.com/arcade/arcade/x/state"
)

// Version is the state after one block. It never changes, and is safe for concurrent
// use. Keys and values that it returns share memory with their neighbours, so copy
// one that is to be kept for long.
type Version struct {
	store   *Store
	height  int64
	stamp   uint64 // Badger's timestamp
	entries ordered.Tree
	rows    merkle.Tree
	history history
	writes  int // of its block
}

var _ state.Reader = (*Version)(nil)

// Height returns the height of the block that made the version.
func (v *Version) Height() int64 { return v.height }

// Hash returns the Merkle root of the rows.
func (v *Version) Hash() []byte {
	root := v.rows.Root()
	return root[:]
}

func (v *Version) head() head { return head{v.height, v.rows.Root(), &v.history.total} }

// Get implements state.Reader. What is only on disk is ErrNoVersion once the version is
// neither kept nor pinned.
func (v *Version) Get(key string) ([]byte, error) {
	if inHistory(key) {
		return v.getHistory(key)
	}
	entry, found := v.entries.Get(key)
	if !found || entry.Kind != state.Archived {
		return entry.Value, nil
	}
	return v.getArchived(key)
}

func (v *Version) getArchived(key string) (value []byte, err error) {
	err = v.readDisk(func(d *disk) (err error) {
		if value, err = d.get(diskKey(rowPrefix, key), v.stamp); err != nil {
			return fmt.Errorf("read row %q: %w", key, err)
		}
		if !v.rows.Has(merkle.NewLeaf(key, value)) {
			return damaged("row %q does not match its hash", key)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return value, nil
}

// readDisk runs read, and tells damage from what Badger was free to discard.
func (v *Version) readDisk(read func(*disk) error) error {
	return v.store.disk.use(func() error {
		err := read(v.store.disk)
		// The floor is read last, because it may rise during the read.
		if v.stamp < v.store.floor.Load() {
			return fmt.Errorf("%w: height %d is too old", ErrNoVersion, v.height)
		}
		return err
	})
}

// Scan implements state.Reader. It panics with a ondisk.Fault if it cannot read the history.
func (v *Version) Scan(from, to string, reverse bool, visit func(key string) bool) {
	if !inHistory(to) {
		v.entries.Scan(from, to, reverse, visit)
		return
	}
	more := true
	note := func(key string) bool {
		more = visit(key)
		return more
	}
	if !reverse {
		v.entries.Scan(from, to, reverse, note)
	}
	if more {
		if err := v.scanHistory(max(from, ondisk.History), to, reverse, note); err != nil {
			panic(ondisk.Fault{Err: err})
		}
	}
	if reverse && more {
		v.entries.Scan(from, to, reverse, note)
	}
}

// Count implements state.Reader, without the entries under ondisk.History.
func (v *Version) Count(from, to string) int { return v.entries.Count(from, to) }

// Nth implements state.Reader, without the entries under ondisk.History.
func (v *Version) Nth(from string, n int) (string, bool) { return v.entries.Nth(from, n) }

// Prove returns a row and a proof of it under ics23.SmtSpec, or nil and a proof that
// there is no such row. A Derived entry is not a row.
func (v *Version) Prove(key string) ([]byte, *ics23.CommitmentProof, error) {
	proof, err := v.rows.Prove(key, v.Get)
	if err != nil {
		return nil, nil, err
	}
	if present := proof.GetExist(); present != nil {
		return present.Value, proof, nil
	}
	return nil, proof, nil
}

// Pin keeps the version's Archived values and history readable until release is called.
// It cannot bring back those of a version that is already too old.
func (v *Version) Pin() (release func()) {
	s := v.store
	s.pinning.Lock()
	defer s.pinning.Unlock()
	if v.stamp < s.floor.Load() {
		return func() {}
	}
	s.pins[v.stamp]++
	return sync.OnceFunc(func() {
		s.pinning.Lock()
		defer s.pinning.Unlock()
		if s.pins[v.stamp]--; s.pins[v.stamp] == 0 {
			delete(s.pins, v.stamp)
		}
	})
}
