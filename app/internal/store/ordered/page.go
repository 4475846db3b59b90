package ordered

import (
	"encoding/binary"
	"unsafe"

	"github.com/arcade/arcade/x/state"
)

// page is a sorted run of entries in one allocation that holds no pointers:
//
//	count (2 bytes) | a slot for each entry | the keys | the values
//
// A slot says where the key starts (2), where the value starts (2), and the kind (1).
// The keys lie together so that a search touches few cache lines.
type page string

const (
	countSize = 2
	slotSize  = 5
	cacheLine = 64
)

func newPage(entries []Entry) page {
	keyAt := countSize + slotSize*len(entries)
	valueAt, size := keyAt, countSize
	for i := range entries {
		valueAt += len(entries[i].Key)
		size += entries[i].size()
	}
	p := make([]byte, size)
	binary.LittleEndian.PutUint16(p, uint16(len(entries)))
	for i := range entries {
		e, slot := &entries[i], p[countSize+slotSize*i:]
		binary.LittleEndian.PutUint16(slot, uint16(keyAt))
		binary.LittleEndian.PutUint16(slot[2:], uint16(valueAt))
		slot[4] = byte(e.Kind)
		keyAt += copy(p[keyAt:], e.Key)
		valueAt += copy(p[valueAt:], e.kept())
	}
	return page(unsafe.String(&p[0], size))
}

func (p page) number(at int) int { return int(p[at]) | int(p[at+1])<<8 }

func (p page) count() int {
	if p == "" {
		return 0
	}
	return p.number(0)
}

func (p page) key(i int) string {
	slot := countSize + slotSize*i
	end := slot + slotSize
	if i+1 == p.number(0) {
		end = countSize + 2 // the last key ends where the first value starts
	}
	return string(p[p.number(slot):p.number(end)])
}

// entry shares the page's memory, which is safe because nobody changes a value.
func (p page) entry(i int) Entry {
	slot, end := countSize+slotSize*i, len(p)
	if i+1 < p.number(0) {
		end = p.number(slot + slotSize + 2)
	}
	value := string(p[p.number(slot+2):end])
	return Entry{p.key(i), unsafe.Slice(unsafe.StringData(value), len(value)), state.Kind(p[slot+4])}
}

// search returns the number of keys below key, and whether the next one is key.
func (p page) search(key string) (int, bool) {
	n := p.count()
	low, high := 0, n
	p.fetchKeys()
	for low < high {
		if middle := (low + high) / 2; p.key(middle) < key {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < n && p.key(low) == key
}

// fetchKeys touches the cache lines where the keys are. These loads overlap, where those of a
// binary search would wait for one another.
//
//go:noinline
func (p page) fetchKeys() (sum byte) {
	const most = 384
	for i := 0; i < min(len(p), most); i += cacheLine {
		sum += p[i]
	}
	return sum
}
