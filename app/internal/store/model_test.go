package store

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/arcade/arcade/x/state"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(childVariable); dir != "" {
		commitUntilKilled(dir)
	}
	// The command line is parsed later, and may ask for more.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "10", "rapid.steps": "60", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

const modelKeys = 3000

func modelKey(n int) string { return fmt.Sprint(string(rune('g'+n%2*3)), n/2) }

func (m model) checkRange(t *rapid.T, r state.Reader) {
	bound := rapid.OneOf(rapid.Map(rapid.IntRange(0, modelKeys), modelKey), rapid.SampledFrom([]string{"", "i", "i/j", "\xff"}))
	from, to := bound.Draw(t, "from"), bound.Draw(t, "to")
	all := slices.Sorted(maps.Keys(m))
	first, _ := slices.BinarySearch(all, from)
	end, _ := slices.BinarySearch(all, to)
	want := slices.Clone(all[first:max(first, end)])
	if got := r.Count(from, to); got != len(want) {
		t.Fatalf("Count is %d, want %d", got, len(want))
	}
	n := rapid.IntRange(-1, len(all)).Draw(t, "n")
	if got, ok := r.Nth(from, n); ok != (n >= 0 && first+n < len(all)) || ok && got != all[first+n] {
		t.Fatalf("Nth is %q, %v", got, ok)
	}
	reverse, limit := rapid.Bool().Draw(t, "reverse"), rapid.IntRange(1, modelKeys).Draw(t, "limit")
	if reverse {
		slices.Reverse(want)
	}
	if got := scan(r, from, to, reverse, limit); !slices.Equal(got, want[:min(limit, len(want))]) {
		t.Fatalf("Scan gives %q, want %d of %q", got, limit, want)
	}
	if got, err := r.Get(from); err != nil || string(got) != m[from] || (got == nil) != (m[from] == "") {
		t.Fatalf("Get gives %q, %v; want %q", got, err, m[from])
	}
}

func TestAgainstModel(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		s := open(outer, outer.TempDir())
		defer func() { must(t, s.Close()) }()
		var (
			height             int64
			block              = s.Begin(0)
			current, committed = model{}, model{}
			history            = map[int64]model{}
		)
		begin := func() { block, current = s.Begin(height), maps.Clone(committed) }
		write := func(t *rapid.T) {
			first, step := rapid.IntRange(0, modelKeys).Draw(t, "first"), rapid.IntRange(1, 7).Draw(t, "step")
			kind := rapid.SampledFrom([]string{"L", "A", "I", ""}).Draw(t, "kind")
			value := strings.Repeat(kind, rapid.SampledFrom([]int{1, 30, 300, 2000}).Draw(t, "size"))
			for i := range rapid.SampledFrom([]int{1, 2, 9, 100, modelKeys / 2}).Draw(t, "count") {
				current.put(block, modelKey((first+i*step)%modelKeys), value)
			}
		}
		commit := func(t *rapid.T) {
			must(t, block.Commit())
			committed, history[height] = current, current
			committed.check(t, s.Latest())
			height += rapid.Int64Range(1, 3).Draw(t, "gap")
			begin()
		}
		t.Repeat(map[string]func(*rapid.T){
			"write":            write,
			"write and commit": func(t *rapid.T) { write(t); commit(t) },
			"write and read":   func(t *rapid.T) { write(t); current.checkRange(t, block) },
			"commit":           commit,
			"abandon":          func(*rapid.T) { begin() },
			"hash": func(t *rapid.T) {
				if !bytes.Equal(block.Hash(), current.root()) {
					t.Fatalf("the block's hash is wrong")
				}
			},
			"read a version": func(t *rapid.T) {
				heights := slices.Sorted(maps.Keys(history))
				if len(heights) == 0 {
					t.Skip()
				}
				age := rapid.IntRange(0, len(heights)-1).Draw(t, "age")
				h := heights[len(heights)-1-age]
				v, err := s.At(h)
				if age >= KeptVersions && errors.Is(err, ErrNoVersion) {
					return
				}
				must(t, err)
				history[h].checkRange(t, v)
				for n := rapid.IntRange(0, 50).Draw(t, "first"); n < modelKeys; n += 51 {
					history[h].checkProof(t, v, modelKey(n))
				}
			},
			"crash": func(t *rapid.T) {
				s.Interrupt(rapid.IntRange(0, 3).Draw(t, "writes"), rapid.IntRange(1, 200).Draw(t, "keys"))
				if err := block.Commit(); !errors.Is(err, ErrInterrupted) {
					must(t, err)
				}
				s = reopen(outer, s)
				clear(history)
				if v := s.Latest(); v != nil {
					if v.Height() == height {
						committed = current
						height++
					}
					committed.check(t, v)
					history[v.Height()] = committed
				}
				begin()
			},
		})
	})
}
