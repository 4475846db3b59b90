package application

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/arcade/arcade/x/game"
)

// stuckAfter is ten times what the dearest block of the default budget should take.
const stuckAfter = 5 * time.Second

// rulesWatch knows which rules a block is in. Nothing can interrupt rules that never
// return, and a refusal by the clock would differ between validators. So it only tells.
type rulesWatch struct {
	// call describes the move that is being played, or the run whose replay began last in this transaction.
	call   atomic.Pointer[func() string]
	report atomic.Pointer[string]
	// patience replaces stuckAfter in a test.
	patience time.Duration
}

// watching returns games that behave as the given ones do, and tell the watch when they are called.
func (w *rulesWatch) watching(games game.Set) game.Set {
	games = slices.Clone(games)
	for i, g := range games {
		games[i].Boards, games[i].Runs = slices.Clone(g.Boards), slices.Clone(g.Runs)
		rules := fmt.Sprintf("version %d of the rules of %s", g.Rules, g.Name)
		for j, mode := range g.Boards {
			games[i].Boards[j].Play = func(b *game.Board, move string) (string, error) {
				log := b.Log
				w.call.Store(new(func() string { return fmt.Sprintf("%s, mode %s, on the move %q after %q", rules, mode.Name, move, log) }))
				defer w.call.Store(nil)
				return mode.Play(b, move)
			}
		}
		for j, mode := range g.Runs {
			games[i].Runs[j].Start = func(seed game.Seed) game.Run {
				w.call.Store(new(func() string {
					return fmt.Sprintf("%s, mode %s, replaying a run with the seed %s", rules, mode.Name, seed)
				}))
				return mode.Start(seed)
			}
		}
	}
	return games
}

// block watches the execution of one, until done is called.
func (w *rulesWatch) block(height int64, tell func(report string)) (done func()) {
	w.call.Store(nil)
	timer := time.AfterFunc(cmp.Or(w.patience, stuckAfter), func() {
		if describe := w.call.Load(); describe != nil {
			report := fmt.Sprintf("block %d is stuck in %s. The game has a bug: every validator needs a program "+
				"in which these rules, under the same number, return", height, (*describe)())
			w.report.Store(&report)
			tell(report)
		}
	})
	return func() {
		timer.Stop()
		w.call.Store(nil)
		w.report.Store(nil)
	}
}

// Stuck names the game and the move in which a block has been for seconds, or returns "".
func (a *App) Stuck() string {
	if report := a.rules.report.Load(); report != nil && a.rules.call.Load() != nil {
		return *report
	}
	return ""
}
