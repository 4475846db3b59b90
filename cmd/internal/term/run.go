package term

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/x/game"
)

// saveEvery is the most play that a killed program loses.
const saveEvery = 5 * time.Second

// ErrNoTerminal refuses a game in real time where there is no screen for it.
var ErrNoTerminal = errors.New("this game runs in real time and needs a terminal; without one, --bot plays it and \"arcade verify\" checks it")

// runScreen plays one run, from its ticket to its rank.
type runScreen struct {
	solo
	player play.Player

	// trouble is why there is no ticket.
	trouble error
	// otherRun is when another device drew a ticket that a new one would void.
	otherRun time.Time
	run      *play.Run
	savedAt  time.Time

	// The background task that sends the result owns it until sending is cleared.
	result  *play.Result
	sending bool
}

func (a *app) playRun(g game.Game, mode *game.RunMode) {
	a.signIn(func() { a.push(&runScreen{solo: solo{game: g, mode: mode}, player: a.Player}) })
}

func (r *runScreen) open() {
	if r.Lines && r.mode.Tick != 0 {
		r.closeWithError(ErrNoTerminal)
		return
	}
	if r.Lines || r.player.Signer == nil || r.player.Seed != nil {
		r.begin()
		return
	}
	r.trouble = nil
	r.fetch(func() callback {
		if since, inUse := r.player.InUseElsewhere(r.ctx, r.game, r.mode); inUse {
			return func() { r.otherRun = since }
		}
		return r.begin
	})
}

func (r *runScreen) begin() {
	r.trouble, r.otherRun = nil, time.Time{}
	player := r.player
	r.backgroundTask(func(context.Context) callback {
		run, err := player.Begin(r.ctx, r.game, r.mode)
		if err != nil {
			return r.whileOpen(func() {
				if r.trouble = err; player.Signer == nil || r.Lines && r.alone() {
					r.closeWithError(err)
				}
			})
		}
		run.FindRivals(r.ctx)
		abandoned := context.AfterFunc(r.ctx, func() { run.Finish() })
		return r.whileOpen(func() {
			abandoned()
			r.run, r.game, r.mode, r.view, r.phase = run, run.Game, run.Mode, run.Run().View(), ready
			r.played, r.step = run.Recorder, r.play
			if r.mode.Tick == 0 {
				r.phase = playing
			}
		})
	})
}

func (r *runScreen) scene() scene {
	s := scene{title: r.game.Title + " · " + r.mode.Name, corner: r.player.Name()}
	if r.phase == drawing {
		return r.ticketScene(s)
	}
	if !r.run.Ticketed() {
		s.corner = "unranked"
	}
	if rival, found := r.run.ToBeat(); found {
		holder := rival.Player
		if holder == r.player.Name() {
			holder = "your best"
		}
		s.panels = []game.Panel{{Label: "To beat", Text: strconv.FormatUint(rival.Score, 10)}, {Text: holder}}
	} else {
		s.panels = []game.Panel{{Label: "To beat", Text: "nobody"}}
	}
	if r.phase != over && r.run.Log().Ticks > 0 {
		s.leaving = "end the run"
	}
	rankedPause := r.phase == paused && r.run.Ticketed()
	if s = r.show(s, rankedPause); rankedPause {
		s.banner = append(s.banner, "A very long pause makes the run unranked.")
	}
	if r.offersKeys() {
		s.controls = append(s.controls, control{key: "tab", label: "change keys"})
	}
	if r.phase == over {
		return r.overScene(s)
	}
	return s
}

func (r *runScreen) offersKeys() bool { return r.phase == ready || r.phase == paused }

func (r *runScreen) press(key string) bool {
	if key == "tab" && r.offersKeys() {
		r.push(&bindScreen{game: r.game})
		return true
	}
	return r.solo.press(key)
}

func (r *runScreen) ticketScene(s scene) scene {
	unranked := choice{"Play unranked", func() {
		r.player.Signer = nil
		r.begin()
	}}
	switch {
	case r.trouble != nil:
		s.text = []string{"A ranked run needs a ticket, and there is none: " + r.trouble.Error()}
		s.choices = []choice{{"Try again", r.open}, unranked}
	case !r.otherRun.IsZero():
		s.text = []string{"You began a run of this mode elsewhere at " + r.otherRun.Local().Format("15:04") +
			", and it has not been handed in. If you start another, that one cannot be ranked."}
		s.choices = []choice{{"Start a new run here", r.begin}, unranked}
	default:
		s.status, s.busy = "Getting ready…", true
	}
	return s
}

func (r *runScreen) overScene(s scene) scene {
	s.banner = append(r.ending(), fmt.Sprintf("Score %d", r.run.Run().Score()), r.standing())
	s.busy = r.sending
	s.controls = []control{{"r", "again", "play again", func() {
		r.pop()
		r.push(&runScreen{solo: solo{game: r.game, mode: r.mode}, player: r.Player})
	}}}
	if !r.sending && r.result.Unsent != nil {
		s.controls = append(s.controls, control{"s", "send", "send again", r.send})
	}
	if r.Player.Node != nil {
		s.controls = append(s.controls, control{"l", "leaderboard", "leaderboard", func() { r.push(&rankScreen{game: r.game, mode: r.mode.Name}) }})
	}
	if !r.Lines {
		s.controls = append(s.controls, control{"w", "", "watch it", func() { r.replay(r.result.Record) }})
	}
	return s
}

func (r *runScreen) standing() string {
	switch {
	case r.sending:
		return "Sending the run…"
	case r.result.Sent != nil:
		return sentence(r.result.Sent.Verdict()) + "."
	case r.result.Unsaved != nil:
		return "The run could not be saved: " + r.result.Unsaved.Error()
	case r.result.Unsent != nil:
		return reason(r.result.Unsent) + ` The run is saved, and "arcade submit" sends it later.`
	}
	return `Saved. "arcade submit" sends it.`
}

func (r *runScreen) pause() {
	if r.moving() {
		r.halt(paused)
		r.save()
	}
}

func (r *runScreen) play(inputs []game.Input) {
	r.showError(r.run.Step(inputs))
	if r.run.Over() {
		r.finish()
	} else if r.mode.Tick == 0 || time.Since(r.savedAt) >= saveEvery {
		r.save()
	}
}

func (r *runScreen) save() {
	r.savedAt = time.Now()
	save := r.run.Saver()
	r.fetch(func() callback {
		err := save()
		return func() { r.showError(err) }
	})
}

func (r *runScreen) finish() {
	r.halt(over)
	if r.result = r.run.Finish(); r.result == nil {
		return
	}
	r.summary.Runs, r.summary.Last = append(r.summary.Runs, r.result), &r.result.Record
	if r.run.Sends() {
		r.send()
		r.finalTries = append(r.finalTries, func(ctx context.Context) {
			if r.result.Sent == nil {
				r.run.Send(ctx, r.result)
			}
		})
	}
}

func (r *runScreen) send() {
	r.sending = true
	r.backgroundTask(func(ctx context.Context) callback {
		r.run.Send(ctx, r.result)
		return func() { r.sending = false }
	})
}

// back ends a run that has begun. With a menu to return to, the result is shown first.
func (r *runScreen) back() {
	if r.phase == drawing || r.phase == over || r.run.Log().Ticks == 0 || r.alone() {
		r.pop()
		return
	}
	r.finish()
}

func (r *runScreen) close() {
	if r.phase != drawing && r.phase != over {
		r.finish()
	}
}
