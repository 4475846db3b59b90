package outbox

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/arcade/arcade/x/game"
)

func TestAJournalCountsOnlyWhereItContinuesTheChain(t *testing.T) {
	header := game.Seed{}.String() + "\n"
	committed := game.Log{Ticks: 2, Inputs: []game.TimedInput{{Tick: 1, Input: 3}, {Tick: 1, Input: 0}}}
	for name, c := range map[string]struct {
		file    string
		ticks   uint32
		stopped bool
	}{
		"ahead":              {header + "\n3 0\n\n\n", 4, false},
		"given up":           {header + "\n3 0\n\nstop\n", 3, true},
		"cut short":          {header + "\n3 0\n\n1", 3, false},
		"damaged":            {header + "\n3 0\n\n\x00\x00\n\n", 3, false},
		"behind":             {header + "\n", 2, false},
		"of another device":  {header + "\n3 1\n\n\nstop\n", 2, false},
		"of another attempt": {game.Seed{1}.String() + "\n\n3 0\n\n\n", 2, false},
		"empty":              {"", 2, false},
	} {
		box := Box{Dir: t.TempDir()}
		if err := os.WriteFile(filepath.Join(box.Dir, "attempt-ann-7.txt"), []byte(c.file), 0o600); err != nil {
			t.Fatal(err)
		}
		want := committed
		want.Ticks = c.ticks
		for range 2 {
			journal, err := box.OpenJournal("ann", 7)
			if err != nil {
				t.Fatal(err)
			}
			log, stopped, err := journal.Resume(game.Seed{}, committed)
			if err != nil || stopped != c.stopped || !reflect.DeepEqual(log, want) {
				t.Errorf("%s: got %v, stopped %v, want %v: %v", name, log, stopped, want, err)
			}
			if !stopped && journal.Add([]game.Input{2}) == nil {
				want.Append(game.Log{Ticks: 1, Inputs: []game.TimedInput{{Input: 2}}})
			}
			journal.Close(true)
		}
	}
}
