package store

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/dgraph-io/badger/v4"

	"github.com/arcade/arcade/app/internal/store/merkle"
	"github.com/arcade/arcade/app/internal/store/ordered"
	"github.com/arcade/arcade/x/state"
)

// chunkSize is about how many bytes of rows a worker takes at a time.
const chunkSize = 256 << 10

// resume publishes the version that is on disk, if there is one.
func (s *Store) resume() error {
	h, stamp, err := s.disk.readHead()
	if err != nil {
		return err
	}
	if stamp == 0 {
		switch s.disk.db.MaxVersion() {
		case 0:
			return nil
		case stampStep: // a first commit or a restore was cut short
			return s.disk.db.DropAll()
		}
		return damaged("it has rows but no height")
	}

	var rows rowHasher
	entries := entryLoader{load: s.load}
	err = s.disk.eachChunk(stamp, func(chunk []ordered.Entry) {
		rows.add(chunk)
		entries.add(chunk)
	})
	if err != nil {
		return err
	}
	v := &Version{store: s, height: h.height}
	var tree sync.WaitGroup
	tree.Go(func() { v.entries, err = entries.finish() })
	v.rows = rows.finish()
	tree.Wait()
	// Damage comes first: it would also explain a row that the loader refused.
	if v.rows.Root() != h.root {
		return damaged("its rows do not match the hash of block %d", h.height)
	}
	if err != nil {
		return err
	}
	if v.stamp, err = s.disk.undoTornCommit(h, stamp); err != nil {
		return err
	}
	s.publish(v)
	return nil
}

// eachChunk hands the rows at stamp, in sorted runs, to work on all cores.
func (d *disk) eachChunk(stamp uint64, work func([]ordered.Entry)) error {
	var workers sync.WaitGroup
	chunks := make(chan []ordered.Entry, 1)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for chunk := range chunks {
				work(chunk)
			}
		})
	}
	var (
		chunk  []ordered.Entry
		values []byte
	)
	send := func() {
		chunks <- chunk
		chunk = make([]ordered.Entry, 0, len(chunk))
	}
	err := d.each(stamp, badger.IteratorOptions{Prefix: []byte{rowPrefix}}, func(item *badger.Item) error {
		return item.Value(func(value []byte) error {
			if len(values)+len(value) > cap(values) {
				send()
				values = make([]byte, 0, max(chunkSize, len(value)))
			}
			values = append(values, value...)
			row := ordered.Entry{Key: string(item.Key()[1:]), Value: slices.Clip(values[len(values)-len(value):])}
			chunk = append(chunk, row)
			return nil
		})
	})
	send()
	close(chunks)
	workers.Wait()
	return err
}

// rowHasher builds a Merkle tree from chunks that arrive concurrently.
type rowHasher struct {
	mu sync.Mutex
	// Leaves wait by the start of their path, so that each group builds one subtree
	// within the processor's cache, and is then freed.
	groups [256][]merkle.Leaf
}

func (h *rowHasher) add(rows []ordered.Entry) {
	leaves := make([]merkle.Leaf, len(rows))
	for i, row := range rows {
		leaves[i] = merkle.NewLeaf(row.Key, row.Value)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, leaf := range leaves {
		h.groups[leaf.Group()] = append(h.groups[leaf.Group()], leaf)
	}
}

func (h *rowHasher) finish() (tree merkle.Tree) {
	for i := range h.groups {
		tree, h.groups[i] = tree.Apply(h.groups[i]), nil
	}
	return tree
}

// entryLoader builds an ordered tree from chunks that arrive concurrently.
type entryLoader struct {
	load state.Loader

	mu      sync.Mutex
	tree    ordered.Tree
	derived [][]ordered.Entry
	err     error
}

func (l *entryLoader) add(rows []ordered.Entry) {
	derived, err := l.derive(rows)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		l.err = err
		return
	}
	l.tree = l.tree.Apply(rows)
	l.derived = append(l.derived, derived)
}

// derive gives each row its kind, and returns the index entries.
func (l *entryLoader) derive(rows []ordered.Entry) (derived []ordered.Entry, err error) {
	var (
		row     *ordered.Entry
		misstep error
	)
	set := func(key string, value []byte, kind state.Kind) {
		switch err := checkEntry(key, value); {
		case err != nil:
			misstep = err
		case kind == state.Derived:
			// A value that is part of the row would keep the whole chunk in memory.
			derived = append(derived, ordered.Entry{Key: key, Value: bytes.Clone(value), Kind: kind})
		case key == row.Key:
			row.Kind = kind
		default:
			misstep = fmt.Errorf("the loader set another row, %q", key)
		}
	}
	for i := range rows {
		row = &rows[i]
		if err = l.load(row.Key, row.Value, set); err == nil {
			err = misstep
		}
		if err != nil {
			return nil, fmt.Errorf("load row %q: %w", row.Key, err)
		}
	}
	return derived, nil
}

func (l *entryLoader) finish() (ordered.Tree, error) {
	if l.err != nil {
		return ordered.Tree{}, l.err
	}
	derived := slices.Concat(l.derived...)
	l.derived = nil
	ordered.Sort(derived)
	for i := 1; i < len(derived); i++ {
		// Which value won would depend on the order in which the workers ran.
		if derived[i].Key == derived[i-1].Key && !bytes.Equal(derived[i].Value, derived[i-1].Value) {
			return ordered.Tree{}, fmt.Errorf("the index entry %q is derived with two values", derived[i].Key)
		}
	}
	derived = slices.CompactFunc(derived, func(a, b ordered.Entry) bool { return a.Key == b.Key })
	for part := range slices.Chunk(derived, 1<<14) {
		l.tree = l.tree.Apply(part)
	}
	return l.tree, nil
}
