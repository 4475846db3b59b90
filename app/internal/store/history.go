package store

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"unsafe"

	"github.com/dgraph-io/badger/v4"

	"github.com/arcade/arcade/app/internal/store/ordered"
	"github.com/arcade/arcade/internal/ondisk"
)

// The entries under ondisk.History are on disk alone, and no Merkle tree says which must
// exist. Badger passes over a block that it cannot read, and drops it when it rewrites
// the table. So their keys are cut into spans, memory holds a tally of each, and a span is
// only ever read whole and compared with that. Adding to one needs no read.

const (
	// spanSize is how many keys a span starts with. At twice as many it is cut again.
	spanSize = 128
	// keysPerCut bounds the reads of a commit, however many spans it fills at once. It
	// allows for twice the cuts that growth needs.
	keysPerCut = spanSize / 2
	tallySize  = 16
)

func inHistory(key string) bool { return key >= ondisk.History }

// tally tells whether a set of keys is complete.
type tally struct{ count, sum uint64 }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func (t *tally) add(key string) {
	// Package crc32 only reads, but the compiler cannot tell and would copy each key.
	t.merge(tally{1, uint64(crc32.Checksum(unsafe.Slice(unsafe.StringData(key), len(key)), castagnoli))})
}

func (t *tally) merge(other tally) { t.count, t.sum = t.count+other.count, t.sum+other.sum }

func (t *tally) encode() []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(make([]byte, 0, tallySize), t.count), t.sum)
}

func decodeTally(encoded []byte) tally {
	return tally{binary.BigEndian.Uint64(encoded), binary.BigEndian.Uint64(encoded[8:])}
}

func tallyOf(keys []string) (t tally) {
	for _, key := range keys {
		t.add(key)
	}
	return t
}

// span is the keys from from up to, but without, to.
type span struct {
	from, to string
	tally
}

func (s span) entry() ordered.Entry { return ordered.Entry{Key: s.from, Value: s.encode()} }

// history is what a version knows of its entries under ondisk.History.
type history struct {
	spans ordered.Tree // their tallies, by where they start. The first starts at ondisk.History
	total tally
}

// spanBelow returns the span that holds the last possible key under limit.
func (h *history) spanBelow(limit string) span {
	s := span{from: ondisk.History, to: afterAllKeys}
	n := h.spans.Count("", limit)
	if from, ok := h.spans.Nth("", n-1); ok {
		entry, _ := h.spans.Get(from)
		s.from, s.tally = from, decodeTally(entry.Value)
	}
	if to, ok := h.spans.Nth("", n); ok {
		s.to = to
	}
	return s
}

func (h *history) spanOf(key string) span { return h.spanBelow(key + "\x00") }

// readSpan returns all keys of a span, in order.
func (d *disk) readSpan(s span, stamp uint64) ([]string, error) {
	if s.count == 0 {
		return nil, nil
	}
	txn := d.db.NewTransactionAt(stamp, false)
	defer txn.Discard()
	it := txn.NewIterator(badger.IteratorOptions{Prefix: []byte{historyPrefix}})
	defer it.Close()
	keys := make([]string, 0, s.count)
	for it.Seek(diskKey(historyPrefix, s.from)); it.Valid() && len(keys) < cap(keys); it.Next() {
		keys = append(keys, string(it.Item().Key()[1:]))
	}
	if tallyOf(keys) != s.tally {
		return nil, damaged("its index of history is not whole after %q", s.from)
	}
	return keys, nil
}

func (v *Version) getHistory(key string) (value []byte, err error) {
	err = v.readDisk(func(d *disk) (err error) {
		if value, err = d.get(diskKey(historyPrefix, key), v.stamp); value != nil || err != nil {
			return err
		}
		keys, err := d.readSpan(v.history.spanOf(key), v.stamp)
		if slices.Contains(keys, key) {
			return damaged("the index entry %q cannot be read", key)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return value, nil
}

func (v *Version) scanHistory(from, to string, reverse bool, visit func(key string) bool) error {
	for from < to {
		s := v.history.spanOf(from)
		if reverse {
			s = v.history.spanBelow(to)
		}
		var keys []string
		if err := v.readDisk(func(d *disk) (err error) {
			keys, err = d.readSpan(s, v.stamp)
			return err
		}); err != nil {
			return err
		}
		if reverse {
			slices.Reverse(keys)
		}
		for _, key := range keys {
			if key >= from && key < to && !visit(key) {
				return nil
			}
		}
		if reverse {
			to = s.from
		} else if from = s.to; from == afterAllKeys {
			break
		}
	}
	return nil
}

// extend returns the history after some new entries, which are sorted, and the spans that changed.
func (h *history) extend(d *disk, stamp uint64, added []ordered.Entry) (next history, changed []ordered.Entry, err error) {
	type growth struct {
		span
		keys []string
	}
	size := func(g growth) int { return int(g.count) + len(g.keys) }
	var grown []growth
	for _, entry := range added {
		if len(grown) == 0 || entry.Key >= grown[len(grown)-1].to {
			grown = append(grown, growth{span: h.spanOf(entry.Key)})
		}
		last := &grown[len(grown)-1]
		last.keys = append(last.keys, entry.Key)
	}
	// The largest are cut first, so none grows without end.
	slices.SortFunc(grown, func(a, b growth) int { return cmp.Compare(size(b), size(a)) })
	next.total = h.total
	for i, g := range grown {
		more := tallyOf(g.keys)
		next.total.merge(more)
		if size(g) < 2*spanSize || i > len(added)/keysPerCut {
			g.merge(more)
			changed = append(changed, g.entry())
			continue
		}
		keys, err := d.readSpan(g.span, stamp)
		if err != nil {
			return history{}, nil, err
		}
		cutter := spanCutter{{from: g.from}}
		keys = append(keys, g.keys...)
		slices.Sort(keys)
		for _, key := range keys {
			cutter.add(key)
		}
		changed = append(changed, cutter.finish()...)
	}
	ordered.Sort(changed)
	next.spans = h.spans.Apply(changed)
	return next, changed, nil
}

// spanCutter makes spans of keys that come in order. It starts with one that is empty.
type spanCutter []span

func (c *spanCutter) add(key string) {
	if (*c)[len(*c)-1].count == spanSize {
		*c = append(*c, span{from: key})
	}
	(*c)[len(*c)-1].add(key)
}

func (c *spanCutter) finish() (entries []ordered.Entry) {
	spans := *c
	// A small rest would take as much memory as any span, and might never grow.
	if last := len(spans) - 1; last > 0 && spans[last].count < spanSize/2 {
		spans[last-1].merge(spans[last].tally)
		spans = spans[:last]
	}
	for _, s := range spans {
		entries = append(entries, s.entry())
	}
	return entries
}

// readHistory reads the spans, which must add up to the tally in the head.
func (d *disk) readHistory(stamp uint64, want tally) (h history, err error) {
	var spans []ordered.Entry
	err = d.each(stamp, badger.IteratorOptions{Prefix: []byte{spanPrefix}}, func(item *badger.Item) error {
		value, err := item.ValueCopy(nil)
		if err == nil && len(value) == tallySize {
			spans = append(spans, ordered.Entry{Key: string(item.Key()[1:]), Value: value})
			h.total.merge(decodeTally(value))
		}
		return err
	})
	if err == nil && h.total != want {
		err = damaged("its index of history has lost a part")
	}
	h.spans = h.spans.Apply(spans)
	return h, err
}
