package store

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/arcade/arcade/app/internal/store/merkle"
	"github.com/arcade/arcade/app/internal/store/ordered"
	"github.com/arcade/arcade/internal/ondisk"
	"github.com/arcade/arcade/x/state"
)

const (
	// rowsPerWorker is the fewest rows whose hashing is worth another goroutine.
	rowsPerWorker = 256
	// maxRoom is the most writes that a block makes room for in advance.
	maxRoom = 1 << 14
	// maxPasses is how often writes are passed over before that has cost as much as sorting them in.
	maxPasses = 64
)

// Block is the writes of one block over the latest version. It is for one goroutine,
// and touches nothing else before Commit.
type Block struct {
	base    *Version // an empty version if there is none
	height  int64
	changes []ordered.Entry   // the last write to each key
	changed map[string]int    // indexes into changes
	history map[string][]byte // the new entries under ondisk.History, which are not in changes
	txs     []txEntry
	err     error

	// Ranges are read from keys, which catches up with the writes only when asked.
	// Its values are stale.
	keys    ordered.Tree
	pending []int // indexes into changes
	passes  int   // over pending, since it was last empty

	rows   merkle.Tree
	hashed bool
}

var _ state.Writer = (*Block)(nil)

// Begin starts a block, whose height must be above the latest version's.
func (s *Store) Begin(height int64) *Block {
	base := s.Latest()
	if base == nil {
		base = &Version{store: s, height: -1}
	}
	return &Block{base: base, height: height, keys: base.entries}
}

// makeRoom expects a block about as large as the one before.
func (b *Block) makeRoom() {
	room := min(b.base.writes+b.base.writes/8, maxRoom)
	b.changes, b.changed, b.pending = make([]ordered.Entry, 0, room), make(map[string]int, room), make([]int, 0, room)
}

// Get implements state.Reader.
func (b *Block) Get(key string) ([]byte, error) {
	if i, ok := b.changed[key]; ok {
		return b.changes[i].Value, nil
	}
	if value, ok := b.history[key]; ok {
		return value, nil
	}
	return b.base.Get(key)
}

// Prefetch implements state.Writer.
func (b *Block) Prefetch(keys []string) { b.base.entries.Prefetch(keys) }

// Set implements state.Writer. An entry that breaks a limit makes Commit fail.
func (b *Block) Set(key string, value []byte, kind state.Kind) {
	if err := checkEntry(key, value, kind); err != nil {
		b.err = err
		return
	}
	if inHistory(key) {
		b.setHistory(key, value)
		return
	}
	i, ok := b.changed[key]
	if !ok {
		if len(b.changes) == 0 {
			b.makeRoom()
		}
		i = len(b.changes)
		b.changed[key] = i
		b.changes = append(b.changes, ordered.Entry{})
	}
	if !ok || (value == nil) != (b.changes[i].Value == nil) {
		b.pending = append(b.pending, i)
	}
	if value == nil && kind != state.Derived {
		// Only the removal of a stored row concerns the hash and the disk.
		kind = state.Derived
		if old, found := b.base.entries.Get(key); found {
			kind = old.Kind
		}
	}
	b.changes[i] = ordered.Entry{Key: key, Value: value, Kind: kind}
	b.hashed = false
}

func (b *Block) setHistory(key string, value []byte) {
	switch {
	case value == nil && b.history[key] == nil:
		b.err = fmt.Errorf("the entry %q is history, and cannot be deleted", key)
	case value == nil:
		delete(b.history, key)
	case b.history == nil:
		b.history = map[string][]byte{key: value}
	default:
		b.history[key] = value
	}
}

func checkEntry(key string, value []byte, kind state.Kind) error {
	switch {
	case kind != state.Derived && inHistory(key):
		return fmt.Errorf("the row %.40q has the key of an index entry", key)
	case key == "" || len(key) > MaxKeySize:
		return fmt.Errorf("key %.40q has %d bytes, not 1 to %d", key, len(key), MaxKeySize)
	case value != nil && len(value) == 0 || len(value) > MaxValueSize:
		return fmt.Errorf("the value of %q has %d bytes, not 1 to %d", key, len(value), MaxValueSize)
	}
	return nil
}

// Scan implements state.Reader, without the entries under ondisk.History.
func (b *Block) Scan(from, to string, reverse bool, visit func(key string) bool) {
	if strings.HasPrefix(from, ondisk.History) {
		panic(ondisk.Fault{Err: fmt.Errorf("a block cannot scan the history from %q", from)})
	}
	b.currentKeys(from, to).Scan(from, to, reverse, visit)
}

// Count implements state.Reader.
func (b *Block) Count(from, to string) int { return b.currentKeys(from, to).Count(from, to) }

// Nth implements state.Reader.
func (b *Block) Nth(from string, n int) (string, bool) {
	return b.currentKeys(from, afterAllKeys).Nth(from, n)
}

