package store

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/arcade/arcade/app/internal/store/ordered"
	"github.com/arcade/arcade/internal/ondisk"
	"github.com/arcade/arcade/x/state"
)

// tryScan is scan with the fault as an error.
func tryScan(r state.Reader, from, to string, reverse bool, limit int) (keys []string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = cause.(ondisk.Fault).Err
		}
	}()
	return scan(r, from, to, reverse, limit), nil
}

func (m model) checkScans(t *testing.T, v *Version, chance *rand.Rand) {
	t.Helper()
	all := slices.Sorted(maps.Keys(m))
	bound := func() string {
		key := all[chance.IntN(len(all))]
		return []string{key, key + "\x00", key[:len(key)-1], "", ondisk.History, "\xff"}[chance.IntN(6)]
	}
	for range 40 {
		from, to, reverse, limit := bound(), bound(), chance.IntN(2) == 0, 1+chance.IntN(3*spanSize)
		want := slices.DeleteFunc(slices.Clone(all), func(key string) bool { return key < from || key >= to })
		if reverse {
			slices.Reverse(want)
		}
		if got := scan(v, from, to, reverse, limit); !slices.Equal(got, want[:min(limit, len(want))]) {
			t.Fatalf("from %q to %q (reverse: %v) gives %d keys, which are not %d of the model's %d", from, to, reverse, len(got), limit, len(want))
		}
		if got, err := v.Get(from); err != nil || string(got) != m[from] {
			t.Fatalf("%q is %q, %v; want %q", from, got, err, m[from])
		}
	}
}

func TestEachVersionHasItsOwnHistory(t *testing.T) {
	s, m, chance := open(t, t.TempDir()), model{}, rand.New(rand.NewPCG(1, 2))
	var before model
	for height, n := range []int{1, 0, 254, 1, 1, 2000, 3, 700, 60, 60, 60, 1500} {
		previous := s.Latest()
		must(t, m.record(m.fill(s, int64(height), 3), n).Commit())
		if previous != nil {
			before.check(t, previous)
			before.checkScans(t, previous, chance)
		}
		if height%3 == 0 {
			s = reopen(t, s)
		}
		m.checkScans(t, s.Latest(), chance)
		before = maps.Clone(m)
	}
	m.check(t, s.Latest())
	if held := s.Latest().entries.Count(ondisk.History, afterAllKeys); held != 0 {
		t.Errorf("%d entries of the history are in memory", held)
	}
	s.Latest().history.spans.All(func(e ordered.Entry) bool {
		if count := decodeTally(e.Value).count; count < spanSize/2 || count >= 2*spanSize {
			t.Errorf("the span from %q has %d keys", e.Key, count)
		}
		return true
	})
}

func TestABlockCutsOnlyItsShareOfSpans(t *testing.T) {
	const spans = 5
	s := open(t, t.TempDir())
	grow := func(height int64, each int) int {
		b := s.Begin(height)
		for i := range spans * each {
			b.Set(fmt.Sprintf("%s%d %d %03d", ondisk.History, i%spans, height, i/spans), []byte("row"), state.Derived)
		}
		must(t, b.Commit())
		return s.Latest().history.spans.Count("", afterAllKeys)
	}
	got := []int{grow(0, spanSize), grow(1, spanSize-1), grow(2, 1), grow(3, 1)}
	if want := []int{spans, spans, spans + 1, spans + 2}; !slices.Equal(got, want) {
		t.Fatalf("there are %v spans, want %v", got, want)
	}
}

func TestHistoryIsTakenBackOnlyByItsOwnBlock(t *testing.T) {
	s, m := open(t, t.TempDir()), model{}
	b := s.Begin(0)
	m.put(b, "kept", "Hkept")
	b.Set(ondisk.History+"undone", []byte("row"), state.Derived)
	b.Set(ondisk.History+"undone", nil, state.Derived)
	for _, key := range []string{ondisk.History + "kept", ondisk.History + "undone"} {
		if got, err := b.Get(key); err != nil || string(got) != m[key] {
			t.Errorf("in the block, %q is %q, %v", key, got, err)
		}
	}
	if _, err := tryScan(b, ondisk.History, "\xff", false, 1); err == nil {
		t.Error("a block scanned the history, which it cannot see")
	}
	must(t, b.Commit())
	deletion, row := s.Begin(1), s.Begin(1)
	deletion.Set(ondisk.History+"kept", nil, state.Derived)
	row.Set(ondisk.History+"row", []byte("L"), state.Live)
	if deletion.Commit() == nil || row.Commit() == nil {
		t.Error("a block changed the history, or put a row in it")
	}
	m.check(t, s.Latest())
}

