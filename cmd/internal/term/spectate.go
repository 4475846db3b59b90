package term

import (
	"context"
	"fmt"
	"time"

	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/x/game"
)

// maxLegsBehind is how far a watcher may fall behind before the picture jumps ahead.
const maxLegsBehind = 3

// WatchAttempt shows an attempt until it has ended.
func (s Session) WatchAttempt(ctx context.Context, id uint64) error {
	_, err := s.run(ctx, func(a *app) { a.push(&spectatorScreen{id: id}) })
	return err
}

// spectatorScreen plays each leg of someone's attempt as the chain gets it, and so is a leg behind.
type spectatorScreen struct {
	base
	id uint64

	attempt play.AttemptState
	game    game.Game
	mode    *game.RunMode
	played  *game.Recorder
	view    game.View

	running bool
	pace    pace
	alarm   alarmClock
}

func (w *spectatorScreen) open() {
	node := w.Player.Node
	w.fetch(func() callback {
		tracker, err := play.TrackAttempt(w.ctx, node, w.id)
		if err != nil {
			return func() { w.closeWithError(err) }
		}
		go tracker.Follow(w.ctx, false)
		for {
			state, changed := tracker.State()
			w.post(func() { w.update(state) })
			select {
			case <-changed:
			case <-w.ctx.Done():
				return nil
			}
		}
	})
}

func (w *spectatorScreen) update(state play.AttemptState) {
	if w.attempt = state; w.played == nil {
		var err error
		if w.game, w.mode, w.played, err = state.Record(w.Games, &w.attempt.Chance); err != nil {
			w.closeWithError(err)
			return
		}
	}
	switch behind := state.Ticks - min(w.played.Log().Ticks, state.Ticks); {
	case w.mode.Tick == 0:
		w.playTo(state.Ticks)
	case behind > maxLegsBehind*state.LegTicks:
		w.playTo(state.Ticks - state.LegTicks)
		fallthrough
	case !w.running:
		w.pace = startPace(w.mode.Tick, time.Now())
		w.tick()
	}
}

func (w *spectatorScreen) tick() {
	if w.playTo(w.played.Log().Ticks + uint32(w.pace.due(time.Now()))); w.running {
		w.alarm.ring(&w.base, time.Until(w.pace.next), w.tick)
	}
}

func (w *spectatorScreen) playTo(tick uint32) {
	// An input that the game refuses ends the run, for the chain as it does here.
	refusal := w.played.Follow(game.Log{Ticks: min(tick, w.attempt.Ticks), Inputs: w.attempt.Inputs})
	w.view, w.running = w.played.Run().View(), refusal == nil && !w.played.Over() && w.played.Log().Ticks < w.attempt.Ticks
	if w.finished() && w.alone() {
		w.pop()
	}
}

func (w *spectatorScreen) finished() bool { return w.attempt.Ended() && !w.running }

func (w *spectatorScreen) scene() scene {
	if w.played == nil {
		return scene{title: fmt.Sprintf("Attempt %d", w.id), status: "Asking the node…", busy: true}
	}
	a := w.attempt
	s := scene{title: fmt.Sprintf("%s · %s · tournament %d", w.game.Title, w.mode.Name, a.Tournament), corner: "watching " + a.Player, view: &w.view}
	if board := game.BoardOf(w.played.Run()); board != nil {
		s.players = playersOf(board, a.Player, "computer")
	} else if w.mode.Tick != 0 {
		s.panels = []game.Panel{{Label: "Time", Text: draw.Clock((time.Duration(w.played.Log().Ticks) * w.mode.Tick).Milliseconds())}}
	}
	switch {
	case w.finished():
		s.banner = []string{"Game over", fmt.Sprintf("%s scored %d.", a.Player, a.Score), play.EndingNote(a.Ending, w.mode.Tick == 0)}
	case a.Trouble != nil:
		s.status, s.urgent = sentence(reason(a.Trouble))+" Trying again…", true
	case a.Held:
		s.status = "The chain has stopped."
	default:
		s.status = "Live"
	}
	return s
}