var afterAllKeys = strings.Repeat("\xff", MaxKeySize+1)

// currentKeys returns a tree that is up to date within a range. A settlement writes much
// and then reads a few small ranges, so the other writes are left for the commit.
func (b *Block) currentKeys(from, to string) *ordered.Tree {
	b.passes++
	var due []int
	b.pending = slices.DeleteFunc(b.pending, func(i int) bool {
		key := b.changes[i].Key
		if key >= from && key < to || b.passes > maxPasses {
			due = append(due, i)
			return true
		}
		return false
	})
	if len(b.pending) == 0 {
		b.passes = 0
	}
	if len(due) == 0 {
		return &b.keys
	}
	slices.Sort(due)
	var changes []ordered.Entry
	for _, i := range slices.Compact(due) {
		change := b.changes[i]
		if _, found := b.keys.Get(change.Key); found != (change.Value != nil) {
			change.Kind = state.Archived // spares copying the value
			changes = append(changes, change)
		}
	}
	ordered.Sort(changes)
	b.keys = b.keys.Apply(changes)
	return &b.keys
}

// Hash returns the Merkle root of the rows after the block's writes.
func (b *Block) Hash() []byte {
	if !b.hashed {
		b.rows, b.hashed = b.base.rows.Apply(b.leaves()), true
	}
	root := b.rows.Root()
	return root[:]
}

func (b *Block) leaves() []merkle.Leaf {
	rows := make([]*ordered.Entry, 0, len(b.changes))
	for i := range b.changes {
		if b.changes[i].Kind != state.Derived {
			rows = append(rows, &b.changes[i])
		}
	}
	leaves := make([]merkle.Leaf, len(rows))
	share := max(rowsPerWorker, len(rows)/runtime.GOMAXPROCS(0)+1)
	hashFrom := func(first int) {
		for i := first; i < min(first+share, len(rows)); i++ {
			leaves[i] = merkle.NewLeaf(rows[i].Key, rows[i].Value)
		}
	}
	var workers sync.WaitGroup
	for first := share; first < len(rows); first += share {
		workers.Go(func() { hashFrom(first) })
	}
	hashFrom(0)
	workers.Wait()
	return leaves
}

// Commit makes the block durable, whole or not at all, and then the latest version.
func (b *Block) Commit() error {
	s := b.base.store
	err := s.write(func(interrupt *interruption) error {
		if err := b.check(); err != nil {
			return err
		}
		b.Hash()
		next := &Version{store: s, height: b.height, stamp: b.base.stamp + stampStep, rows: b.rows, writes: len(b.changes)}
		// Badger writes on one core and then waits for the disk, so the ordered tree comes free.
		var tree sync.WaitGroup
		tree.Go(func() { slices.SortFunc(b.txs, compareTxs) })
		changes := slices.Clone(b.changes)
		ordered.Sort(changes)
		tree.Wait()
		tree.Go(func() { next.entries = b.base.entries.Apply(changes) })
		s.failure = b.save(next, s.disk.newBatch(next.stamp, interrupt), changes)
		tree.Wait()
		if s.failure == nil {
			s.publish(next)
		}
		return s.failure
	})
	if err != nil {
		return fmt.Errorf("commit block %d: %w", b.height, err)
	}
	return nil
}

func (b *Block) check() error {
	if latest := b.base.store.Latest(); latest != nil && latest != b.base {
		return errors.New("a block was committed since it began")
	}
	if b.height <= b.base.height {
		return fmt.Errorf("the height must be above %d", b.base.height)
	}
	return b.err
}

// save writes the block, and gives the next version its history.
func (b *Block) save(next *Version, batch *batch, sorted []ordered.Entry) error {
	added := make([]ordered.Entry, 0, len(b.history))
	for key, value := range b.history {
		added = append(added, ordered.Entry{Key: key, Value: value})
	}
	ordered.Sort(added)
	history, spans, err := b.base.history.extend(next.store.disk, b.base.stamp, added)
	if err != nil {
		return err
	}
	next.history = history

	batch.expectSorted(len(sorted) + len(added) + len(b.txs))
	for _, change := range sorted {
		if change.Kind != state.Derived {
			batch.put(rowPrefix, change.Key, change.Value, next.store.markOf(change))
		}
	}
	for _, span := range spans {
		batch.put(spanPrefix, span.Key, span.Value, 0)
	}
	for i := range b.txs {
		batch.set(b.txs[i].key[:], b.txs[i].place[:], 0)
	}
	for _, entry := range added {
		batch.put(historyPrefix, entry.Key, entry.Value, 0)
	}
	return batch.finish(next.head())
}

func (s *Store) markOf(change ordered.Entry) byte {
	if change.Kind != state.Archived || change.Value == nil {
		return 0
	}
	// A row that the loader refuses gets no mark, so the next start meets that error.
	mark, _ := derive(s.load, new(change), func(string, []byte) {})
	return mark
}
