// Package ordered is an immutable, counted B+ tree of state entries.
//
// Keys and values are packed into pages, so the garbage collector sees one object
// for many entries. Changes come in sorted batches, which copy each node once.
package ordered

import (
	"slices"

	"github.com/arcade/arcade/x/state"
)

// MaxKeySize keeps every offset in a page within 16 bits.
const MaxKeySize = 1024

// Entry is a key and its value. A tree drops the value of an Archived entry.
type Entry struct {
	Key   string
	Value []byte
	Kind  state.Kind
}

func (e *Entry) kept() []byte {
	if e.Kind == state.Archived {
		return nil
	}
	return e.Value
}

func (e *Entry) size() int { return slotSize + len(e.Key) + len(e.kept()) }

// Tree is a tree or any of its nodes. The zero value is empty.
type Tree struct {
	page     page               // a leaf's entries, or the keys that divide a branch's children
	children *[maxChildren]Tree // nil in a leaf
	// Each change copies its neighbours, so a node is kept to half a cache line.
	width, size int32
}

// childFor returns the index of the child whose range holds key.
func (t *Tree) childFor(key string) int {
	i, found := t.page.search(key)
	if found {
		i++
	}
	return i
}

// Get returns the entry of a key.
func (t *Tree) Get(key string) (Entry, bool) {
	for t.children != nil {
		t = &t.children[t.childFor(key)]
	}
	if i, found := t.page.search(key); found {
		return t.page.entry(i), true
	}
	return Entry{}, false
}

// fetchSize is the most paths that are fetched from memory together.
const fetchSize = 32

// Prefetch brings the paths of some keys into the processor's cache. It takes them
// level by level, so that the loads overlap, where one path's wait for one another.
func (t *Tree) Prefetch(keys []string) {
	for keys := range slices.Chunk(keys, fetchSize) {
		var at [fetchSize]*Tree
		for i := range keys {
			at[i] = t
		}
		for deeper := true; deeper; {
			deeper = false
			for i, key := range keys {
				if node := at[i]; node.children != nil {
					at[i], deeper = &node.children[node.childFor(key)], true
				}
			}
			if deeper {
				touch(at[:len(keys)])
			}
		}
	}
}

//go:noinline
func touch(nodes []*Tree) (sum int32) {
	for _, node := range nodes {
		for i := 0; i < min(len(node.page), maxLeafSize); i += cacheLine {
			sum += int32(node.page[i])
		}
		for i := int32(0); i < node.width; i += 2 {
			sum += node.children[i].size
		}
	}
	return sum
}

// rank returns the number of keys below key.
func (t *Tree) rank(key string) int {
	below := 0
	for t.children != nil {
		i := t.childFor(key)
		for j := range i {
			below += int(t.children[j].size)
		}
		t = &t.children[i]
	}
	i, _ := t.page.search(key)
	return below + i
}

// Count returns the number of keys from from up to, but without, to.
func (t *Tree) Count(from, to string) int { return max(0, t.rank(to)-t.rank(from)) }

// Nth returns the key that has n keys between from and itself.
func (t *Tree) Nth(from string, n int) (string, bool) {
	below := t.rank(from)
	if n < 0 || n >= int(t.size)-below {
		return "", false
	}
	n += below
	for t.children != nil {
		i := 0
		for ; n >= int(t.children[i].size); i++ {
			n -= int(t.children[i].size)
		}
		t = &t.children[i]
	}
	return t.page.key(n), true
}

// Scan visits the keys of a range until visit returns false.
func (t *Tree) Scan(from, to string, reverse bool, visit func(key string) bool) {
	t.scan(from, to, reverse, visit)
}

func (t *Tree) scan(from, to string, reverse bool, visit func(key string) bool) bool {
	var first, end int
	if t.children != nil {
		first, end = t.childFor(from), t.childFor(to)+1
	} else {
		first, _ = t.page.search(from)
		end, _ = t.page.search(to)
	}
	for n := range end - first {
		i := first + n
		if reverse {
			i = end - 1 - n
		}
		if t.children != nil {
			if !t.children[i].scan(from, to, reverse, visit) {
				return false
			}
		} else if !visit(t.page.key(i)) {
			return false
		}
	}
	return true
}

// All visits every entry in order until visit returns false.
func (t *Tree) All(visit func(Entry) bool) bool {
	for i := range t.width {
		if !t.children[i].All(visit) {
			return false
		}
	}
	for i := 0; t.children == nil && i < int(t.size); i++ {
		if !visit(t.page.entry(i)) {
			return false
		}
	}
	return true
}
