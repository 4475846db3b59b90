package term

import (
	"context"
	"fmt"
	"time"

	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/x/game"
)

const (
	// briefStall is the longest wait for the chain that passes without a word or a countdown.
	briefStall = 500 * time.Millisecond
	// clockRefresh is how often a time that runs down is drawn again.
	clockRefresh = 100 * time.Millisecond
)

// attemptScreen plays one attempt in a contest.
type attemptScreen struct {
	solo
	contest uint64
	// running is the ID of the attempt to go on with, or 0 to begin one.
	running uint64
	attempt *play.Attempt
	// closed is closed with the screen, after which the attempt is the background task's alone.
	closed chan struct{}

	stalledAt time.Time
	refresh   alarmClock
	result    *play.AttemptResult
	// unscored is why there will be no result.
	unscored error
}

func (a *attemptScreen) open() {
	player := a.Player
	a.closed = make(chan struct{})
	a.backgroundTask(func(ctx context.Context) callback {
		attempt, err := player.Attempt(ctx, a.contest, a.running, false)
		if err != nil {
			return a.whileOpen(func() { a.closeWithError(err) })
		}
		a.post(func() { a.begin(attempt) })
		defer attempt.Close()
		if !a.accompany(attempt) {
			a.note(fmt.Sprintf("Attempt %d is not over, and its time runs: %q goes on with it.", attempt.State.ID, draw.PlayCommand(attempt.Game.Name, a.contest)))
			return nil
		}
		result, err := attempt.Result(ctx)
		if err != nil {
			a.note(sentence(reason(err)))
		} else {
			a.noteAttempt(result)
		}
		return func() { a.result, a.unscored = result, err }
	})
}

// accompany tells the screen of each change. It reports false if the screen closes on an attempt that goes on.
func (a *attemptScreen) accompany(attempt *play.Attempt) bool {
	for {
		state, changed := attempt.Tracker.State()
		if a.post(a.update); state.Ending != "" || state.Failure != nil {
			return true
		}
		select {
		case <-changed:
		case <-a.closed:
			return attempt.Stopped
		}
	}
}

func (a *app) noteAttempt(result *play.AttemptResult) {
	a.summaryMutex.Lock()
	defer a.summaryMutex.Unlock()
	a.summary.Attempts = append(a.summary.Attempts, result)
}

func (a *attemptScreen) begin(attempt *play.Attempt) {
	a.attempt, a.game, a.mode, a.played, a.step = attempt, attempt.Game, attempt.Mode, attempt.Played, a.play
	a.halt(paused)
	switch wait := attempt.Due(); {
	case a.mode.Tick == 0:
		a.phase = playing
	case a.played.Log().Ticks == 0 && wait > 0:
		seconds := (wait + time.Second - 1) / time.Second
		a.count(int(seconds), wait/seconds)
	case attempt.PauseLeft(true) == 0:
		a.count(countdownFrom, countdownStep)
	}
	a.keepClock()
}

func (a *attemptScreen) keepClock() {
	if a.phase != over && !a.Lines {
		a.refresh.ring(&a.base, clockRefresh, a.keepClock)
	}
}

func (a *attemptScreen) play(inputs []game.Input) {
	if a.attempt.Ready() {
		a.showError(a.attempt.Step(inputs))
	}
	a.update()
}

// update stops or resumes play, as the attempt now allows.
func (a *attemptScreen) update() {
	a.attempt.Update()
	switch ready := a.attempt.Ready(); {
	case a.attempt.Stopped:
		a.question = ""
		a.halt(over)
	case a.phase == playing && !ready:
		a.stalledAt = time.Now()
		a.halt(stalled)
	case a.phase != stalled || !ready:
	case a.mode.Tick == 0:
		a.halt(playing)
		a.goOn()
	case time.Since(a.stalledAt) <= briefStall:
		a.resume()
	default:
		a.inputs = nil
		a.count(countdownFrom, countdownStep)
	}
}

