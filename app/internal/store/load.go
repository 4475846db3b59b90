package store

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/dgraph-io/badger/v4"
	"golang.org/x/sync/errgroup"

	"github.com/arcade/arcade/app/internal/store/merkle"
	"github.com/arcade/arcade/app/internal/store/ordered"
	"github.com/arcade/arcade/x/state"
)

const (
	// chunkSize is about how many bytes of rows a worker takes at a time.
	chunkSize = 256 << 10
	// manyRows is how many it takes to leave more garbage than a running node needs room for.
	manyRows = 50_000
)

// resume publishes the version that is on disk, if there is one.
func (s *Store) resume(options Options) error {
	h, stamp, err := s.disk.readHead()
	if err != nil {
		return err
	}
	if stamp == 0 {
		switch s.disk.db.MaxVersion() {
		case 0:
			return writeFormat(s.disk.db.Opts().Dir)
		case stampStep: // a first commit or a restore was cut short
			return cmp.Or(s.disk.db.DropAll(), writeFormat(s.disk.db.Opts().Dir))
		}
		return damaged("it has rows but no height")
	}
	var checked *progress
	if h.history == nil {
		checked = newProgress(options.Logger, 0)
		options.Logger.Warn("upgrading the database, once: earlier releases cannot open it afterwards, and it is safe to stop meanwhile", "format", format)
	}
	v, err := s.readRows(h, stamp, checked)
	if err != nil {
		return err
	}
	if v.stamp, err = s.disk.undoTornCommit(h, stamp); err != nil {
		return err
	}
	if h.history == nil {
		err = s.upgrade(v, options)
	} else {
		v.history, err = s.disk.readHistory(v.stamp, *h.history)
	}
	if err != nil {
		return err
	}
	s.publishLoaded(v)
	return nil
}

// publishLoaded also gives the memory that loading took back to the system.
func (s *Store) publishLoaded(v *Version) {
	s.publish(v)
	if v.rows.Size() >= manyRows {
		go debug.FreeOSMemory()
	}
}

// readRows builds both trees, and checks them against the head.
func (s *Store) readRows(h head, stamp uint64, checked *progress) (*Version, error) {
	var rows merkle.Builder
	entries := entryLoader{load: s.load}
	err := s.disk.eachChunk(stamp, func(chunk []ordered.Entry) error {
		var leaves [64]merkle.Leaf
		for part := range slices.Chunk(chunk, len(leaves)) {
			for i := range part {
				leaves[i] = merkle.NewLeaf(part[i].Key, part[i].Value)
			}
			rows.Add(leaves[:len(part)]...)
		}
		entries.add(chunk)
		checked.add(len(chunk))
		return nil
	})
	if err != nil {
		return nil, err
	}
	v := &Version{store: s, height: h.height}
	var tree sync.WaitGroup
	tree.Go(func() { v.entries, err = entries.finish() })
	v.rows = rows.Finish()
	tree.Wait()
	// Damage comes first: it would also explain a row that the loader refused.
	if v.rows.Root() != h.root {
		return nil, damaged("its rows do not match the hash of block %d", h.height)
	}
	return v, err
}

// chunk is a sorted run of rows, and the memory of their values.
type chunk struct {
	rows   []ordered.Entry
	values []byte
}

// eachChunk hands the rows at stamp, in sorted runs, to work on all cores until that
// fails. Dormant rows come as Archived. A run and its values are reused afterwards.
func (d *disk) eachChunk(stamp uint64, work func([]ordered.Entry) error) error {
	cores := runtime.GOMAXPROCS(0)
	filled, spare := make(chan *chunk, 4*cores), make(chan *chunk, 4*cores)
	for range cap(spare) {
		spare <- new(chunk)
	}
	workers, failed := errgroup.WithContext(context.Background())
	for range cores {
		workers.Go(func() error {
			for c := range filled {
				if err := work(c.rows); err != nil {
					return err
				}
				c.rows, c.values = c.rows[:0], c.values[:0]
				spare <- c
			}
			return nil
		})
	}
	c := <-spare
	err := d.each(stamp, badger.IteratorOptions{Prefix: []byte{rowPrefix}}, func(item *badger.Item) error {
		if len(c.values) >= chunkSize {
			filled <- c
			select {
			case c = <-spare:
			case <-failed.Done():
				return failed.Err()
			}
		}
		row := ordered.Entry{Key: string(item.Key()[1:])}
		if item.UserMeta() == dormant {
			row.Kind = state.Archived
		}
		return item.Value(func(value []byte) error {
			c.values = append(c.values, value...)
			row.Value = slices.Clip(c.values[len(c.values)-len(value):])
			c.rows = append(c.rows, row)
			return nil
		})
	})
	if err == nil {
		filled <- c
	}
	close(filled)
	return cmp.Or(workers.Wait(), err)
}

// derive gives a row its kind, visits its index entries, and returns its mark.
func derive(load state.Loader, row *ordered.Entry, visit func(key string, value []byte)) (mark byte, err error) {
	var (
		inMemory bool
		misstep  error
	)
	err = load(row.Key, row.Value, func(key string, value []byte, kind state.Kind) {
		switch err := checkEntry(key, value, kind); {
		case err != nil:
			misstep = err
		case kind == state.Derived:
			inMemory = inMemory || !inHistory(key)
			visit(key, value)
		case key == row.Key:
			row.Kind = kind
		default:
			misstep = fmt.Errorf("the loader set another row, %q", key)
		}
	})
	if err = cmp.Or(err, misstep); err != nil {
		return 0, fmt.Errorf("load row %q: %w", row.Key, err)
	}
	if row.Kind == state.Archived && !inMemory {
		return dormant, nil
	}
	return 0, nil
}

// entryLoader builds an ordered tree from chunks that arrive concurrently.
type entryLoader struct {
	load state.Loader

	mu      sync.Mutex
	tree    ordered.Tree
	derived [][]ordered.Entry
	err     error
}

// add keeps an error for finish, so that the rest of the rows are still read.
func (l *entryLoader) add(rows []ordered.Entry) {
	var (
		derived []ordered.Entry
		err     error
	)
	collect := func(key string, value []byte) {
		if !inHistory(key) {
			// The value may be part of the row, whose memory is reused.
			derived = append(derived, ordered.Entry{Key: key, Value: bytes.Clone(value), Kind: state.Derived})
		}
	}
	for i := 0; i < len(rows) && err == nil; i++ {
		if rows[i].Kind != state.Archived {
			_, err = derive(l.load, &rows[i], collect)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		l.err = err
		return
	}
	l.tree = l.tree.Apply(rows)
	l.derived = append(l.derived, derived)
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
