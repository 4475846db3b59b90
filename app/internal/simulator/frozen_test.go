package simulator

import (
	"bytes"
	"flag"
	"path/filepath"
	"testing"

	"github.com/arcade/arcade/app/internal/frozen"
	"github.com/arcade/arcade/x/game"
)

const frozenDir = "../frozen/testdata"

var frozenGames = append(game.Set{frozen.Heaps()}, realGames...)

var freeze = flag.String("freeze", "", "write a new frozen history of this name")

func TestTheApplicationReplaysFrozenHistories(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(frozenDir, "*.json.gz"))
	if len(paths) == 0 {
		t.Fatal("there is no history")
	}
	for _, path := range paths {
		w := &world{T: t, games: frozenGames, history: *must(frozen.Read(path))}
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

// TestFreeze writes the tour, and random traffic after it, as a history. One that has
// been released is never made again: give a new one a new name, and a tour of what its
// protocol adds. The test of package frozen says whether anything is still missing.
//
//	go test ./app/internal/simulator -run 'Freeze$' -freeze protocol-2 -blocks 40
func TestFreeze(t *testing.T) {
	if *freeze == "" {
		t.Skip("it writes a file, and runs only with -freeze")
	}
	const crossesTheVote = 1
	w := newWorld(t, crossesTheVote, frozenGames, new(frozen.Coverage))
	w.tour()
	w.run(w.height + *blocks)
	w.check(w.history.Write(filepath.Join(frozenDir, *freeze+".json.gz")))
}
