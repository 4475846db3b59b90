package ordered

import (
	"slices"
	"strings"
)

// Nodes split above these sizes. They are never merged, only dropped when empty or
// replaced by an only child, so a tree is no deeper than its insertions made it.
const (
	maxLeafSize = 1024 // bytes; a larger entry has a leaf to itself
	maxChildren = 16
)

// Sort puts changes in the order that Apply needs.
func Sort(changes []Entry) {
	slices.SortFunc(changes, func(a, b Entry) int { return strings.Compare(a.Key, b.Key) })
}

// Apply returns the tree after changes, which are sorted and have distinct keys.
// A nil value deletes its key. The new tree keeps none of the changes' memory.
func (t *Tree) Apply(changes []Entry) Tree {
	if len(changes) == 0 {
		return *t
	}
	b := builder{root: t, changes: changes}
	b.apply(t, "", changes)
	for len(b.stack) > 1 {
		b.group(0)
	}
	if len(b.stack) == 0 {
		return Tree{}
	}
	return b.stack[0].Tree
}

// piece is a finished node that has no parent yet.
type piece struct {
	Tree
	from string // divides it from the piece before
}

type builder struct {
	stack   []piece
	scratch []Entry

	root    *Tree
	changes []Entry
	// The first reached changes have come to their leaf, and the first fetched had their paths prefetched.
	reached, fetched int
}

// prefetch stays ahead of the changes, n more of which have reached their leaf.
func (b *builder) prefetch(n int) {
	if b.reached += n; b.reached < b.fetched {
		return
	}
	b.fetched = min(b.reached+fetchSize, len(b.changes))
	keys := make([]string, 0, fetchSize)
	for _, change := range b.changes[b.reached:b.fetched] {
		keys = append(keys, change.Key)
	}
	b.root.Prefetch(keys)
}

// apply pushes the nodes that take t's place: none, one or many.
func (b *builder) apply(t *Tree, from string, changes []Entry) {
	if t.children == nil {
		b.pushLeaves(b.merge(t.page, changes), from)
		b.prefetch(len(changes))
		return
	}
	// Most changes leave one node in a child's place, and the dividing keys as they are.
	base, children, width, size := len(b.stack), new(*t.children), int(t.width), t.size
	pushed := 0
	pushUpTo := func(end int) {
		for ; pushed < end; pushed++ {
			b.stack = append(b.stack, piece{children[pushed], t.divider(pushed, from)})
		}
	}
	for len(changes) > 0 {
		i, n := t.childFor(changes[0].Key), len(changes)
		if i+1 < width {
			n, _ = slices.BinarySearchFunc(changes, t.page.key(i), func(e Entry, key string) int {
				return strings.Compare(e.Key, key)
			})
		}
		top := len(b.stack)
		b.apply(&children[i], t.divider(i, from), changes[:n])
		changes = changes[n:]
		if len(b.stack) == top+1 {
			size += b.stack[top].size - children[i].size
			children[i], b.stack = b.stack[top].Tree, b.stack[:top]
			continue
		}
		replacements := slices.Clone(b.stack[top:])
		b.stack = b.stack[:top]
		pushUpTo(i)
		b.stack = append(b.stack, replacements...)
		pushed++
	}
	if pushed == 0 {
		b.stack = append(b.stack, piece{Tree{t.page, children, t.width, size}, from})
		return
	}
	pushUpTo(width)
	if len(b.stack) > base {
		b.stack[base].from = from
		b.group(base)
	}
}

// divider returns the lower bound of child i in a branch whose own is from.
func (t *Tree) divider(i int, from string) string {
	if i == 0 {
		return from
	}
	return t.page.key(i - 1)
}

func (b *builder) merge(leaf page, changes []Entry) []Entry {
	i, n := 0, leaf.count()
	merged := slices.Grow(b.scratch[:0], n+len(changes))
	for _, change := range changes {
		below, found := leaf.search(change.Key)
		for ; i < below; i++ {
			merged = append(merged, leaf.entry(i))
		}
		if found {
			i++
		}
		if change.Value != nil {
			merged = append(merged, change)
		}
	}
	for ; i < n; i++ {
		merged = append(merged, leaf.entry(i))
	}
	b.scratch = merged
	return merged
}

// pushLeaves packs entries into leaves of about equal size.
func (b *builder) pushLeaves(entries []Entry, from string) {
	const room = maxLeafSize - countSize
	total := 0
	for i := range entries {
		total += entries[i].size()
	}
	for len(entries) > 0 {
		target := total / ((total + room - 1) / room)
		n, size := 1, entries[0].size()
		for ; n < len(entries) && size < target && size+entries[n].size() <= room; n++ {
			size += entries[n].size()
		}
		b.stack = append(b.stack, piece{Tree{page: newPage(entries[:n]), size: int32(n)}, from})
		if n < len(entries) {
			from = shortestAbove(entries[n-1].Key, entries[n].Key)
		}
		entries, total = entries[n:], total-size
	}
}

// shortestAbove returns the shortest prefix of high that is above low.
func shortestAbove(low, high string) string {
	n := 0
	for n < len(low) && low[n] == high[n] {
		n++
	}
	return high[:n+1]
}

// group replaces the pieces from base upwards with branches that hold them.
func (b *builder) group(base int) {
	rest := b.stack[base:]
	b.stack = b.stack[:base]
	for branches := (len(rest) + maxChildren - 1) / maxChildren; branches > 0; branches-- {
		n := len(rest) / branches
		b.stack = append(b.stack, b.branch(rest[:n]))
		rest = rest[n:]
	}
}

func (b *builder) branch(pieces []piece) piece {
	if len(pieces) == 1 {
		return pieces[0]
	}
	t := Tree{children: new([maxChildren]Tree), width: int32(len(pieces))}
	b.scratch = b.scratch[:0]
	for i, p := range pieces {
		t.children[i] = p.Tree
		t.size += p.size
		b.scratch = append(b.scratch, Entry{Key: p.from})
	}
	t.page = newPage(b.scratch[1:])
	return piece{t, pieces[0].from}
}
