package simulator

import (
	"bytes"
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/arcade/arcade/app/internal/frozen"
	"github.com/arcade/arcade/x/machine"
)

const frozenDir = "../frozen/testdata"

var freeze = flag.String("freeze", "", "write a new frozen history of this name")

func TestTheApplicationReplaysFrozenHistories(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(frozenDir, "*.json.gz"))
	if len(paths) == 0 {
		t.Fatal("there is no history")
	}
	for _, path := range paths {
		w := &world{T: t, games: realGames, history: *must(frozen.Read(path))}
		r := &replica{habit: steady, world: w, dir: t.TempDir()}
		w.check(r.open())
		t.Cleanup(func() { _ = r.app.Close() })
		if !bytes.Equal(must(r.begin()).AppHash, w.history.GenesisHash) {
			t.Fatalf("%s: the genesis has another hash", path)
		}
		if err := r.replay(w.history.Blocks); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
	}
}

// TestFreeze keeps the first simulated chain on which everything happens. A history
// that has been released is never made again: give a new one a new name.
//
//	go test ./app/internal/simulator -run 'Freeze$' -freeze protocol-2
func TestFreeze(t *testing.T) {
	if *freeze == "" {
		t.Skip("it writes a file, and runs only with -freeze")
	}
	path := filepath.Join(frozenDir, *freeze+".json.gz")
	if _, err := frozen.Read(path); err == nil {
		t.Fatalf("%s exists, and is never replaced", path)
	}
	const tries = 20
	for seed := uint64(4); seed <= 6*tries; seed += 6 { // Those that begin with a flood, and cross the vote.
		var seen frozen.Coverage
		var history frozen.History
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := newWorld(t, seed, realGames, &seen)
			w.run(*blocks)
			history = w.history
		}) {
			return
		}
		missing := seen.Missing(realGames, machine.Protocol)
		if len(missing) == 0 {
			if err := history.Write(path); err != nil {
				t.Fatal(err)
			}
			return
		}
		t.Logf("seed %d lacks %q", seed, missing)
	}
	t.Fatal("no seed came to everything: ask for more -blocks")
}