func TestHistoryOfAForgottenVersionIsNotDamage(t *testing.T) {
	s, m := open(t, t.TempDir()), model{}
	must(t, m.record(s.Begin(0), 5).Commit())
	old := s.Latest()
	for height := range int64(KeptVersions) {
		must(t, s.Begin(1+height).Commit())
	}
	if _, err := tryScan(old, ondisk.History, "\xff", false, 1); !errors.Is(err, ErrNoVersion) || s.Damage() != nil {
		t.Fatalf("got %v, and the damage is %v", err, s.Damage())
	}
}

func TestAStartDecodesOnlyRowsThatPutSomethingInMemory(t *testing.T) {
	grown, m := open(t, t.TempDir()), model{}
	// The second block is large enough to go through Badger's loader.
	must(t, m.record(m.fill(grown, 0, 3), 10).Commit())
	must(t, m.record(grown.Begin(1), minSortedKeys).Commit())
	restored := open(t, t.TempDir())
	must(t, restored.Restore(1, m.root(), strings.NewReader(export(t, grown.Latest()))))
	for name, s := range map[string]*Store{"grown": grown, "restored": restored, "upgraded": open(t, m.inFormat1(t))} {
		must(t, s.Close())
		var needless atomic.Int64
		s, err := Open(s.disk.db.Opts().Dir, func(key string, value []byte, set func(string, []byte, state.Kind)) error {
			if value[0] == 'H' || value[0] == 'A' {
				needless.Add(1)
			}
			return testLoader(key, value, set)
		}, Options{})
		must(t, err)
		m.check(t, s.Latest())
		if must(t, s.Close()); needless.Load() != 0 {
			t.Errorf("%s: %d dormant rows were decoded", name, needless.Load())
		}
	}
}

func TestDamagedHistoryIsNeverAShortList(t *testing.T) {
	for name, damage := range map[string]func(*testing.T, *Store, string){
		"flipped bit": func(t *testing.T, s *Store, _ string) {
			tables, err := filepath.Glob(filepath.Join(s.disk.db.Opts().Dir, "*.sst"))
			must(t, err)
			flipBit(t, tables[0], middle)
		},
		// This is what is left once Badger has rewritten a damaged table.
		"lost entry": func(t *testing.T, s *Store, key string) {
			batch := s.disk.newBatch(s.Latest().stamp, nil)
			batch.put(historyPrefix, key, nil, 0)
			batch.flush()
			must(t, batch.err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, t.TempDir())
			b, keys := s.Begin(0), make([]string, 3000)
			for i := range keys {
				keys[i] = fmt.Sprintf("%s%04d", ondisk.History, i)
				b.Set(keys[i], []byte("row"), state.Derived)
			}
			must(t, b.Commit())
			s = reopen(t, s)
			damage(t, s, keys[1500])
			for _, reverse := range []bool{false, true} {
				if got, err := tryScan(s.Latest(), ondisk.History, "\xff", reverse, len(keys)); !errors.Is(err, ErrDamaged) || s.Damage() == nil {
					t.Fatalf("a scan gives %d keys, %v", len(got), err)
				}
			}
			if err := s.Scrub(func() bool { return true }); !errors.Is(err, ErrDamaged) {
				t.Fatalf("a scrub gives %v", err)
			}
			b = s.Begin(1)
			for _, key := range keys {
				if got, err := s.Latest().Get(key); string(got) != "row" && !errors.Is(err, ErrDamaged) {
					t.Fatalf("%q is %q, %v", key, got, err)
				}
				b.Set(key+"+", []byte("row"), state.Derived)
			}
			if err := b.Commit(); !errors.Is(err, ErrDamaged) {
				t.Fatalf("cutting the damaged span gives %v", err)
			}
		})
	}
}
