package store

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	ics23 "github.com/cosmos/ics23/go"

	"github.com/arcade/arcade/internal/ondisk"
	"github.com/arcade/arcade/x/state"
)

// tb is what testing.T and rapid.T have in common.
type tb interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t tb, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// In these tests a row is Archived if its value starts with 'A', and has an index entry
// if its value starts with 'I'. With 'H' it is Archived and the rest of its value is a key
// in the history. 'B' is both 'H' and 'I'.
func testLoader(key string, value []byte, set func(string, []byte, state.Kind)) error {
	kind := state.Live
	switch value[0] {
	case 'A':
		kind = state.Archived
	case 'I':
		set(indexPrefix+key, value[:1], state.Derived)
	case 'B':
		set(indexPrefix+key, value[:1], state.Derived)
		fallthrough
	case 'H':
		kind = state.Archived
		set(ondisk.History+string(value[1:]), []byte(key), state.Derived)
	}
	set(key, value, kind)
	return nil
}

const indexPrefix = "i/"

// model is the entries that a reader should hold.
type model map[string]string

// put writes a row and its index entry to a block and the model. "" deletes them.
func (m model) put(b *Block, key, value string) {
	for _, k := range []string{key, indexPrefix + key} {
		b.Set(k, nil, state.Live)
		delete(m, k)
	}
	if value != "" {
		_ = testLoader(key, []byte(value), func(k string, v []byte, kind state.Kind) {
			b.Set(k, v, kind)
			m[k] = string(v)
		})
	}
}

// root follows the definition of the hash, with nothing kept or shared.
func (m model) root() []byte {
	type row struct{ path, value [32]byte }
	var hash func(depth int, rows []row) [32]byte
	hash = func(depth int, rows []row) [32]byte {
		switch len(rows) {
		case 0:
			return [32]byte{}
		case 1:
			return sha256.Sum256(slices.Concat([]byte{0}, rows[0].path[:], rows[0].value[:]))
		}
		var sides [2][]row
		for _, r := range rows {
			bit := r.path[depth/8] >> (7 - depth%8) & 1
			sides[bit] = append(sides[bit], r)
		}
		left, right := hash(depth+1, sides[0]), hash(depth+1, sides[1])
		return sha256.Sum256(slices.Concat([]byte{1}, left[:], right[:]))
	}
	var rows []row
	for key, value := range m {
		if !strings.HasPrefix(key, indexPrefix) && !inHistory(key) {
			rows = append(rows, row{sha256.Sum256([]byte(key)), sha256.Sum256([]byte(value))})
		}
	}
	root := hash(0, rows)
	return root[:]
}

func scan(r state.Reader, from, to string, reverse bool, limit int) (keys []string) {
	r.Scan(from, to, reverse, func(key string) bool {
		keys = append(keys, key)
		return len(keys) < limit
	})
	return keys
}

// check compares all of a version with the model.
func (m model) check(t tb, v *Version) {
	t.Helper()
	if v == nil {
		t.Fatalf("the store is empty")
	}
	if !bytes.Equal(v.Hash(), m.root()) {
		t.Fatalf("height %d has hash %x, want %x", v.Height(), v.Hash(), m.root())
	}
	if got := scan(v, "", "\xff", false, len(m)+1); !slices.Equal(got, slices.Sorted(maps.Keys(m))) {
		t.Fatalf("height %d has %d keys, which are not the model's %d", v.Height(), len(got), len(m))
	}
	for key, want := range m {
		if got, err := v.Get(key); err != nil || string(got) != want {
			t.Fatalf("%q at height %d is %.20q, %v; want %.20q", key, v.Height(), got, err, want)
		}
	}
}

func (m model) checkProof(t tb, v *Version, key string) {
	t.Helper()
	value, proof, err := v.Prove(key)
	if len(m) == 0 {
		if err == nil {
			t.Fatalf("an empty state gave a proof")
		}
		return
	}
	must(t, err)
	want, present := m[key]
	if string(value) != want ||
		ics23.VerifyMembership(ics23.SmtSpec, v.Hash(), proof, []byte(key), value) != present ||
		ics23.VerifyNonMembership(ics23.SmtSpec, v.Hash(), proof, []byte(key)) == present {
		t.Fatalf("the proof of %q (present: %v) is wrong", key, present)
	}
}

func open(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir, testLoader, Options{})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func reopen(t testing.TB, s *Store) *Store {
	t.Helper()
	must(t, s.Close())
	return open(t, s.disk.db.Opts().Dir)
}

// fill begins a block that writes n rows of every kind, with values that name the height.
func (m model) fill(s *Store, height int64, n int) *Block {
	b := s.Begin(height)
	for i := range n {
		m.put(b, fmt.Sprintf("row%06d", i), fmt.Sprintf("%c%d at %d", "LAI"[i%3], i, height))
	}
	return b
}

// record adds n rows that stay. Their keys in the history are scattered, or all at its end.
func (m model) record(b *Block, n int) *Block {
	for i := range n {
		key := fmt.Sprintf("record%04d.%06d", b.height, i)
		place := fmt.Sprintf("%.8x", sha256.Sum256([]byte(key)))
		if i%4 == 0 {
			place = key
		}
		m.put(b, key, string("HHHHB"[i%5])+place)
	}
	return b
}

func txHash(n int64) [32]byte { return sha256.Sum256(fmt.Append(nil, n)) }
