package store

import (
	"errors"
	"fmt"
	"sync"

	ics23 "github.com/cosmos/ics23/go"

	"github.com/arcade/arcade/app/internal/store/merkle"
	"github.com/arcade/arcade/app/internal/store/ordered"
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

// Get implements state.Reader. An Archived value is ErrNoVersion once the version is
// neither kept nor pinned.
func (v *Version) Get(key string) ([]byte, error) {
	entry, found := v.entries.Get(key)
	if !found || entry.Kind != state.Archived {
		return entry.Value, nil
	}
	var value []byte
	err := v.store.disk.use(func() (err error) {
		value, err = v.store.disk.get(appendRowKey(nil, key), v.stamp)
		return err
	})
	// The floor is read last, because it may rise during the read.
	switch {
	case errors.Is(err, ErrClosed):
		return nil, err
	case v.stamp < v.store.floor.Load():
		return nil, fmt.Errorf("%w: height %d is too old", ErrNoVersion, v.height)
	case err != nil:
		return nil, fmt.Errorf("read row %q: %w", key, err)
	case !v.rows.Has(merkle.NewLeaf(key, value)):
		return nil, v.store.disk.noteDamage(damaged("row %q does not match its hash", key))
	}
	return value, nil
}

// Scan implements state.Reader.
func (v *Version) Scan(from, to string, reverse bool, visit func(key string) bool) {
	v.entries.Scan(from, to, reverse, visit)
}

// Count implements state.Reader.
func (v *Version) Count(from, to string) int { return v.entries.Count(from, to) }

// Nth implements state.Reader.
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

// Pin keeps the version's Archived values readable until release is called. It cannot
// bring back those of a version that is already too old.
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
