package merkle

import (
	"bytes"
	"errors"
	"slices"

	ics23 "github.com/cosmos/ics23/go"
)

// ErrEmpty is the answer of an empty tree, about which ICS-23 can prove nothing.
var ErrEmpty = errors.New("nothing can be proved about a state without rows")

// Prove shows that key is present or absent. get returns the value of a row.
func (t *Tree) Prove(key string, get func(key string) ([]byte, error)) (*ics23.CommitmentProof, error) {
	if t.size == 0 {
		return nil, ErrEmpty
	}
	neighbours, found := t.neighbours(key)
	if found {
		proof, err := t.existence(key, get)
		if err != nil {
			return nil, err
		}
		return &ics23.CommitmentProof{Proof: &ics23.CommitmentProof_Exist{Exist: proof}}, nil
	}
	var proofs [2]*ics23.ExistenceProof
	for side, neighbour := range neighbours {
		if neighbour.size == 0 {
			continue
		}
		var err error
		if proofs[side], err = t.existence(neighbour.outermost(1-side), get); err != nil {
			return nil, err
		}
	}
	absence := &ics23.NonExistenceProof{Key: []byte(key), Left: proofs[0], Right: proofs[1]}
	return &ics23.CommitmentProof{Proof: &ics23.CommitmentProof_Nonexist{Nonexist: absence}}, nil
}

// cursor is a subtree that knows its depth.
type cursor struct {
	Tree
	depth int
}

func (c cursor) step(side int) (taken, other cursor) {
	halves := c.split(c.depth)
	return cursor{halves[side], c.depth + 1}, cursor{halves[1-side], c.depth + 1}
}

// outermost returns the key that lies furthest to one side.
func (c cursor) outermost(side int) string {
	for c.size > 1 {
		taken, other := c.step(side)
		if c = taken; c.size == 0 {
			c = other
		}
	}
	return c.bucket.unpack(nil)[0].key
}

// neighbours returns the nearest subtrees with rows on each side of an absent key.
func (t *Tree) neighbours(key string) (nearest [2]cursor, found bool) {
	target, at := NewLeaf(key, nil), cursor{Tree: *t}
	for at.size > 1 {
		side := target.side(at.depth)
		var other cursor
		if at, other = at.step(side); other.size > 0 {
			nearest[1-side] = other
		}
	}
	if at.size == 0 {
		return nearest, false
	}
	held, wanted := pathOf(at.outermost(0)), pathOf(key)
	order := bytes.Compare(held[:], wanted[:])
	nearest[max(order, 0)] = at
	return nearest, order == 0
}

func (t *Tree) existence(key string, get func(key string) ([]byte, error)) (*ics23.ExistenceProof, error) {
	value, err := get(key)
	if err != nil {
		return nil, err
	}
	proof := &ics23.ExistenceProof{Key: []byte(key), Value: value, Leaf: new(*ics23.SmtSpec.LeafSpec)}
	target := NewLeaf(key, nil)
	for at := (cursor{Tree: *t}); at.size > 1; {
		side := target.side(at.depth)
		var other cursor
		at, other = at.step(side)
		op := &ics23.InnerOp{Hash: ics23.HashOp_SHA256, Prefix: []byte{innerTag}}
		if side == 0 {
			op.Suffix = other.hash[:]
		} else {
			op.Prefix = append(op.Prefix, other.hash[:]...)
		}
		proof.Path = append(proof.Path, op)
	}
	slices.Reverse(proof.Path)
	return proof, nil
}