func (a *attemptScreen) pause() {
	switch {
	case a.phase == drawing || a.mode.Tick == 0 || !a.moving() && a.phase != stalled:
	case a.attempt.PauseLeft(true) == 0:
		a.notice = "No pause is left."
	default:
		a.halt(paused)
	}
}

func (a *attemptScreen) back() {
	switch a.phase {
	case drawing:
		// It may have begun, and its time would run unseen.
	case over:
		a.pop()
	default:
		if a.moving() || a.phase == stalled && a.mode.Tick != 0 {
			a.halt(paused)
		}
		a.confirm("End the attempt here? It counts with the score that it has.", func() {
			a.attempt.Stop()
			a.update()
		})
	}
}

func (a *attemptScreen) close() { close(a.closed) }

func (a *attemptScreen) scene() scene {
	if a.phase == drawing {
		return scene{title: fmt.Sprintf("Tournament %d", a.contest), corner: a.Player.Name(), status: "Getting ready…", busy: true}
	}
	s := scene{title: fmt.Sprintf("%s · %s · tournament %d", a.attempt.Game.Title, a.mode.Name, a.contest), corner: a.Player.Name()}
	if a.phase == over {
		return a.overScene(a.show(s, false))
	}
	s.panels, s.leaving = a.clocks(), "end the attempt"
	waits := a.phase == stalled && time.Since(a.stalledAt) > briefStall
	s = a.show(s, a.mode.Tick != 0 && (waits || a.phase == paused))
	switch {
	case a.phase == paused:
		s.banner = append(s.banner, "The run ends when no pause is left.")
	case waits && a.mode.Tick != 0:
		s.banner = []string{"Waiting for the chain", a.whyStalled(), "Play goes on by itself."}
	case waits:
		s.status = "Waiting for the chain. " + a.whyStalled()
	case a.phase == stalled && a.mode.Tick == 0:
		s.status = "Committing the move…"
	}
	s.busy = a.phase == stalled
	return s
}

func (a *attemptScreen) clocks() []game.Panel {
	if a.mode.Tick == 0 {
		return []game.Panel{{Label: "Time", Text: draw.Clock(max(a.attempt.Due(), 0).Milliseconds()) + " left"}}
	}
	rest := time.Duration(a.mode.MaxTicks-a.played.Log().Ticks) * a.mode.Tick
	return []game.Panel{
		{Label: "Time", Text: draw.Clock(rest.Round(time.Second).Milliseconds())},
		{Label: "Pause", Text: draw.Clock(a.attempt.PauseLeft(a.phase == paused).Milliseconds())},
	}
}

func (a *attemptScreen) whyStalled() string {
	switch state := a.attempt.State; {
	case state.Trouble != nil:
		return sentence(reason(state.Trouble)) + " If the chain has stopped, that time is not charged."
	case state.Held:
		return "It has stopped, and that time is not charged."
	}
	return "The chance for what comes next is not drawn yet."
}

func (a *attemptScreen) overScene(s scene) scene {
	s.banner = a.ending()
	if note := play.EndingNote(a.attempt.State.Ending, a.mode.Tick == 0); note != "" {
		s.banner = []string{"Out of time", note}
	}
	switch {
	case a.result != nil:
		s.banner = append(s.banner, fmt.Sprintf("Score %d", a.result.Score), sentence(a.result.Verdict())+".")
		if !a.Lines {
			s.controls = []control{{"w", "", "watch it", func() { a.replay(a.result.Record) }}}
		}
	case a.unscored != nil:
		s.banner = []string{"Stopped", sentence(reason(a.unscored))}
	case a.attempt.State.Trouble != nil:
		s.banner, s.busy = append(s.banner, sentence(reason(a.attempt.State.Trouble))+" Trying again…"), true
	default:
		s.banner, s.busy = append(s.banner, "The chain is scoring the run…"), true
	}
	return s
}
