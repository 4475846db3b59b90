package simulator

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/arcade/arcade/app/internal/frozen"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/machine"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

var (
	oneSeed  = flag.Uint64("seed", 0, "simulate this seed alone")
	duration = flag.Duration("for", 0, "simulate new seeds for this long")
	blocks   = flag.Int64("blocks", 110, "the length of each simulated chain")
)

var realGames = game.Set{tictactoe.Game(), gomoku.Game(), gomoku.Swap2(), snake.Game(), tetromino.Game()}

// withNewRules adds versions for the council to enable while old ones are in play.
func withNewRules() game.Set {
	small, fast := tictactoe.Game(), snake.Game()
	small.Rules, fast.Rules = small.Rules+1, fast.Rules+1
	fast.Runs, small.Boards[0].Work = fast.Runs[1:], 50_000
	return append(game.Set{small, fast}, realGames...)
}

func TestSeeds(t *testing.T) {
	var seen frozen.Coverage
	// Seeds run side by side, so that they wait for the disk together.
	simulate := func(seeds ...uint64) bool {
		return t.Run("seed", func(t *testing.T) {
			for _, seed := range seeds {
				t.Run(fmt.Sprint(seed), func(t *testing.T) {
					t.Parallel()
					defer func() {
						if t.Failed() {
							t.Logf("to see it again: go test ./app/internal/simulator -run Seeds -seed %d -blocks %d", seed, *blocks)
						}
					}()
					newWorld(t, seed, withNewRules(), &seen).run(*blocks)
				})
			}
		})
	}
	switch {
	case *oneSeed != 0:
		simulate(*oneSeed)
		return
	case *duration != 0:
		for end := time.Now().Add(*duration); time.Now().Before(end); {
			if seed := 1 + rand.Uint64N(1e9); !simulate(seed, seed+1, seed+2) {
				return
			}
		}
	default:
		// Some things are rare, and any change to the traffic moves them to other seeds.
		for seed := uint64(1); seed == 1 || seed < 12 && len(seen.Missing(realGames, machine.Protocol)) > 0; seed += 3 {
			if !simulate(seed, seed+1, seed+2) {
				return
			}
		}
	}
	// A simulation that drifts into refusing everything would pass every other check.
	if missing := seen.Missing(realGames, machine.Protocol); len(missing) > 0 {
		t.Errorf("no seed came to: %q", missing)
	}
}
