// Package gametest checks that a game keeps the promises that a chain relies on.
// One test is all that a game needs:
//
//	func TestConformance(t *testing.T) { gametest.Run(t, connect4.Game()) }
//
// It plays every mode with its bot and at random, from up to 200 fixed seeds, and checks that:
//
//   - names, modes, keys, tiles and views are well formed;
//   - the same seed and inputs give the same game, again and again, and on a clone too;
//   - no input or move text panics, be it a legal move with one character changed,
//     and one that is refused changes nothing;
//   - every call returns;
//   - a board plays on from its cells, state and log alone, as the chain stores it;
//   - every game ends within its limits, and its log replays;
//   - bots, openings and the list of legal moves are legal;
//   - a run that takes fresh chance shows no change, and keeps none of its old chance;
//   - formats read what they write.
//
// A report names the seed and the moves that lead to the fault. Map order shows only by
// chance, so a pass does not prove that rules are free of it. The package measures no time, so it cannot tell whether a mode's stated work is honest.
package gametest

import (
	"errors"
	"testing"

	"github.com/arcade/arcade/x/game"
)

const (
	// examinedGames is how many games of each mode are looked at closely.
	examinedGames = 6
	// maxSeeds is how many are played in all, for the faults that are rare, if they are cheap enough.
	maxSeeds = 200
	// replays is how often each is played again. A small map comes in another order one time in eight.
	replays = 8
)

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
		if err := watched(func(at *trail) error { return checkBoardMode(at, g, &g.Boards[i]) }); err != nil {
			t.Errorf("%s, two-player mode %s: %v", g.Name, g.Boards[i].Name, err)
		}
	}
	for i := range g.Runs {
		if err := watched(func(at *trail) error { return checkRunMode(at, &g.Runs[i]) }); err != nil {
			t.Errorf("%s, one-player mode %s: %v", g.Name, g.Runs[i].Name, err)
		}
	}
}

func seed(n int) game.Seed { return game.Seed{31: byte(n)} }

var errUnsteady = errors.New("the same seed and inputs gave two results; " +
	"look for a clock, a map's order, a global variable or chance that is not from game.Rand")
