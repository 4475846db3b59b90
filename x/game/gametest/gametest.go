// Package gametest checks that a game keeps the promises that a chain relies on.
// One test is all that a game needs:
//
//	func TestConformance(t *testing.T) { gametest.Run(t, connect4.Game()) }
//
// It plays every mode with its bot and at random, from fixed seeds, and checks that:
//
//   - names, modes, keys, tiles and views are well formed;
//   - the same seed and inputs give the same game, on a clone too;
//   - no input or move text panics, and one that is refused changes nothing;
//   - a board plays on from its cells and log alone, as the chain stores it;
//   - every game ends within its limits, and its log replays;
//   - bots, openings and the list of legal moves are legal;
//   - a run that takes fresh chance shows no change, and keeps none of its old chance;
//   - formats read what they write.
//
// It measures no time, so it cannot tell whether a mode's stated work is honest.
package gametest

import (
	"errors"
	"fmt"
	"runtime/debug"
	"testing"

	"github.com/arcade/arcade/x/game"
)

// randomGames is how many games are played at random in each mode.
const randomGames = 6

// Run reports to t the first fault in each mode of the game.
func Run(t testing.TB, g game.Game) {
	t.Helper()
	if err := (game.Set{g}).Validate(); err != nil {
		t.Errorf("%v", err)
		return
	}
	if g.Title == "" || g.Help == "" {
		t.Errorf("%s: set Title and Help, which menus show", g.Name)
	}
	for i := range g.Boards {
		if err := guarded(func() error { return checkBoardMode(g, &g.Boards[i]) }); err != nil {
			t.Errorf("%s, two-player mode %s: %v", g.Name, g.Boards[i].Name, err)
		}
	}
	for i := range g.Runs {
		if err := guarded(func() error { return checkRunMode(&g.Runs[i]) }); err != nil {
			t.Errorf("%s, one-player mode %s: %v", g.Name, g.Runs[i].Name, err)
		}
	}
}

func guarded(check func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("panic: %v\n%s", fault, debug.Stack())
		}
	}()
	return check()
}

func seed(n int) game.Seed { return game.Seed{31: byte(n)} }

var errUnsteady = errors.New("the same seed and inputs gave two results; " +
	"look for a clock, a map's order, a global variable or chance that is not from game.Rand")
