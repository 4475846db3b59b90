package chain

import (
	"encoding/binary"

	"github.com/arcade/arcade/internal/ondisk"
)

// Key is the key of a row or an index entry, or a prefix of one. Keys sort as
// their parts do.
type Key string

// History starts the keys of an index of rows that never change or go. Nodes keep those
// entries on disk, so a change to them needs a new format of the database.
const History Key = ondisk.History

// InHistory returns the key that an index entry moves to once its row is there for good.
func (k Key) InHistory() Key { return History + k }

// Name adds names, each with a zero byte that sorts before any longer name.
func (k Key) Name(names ...string) Key {
	key := append(make([]byte, 0, 128), k...)
	for _, name := range names {
		key = append(append(key, name...), 0)
	}
	return Key(key)
}

// Number adds eight big-endian bytes.
func (k Key) Number(n uint64) Key {
	var digits [8]byte
	binary.BigEndian.PutUint64(digits[:], n)
	return k + Key(digits[:])
}

// LastNumber returns the number that a key ends with.
func (k Key) LastNumber() uint64 { return binary.BigEndian.Uint64([]byte(k[len(k)-8:])) }

// Falling adds a number so that the highest sorts first.
func (k Key) Falling(n uint64) Key { return k.Number(^n) }

// Flag adds one byte, false first.
func (k Key) Flag(set bool) Key {
	if set {
		return k + "\x01"
	}
	return k + "\x00"
}

// End returns the first key after all that start with k.
func (k Key) End() Key {
	end := []byte(k)
	for end[len(end)-1] == 0xff {
		end = end[:len(end)-1]
	}
	end[len(end)-1]++
	return Key(end)
}

// Range is the keys from From up to, but without, To.
type Range struct {
	From, To Key
	Reverse  bool
}

// Under returns the range of the keys that start with prefix.
func Under(prefix Key) Range { return Range{From: prefix, To: prefix.End()} }

// Newest returns the keys that are prefix and a number, highest first, starting
// under the number before unless that is zero.
func Newest(prefix Key, before uint64) Range {
	r := Range{From: prefix, To: prefix.End(), Reverse: true}
	if before != 0 {
		r.To = prefix.Number(before)
	}
	return r
}
