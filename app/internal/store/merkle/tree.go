// Package merkle is an immutable, compact sparse Merkle tree in the shape of
// ICS-23's SmtSpec.
//
// A row's path is the SHA-256 of its key, read from the highest bit. The hash of the
// rows under a prefix is 32 zero bytes if there is none, SHA-256(0, path,
// SHA-256(value)) if there is one, and SHA-256(1, left half, right half) otherwise.
// So the root depends on the set of rows alone.
package merkle

import (
	"crypto/sha256"
	"encoding/binary"
	"sync"
)

const (
	// forkSize is the fewest changes that are worth another goroutine.
	forkSize = 256
	// forkDepth bounds the goroutines of one update.
	forkDepth = 4
	// fetchSize is the most paths that are fetched from memory together.
	fetchSize = 32

	leafTag, innerTag = 0, 1
	prefixBits        = 32
)

// Hash is the hash of a leaf or a subtree.
type Hash = [sha256.Size]byte

// Leaf stands for a row, or for its removal.
type Leaf struct {
	key    string
	hash   Hash   // zero for a removal
	prefix uint32 // the start of the path; the rest is seldom needed
}

// NewLeaf hashes a row, whose key is under 64 KiB. A nil value removes it.
func NewLeaf(key string, value []byte) Leaf {
	path := pathOf(key)
	leaf := Leaf{key: key, prefix: binary.BigEndian.Uint32(path[:])}
	if value != nil {
		leaf.hash = hashPair(leafTag, path, sha256.Sum256(value))
	}
	return leaf
}

func pathOf(key string) Hash {
	const usualKey = 128 // fits on the stack
	return sha256.Sum256(append(make([]byte, 0, usualKey), key...))
}

// side returns the bit of the path at a depth.
func (l *Leaf) side(depth int) int {
	if depth < prefixBits {
		return int(l.prefix >> (prefixBits - 1 - depth) & 1)
	}
	return int(pathOf(l.key)[depth/8] >> (7 - depth%8) & 1)
}

func hashPair(tag byte, left, right Hash) Hash {
	var input [1 + 2*sha256.Size]byte
	input[0] = tag
	copy(input[1:], left[:])
	copy(input[1+sha256.Size:], right[:])
	return sha256.Sum256(input[:])
}

// Tree is a tree or any subtree. The zero value is empty.
type Tree struct {
	halves *[2]Tree // when there are over bucketSize leaves
	bucket bucket   // otherwise
	size   int
	hash   Hash
}

// Root returns the tree's hash.
func (t *Tree) Root() Hash { return t.hash }

// Size returns the number of rows.
func (t *Tree) Size() int { return t.size }

// Has reports whether the tree holds exactly this row.
func (t *Tree) Has(leaf Leaf) bool {
	for depth := 0; t.halves != nil; depth++ {
		t = &t.halves[leaf.side(depth)]
	}
	for _, held := range t.bucket.unpack(make([]Leaf, 0, bucketSize)) {
		if held == leaf {
			return true
		}
	}
	return false
}

// Apply returns the tree after changes, which have distinct keys. It overwrites the slice.
func (t *Tree) Apply(changes []Leaf) Tree {
	next := *t
	next.apply(0, changes)
	return next
}

// apply changes t, which is the caller's own copy, and nothing that t points to.
func (t *Tree) apply(depth int, changes []Leaf) {
	switch {
	case len(changes) == 0:
	case t.halves != nil || len(changes) > bucketSize:
		t.applyToHalves(depth, changes)
	default:
		*t = t.bucket.apply(depth, changes)
	}
}

func (t *Tree) applyToHalves(depth int, changes []Leaf) {
	halves := t.split(depth)
	left, right := partition(depth, changes)
	for side, part := range [...][]Leaf{left, right} {
		if len(changes) > fetchSize && len(part) <= fetchSize {
			halves[side].fetch(depth+1, part)
		}
	}
	if depth < forkDepth && len(changes) >= forkSize {
		var other sync.WaitGroup
		other.Go(func() { halves[0].apply(depth+1, left) })
		halves[1].apply(depth+1, right)
		other.Wait()
	} else {
		halves[0].apply(depth+1, left)
		halves[1].apply(depth+1, right)
	}
	*t = combine(depth, halves)
}

// combine is join for halves that may be small enough for one bucket.
func combine(depth int, halves *[2]Tree) Tree {
	if halves[0].size+halves[1].size <= bucketSize {
		return build(depth, halves[1].bucket.unpack(halves[0].bucket.unpack(nil)))
	}
	return join(halves)
}

// fetch touches the nodes and buckets on the paths of some changes. It takes them
// level by level, so that the loads overlap, where one path's wait for one another.
//
//go:noinline
func (t *Tree) fetch(depth int, changes []Leaf) (sum int) {
	const cacheLine = 64
	var at [fetchSize]*Tree
	for i := range changes {
		at[i] = t
	}
	for deeper := true; deeper; depth++ {
		deeper = false
		for i := range changes {
			if halves := at[i].halves; halves != nil {
				at[i], deeper = &halves[changes[i].side(depth)], true
				sum += halves[0].size + halves[1].size
			}
		}
	}
	for _, last := range at[:len(changes)] {
		for i := 0; i < len(last.bucket); i += cacheLine {
			sum += int(last.bucket[i])
		}
	}
	return sum
}

// split returns a copy of the halves of t, which it makes if t is a bucket.
func (t *Tree) split(depth int) *[2]Tree {
	if t.halves != nil {
		return new(*t.halves)
	}
	left, right := partition(depth, t.bucket.unpack(nil))
	return &[2]Tree{build(depth+1, left), build(depth+1, right)}
}

func join(halves *[2]Tree) Tree {
	return Tree{
		halves: halves,
		size:   halves[0].size + halves[1].size,
		hash:   hashPair(innerTag, halves[0].hash, halves[1].hash),
	}
}

func build(depth int, leaves []Leaf) Tree {
	if len(leaves) <= bucketSize {
		return newBucket(depth, leaves, new(quarters))
	}
	left, right := partition(depth, leaves)
	return join(&[2]Tree{build(depth+1, left), build(depth+1, right)})
}

// partition divides leaves, in place, by the bit of their paths at a depth.
func partition(depth int, leaves []Leaf) (left, right []Leaf) {
	i, j := 0, len(leaves)
	for i < j {
		switch {
		case leaves[i].side(depth) == 0:
			i++
		case leaves[j-1].side(depth) == 1:
			j--
		default:
			leaves[i], leaves[j-1] = leaves[j-1], leaves[i]
			i, j = i+1, j-1
		}
	}
	return leaves[:i], leaves[i:]
}
