package store

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/pb"

	"github.com/arcade/arcade/app/internal/store/merkle"
)

const (
	headPrefix    = 'h'
	rowPrefix     = 'r'
	spanPrefix    = 's'
	txPrefix      = 't'
	historyPrefix = 'x'

	// dormant marks, in Badger's byte for the user, an Archived row from which nothing
	// in memory derives. A start need not decode it. A row without the mark is only slower.
	dormant = 1

	stampStep = 2
	// A head of format 1 ends before the tally.
	shortHeadSize = 8 + len(merkle.Hash{})
	// maxWriteSize bounds the memory of one write. Badger does not count large values.
	maxWriteSize = 64 << 20
	// minSortedKeys is the fewest keys for which a second sync costs less than
	// putting them into Badger's memtable out of order.
	minSortedKeys = 1024
)

func diskKey(prefix byte, key string) []byte { return append([]byte{prefix}, key...) }

// head is the record that makes a commit count.
type head struct {
	height int64
	root   merkle.Hash
	// history is nil until the entries under ondisk.History are on disk.
	history *tally
}

func (h head) encode() []byte {
	encoded := append(binary.BigEndian.AppendUint64(nil, uint64(h.height)), h.root[:]...)
	if h.history != nil {
		encoded = append(encoded, h.history.encode()...)
	}
	return encoded
}

type interruption struct{ writes, keysPerWrite int }

// batch writes keys under one stamp, in as few Badger transactions as hold them. It
// keeps the slices that it is given, and does nothing more after an error.
type batch struct {
	db         *badger.DB
	stamp      uint64
	txn        *badger.Txn
	sorted     *badger.KVLoader // takes the values in place of txn, if set
	keys, size int              // in txn
	left       interruption
	keyBytes   []byte // many keys to an allocation
	err        error
}

func (d *disk) newBatch(stamp uint64, interrupt *interruption) *batch {
	b := &batch{db: d.db, stamp: stamp, txn: d.db.NewTransactionAt(stamp, true), left: interruption{writes: math.MaxInt}}
	if interrupt != nil {
		b.left = *interrupt
	}
	if b.left.writes <= 0 {
		b.err = ErrInterrupted
	}
	return b
}

// expectSorted says that keys will come in order. A transaction would shuffle them,
// so many go through a loader, and become durable before the head's transaction.
func (b *batch) expectSorted(keys int) {
	if keys >= minSortedKeys && b.left.keysPerWrite == 0 {
		b.sorted = b.db.NewKVLoader(1)
	}
}

// put is set for a key of the state under a prefix.
func (b *batch) put(prefix byte, key string, value []byte, mark byte) {
	if len(b.keyBytes)+1+len(key) > cap(b.keyBytes) {
		b.keyBytes = make([]byte, 0, 4*MaxKeySize)
	}
	start := len(b.keyBytes)
	b.keyBytes = append(append(b.keyBytes, prefix), key...)
	b.set(b.keyBytes[start:], value, mark)
}

// set deletes the key if value is nil.
func (b *batch) set(key, value []byte, mark byte) {
	if b.sorted != nil && value != nil && b.err == nil {
		entry := pb.KV{Key: key, Value: value, Version: b.stamp}
		if mark != 0 {
			entry.UserMeta = []byte{mark}
		}
		b.err = b.sorted.Set(&entry)
		return
	}
	if b.keys > 0 && (b.keys == b.left.keysPerWrite || b.size > maxWriteSize) {
		b.flush()
	}
	if b.err != nil {
		return
	}
	if value == nil {
		b.err = b.txn.Delete(key)
	} else {
		b.err = b.txn.SetEntry(badger.NewEntry(key, value).WithMeta(mark))
	}
	if errors.Is(b.err, badger.ErrTxnTooBig) && b.keys > 0 {
		b.err = nil
		b.flush()
		b.set(key, value, mark)
		return
	}
	b.keys++
	b.size += len(value)
}

// flush makes what was set durable.
func (b *batch) flush() {
	if b.err != nil {
		return
	}
	b.err = b.txn.CommitAt(b.stamp, nil)
	b.txn, b.keys, b.size = b.db.NewTransactionAt(b.stamp, true), 0, 0
	b.wrote()
}

func (b *batch) wrote() {
	if b.left.writes--; b.left.writes == 0 && b.err == nil {
		b.err = ErrInterrupted
	}
}

// drain makes what the loader was given durable. Later values go into transactions.
func (b *batch) drain() {
	if b.sorted != nil && b.err == nil {
		b.err, b.sorted = b.sorted.Finish(), nil
		b.wrote()
	}
}

// finish writes the head, with or after everything else.
func (b *batch) finish(h head) error {
	b.drain()
	b.set([]byte{headPrefix}, h.encode(), 0)
	b.flush()
	return b.err
}

// readHead returns the latest head and its stamp, which is 0 if there is none.
func (d *disk) readHead() (h head, stamp uint64, err error) {
	txn := d.db.NewTransactionAt(math.MaxUint64, false)
	defer txn.Discard()
	item, err := txn.Get([]byte{headPrefix})
	if errors.Is(err, badger.ErrKeyNotFound) {
		return h, 0, nil
	}
	if err != nil {
		return h, 0, err
	}
	value, err := item.ValueCopy(nil)
	if err != nil || len(value) != shortHeadSize && len(value) != shortHeadSize+tallySize {
		return h, 0, damaged("its height cannot be read")
	}
	h = head{height: int64(binary.BigEndian.Uint64(value)), root: merkle.Hash(value[8:])}
	if len(value) > shortHeadSize {
		h.history = new(decodeTally(value[shortHeadSize:]))
	}
	return h, item.Version(), nil
}

// undoTornCommit hides whatever lies above the head at stamp, by committing the old
// values again on top. It returns the head's new stamp. A crash in here is only one
// more torn commit.
func (d *disk) undoTornCommit(h head, stamp uint64) (uint64, error) {
	top := d.db.MaxVersion()
	if top < stamp+stampStep {
		return stamp, nil
	}
	batch := d.newBatch(top-top%stampStep+stampStep, nil)
	err := d.each(top, badger.IteratorOptions{AllVersions: true, SinceTs: stamp + 1}, func(item *badger.Item) error {
		key := item.KeyCopy(nil)
		old, err := d.get(key, stamp+1)
		if err != nil {
			return err
		}
		batch.set(key, old, 0)
		return batch.err
	})
	if err != nil {
		return 0, err
	}
	return batch.stamp, batch.finish(h)
}
