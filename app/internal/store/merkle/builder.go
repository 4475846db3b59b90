package merkle

import (
	"slices"
	"sync"
)

const (
	groupBits = 8
	// runSize is the most leaves in one slice of a group, so that growing copies little.
	runSize = 128
)

// Builder makes a tree of many leaves with distinct keys. Add is safe for concurrent use.
type Builder struct {
	mu sync.Mutex
	// Leaves wait by the start of their path, so that each group builds one subtree
	// within the processor's cache, and is then freed.
	groups [1 << groupBits]group
}

type group struct {
	full [][]Leaf
	last []Leaf
}

// Add copies leaves.
func (b *Builder) Add(leaves ...Leaf) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, leaf := range leaves {
		g := &b.groups[leaf.prefix>>(prefixBits-groupBits)]
		if len(g.last) == runSize {
			g.full, g.last = append(g.full, g.last), make([]Leaf, 0, runSize)
		}
		g.last = append(g.last, leaf)
	}
}

// Finish returns the tree, and empties the builder.
func (b *Builder) Finish() Tree { return buildGroups(0, b.groups[:]) }

func buildGroups(depth int, groups []group) Tree {
	if len(groups) == 1 {
		leaves := slices.Concat(append(groups[0].full, groups[0].last)...)
		groups[0] = group{}
		return build(depth, leaves)
	}
	var (
		halves [2]Tree
		other  sync.WaitGroup
	)
	left := func() { halves[0] = buildGroups(depth+1, groups[:len(groups)/2]) }
	if depth < forkDepth {
		other.Go(left)
	} else {
		left()
	}
	halves[1] = buildGroups(depth+1, groups[len(groups)/2:])
	other.Wait()
	return combine(depth, &halves)
}
