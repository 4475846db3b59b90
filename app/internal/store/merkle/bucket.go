package merkle

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"
)

const (
	// bucketSize is the most leaves that are kept without the nodes between them. The
	// garbage collector pays for each object, and a change copies its whole bucket.
	bucketSize = 16

	quartersSize = 4 * sha256.Size
	packedSize   = 4 + sha256.Size + 2 // a leaf without its key
)

// bucket is a small subtree in one allocation that holds no pointers: its quarters,
// and then its leaves in any order. Without leaves it is empty.
type bucket string

// quarters is the hashes two levels down in a bucket, so that a change need not hash
// all of it again. A zero one is not known.
type quarters [4]Hash

// apply returns the subtree after at most bucketSize changes.
func (b bucket) apply(depth int, changes []Leaf) Tree {
	var known quarters
	for i := 0; i < len(known) && b != ""; i++ {
		copy(known[i][:], b[i*sha256.Size:])
	}
	leaves := b.unpack(make([]Leaf, 0, 2*bucketSize))
	for _, change := range changes {
		leaves = put(leaves, change)
		known[2*change.side(depth)+change.side(depth+1)] = Hash{}
	}
	if len(leaves) > bucketSize {
		return build(depth, leaves)
	}
	return newBucket(depth, leaves, &known)
}

func put(leaves []Leaf, change Leaf) []Leaf {
	for i := range leaves {
		if leaves[i].prefix == change.prefix && leaves[i].key == change.key {
			leaves[i] = leaves[len(leaves)-1]
			leaves = leaves[:len(leaves)-1]
			break
		}
	}
	if change.hash == (Hash{}) {
		return leaves
	}
	return append(leaves, change)
}

func newBucket(depth int, leaves []Leaf, known *quarters) Tree {
	if len(leaves) == 0 {
		return Tree{}
	}
	hash := hashLeaves(depth, leaves, known[:])
	return Tree{hash: hash, bucket: pack(known, leaves), size: len(leaves)}
}

// hashLeaves uses and fills known, which has a hash for each equal part of the subtree.
func hashLeaves(depth int, leaves []Leaf, known []Hash) Hash {
	switch {
	case len(leaves) == 0:
		return Hash{}
	case len(leaves) == 1:
		return leaves[0].hash
	case len(known) == 1:
		if known[0] == (Hash{}) {
			known[0] = hashLeaves(depth, leaves, nil)
		}
		return known[0]
	}
	left, right := partition(depth, leaves)
	half := len(known) / 2
	return hashPair(innerTag, hashLeaves(depth+1, left, known[:half]), hashLeaves(depth+1, right, known[half:]))
}

func pack(known *quarters, leaves []Leaf) bucket {
	size := quartersSize
	for i := range leaves {
		size += packedSize + len(leaves[i].key)
	}
	var packed strings.Builder
	packed.Grow(size)
	for i := range known {
		packed.Write(known[i][:])
	}
	for i := range leaves {
		var head [packedSize]byte
		binary.BigEndian.PutUint32(head[:], leaves[i].prefix)
		copy(head[4:], leaves[i].hash[:])
		binary.BigEndian.PutUint16(head[packedSize-2:], uint16(len(leaves[i].key)))
		packed.Write(head[:])
		packed.WriteString(leaves[i].key)
	}
	return bucket(packed.String())
}

// unpack appends the bucket's leaves.
func (b bucket) unpack(leaves []Leaf) []Leaf {
	for rest := string(b[min(len(b), quartersSize):]); rest != ""; {
		var head [packedSize]byte
		copy(head[:], rest)
		end := packedSize + int(binary.BigEndian.Uint16(head[packedSize-2:]))
		leaves = append(leaves, Leaf{rest[packedSize:end], Hash(head[4:]), binary.BigEndian.Uint32(head[:])})
		rest = rest[end:]
	}
	return leaves
}
