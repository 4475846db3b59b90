package term

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/x/game"
)

const (
	// checkpointEvery is the most play that a killed program loses.
	checkpointEvery = 5 * time.Second
	countdownFrom   = 3
	countdownStep   = 600 * time.Millisecond
)

// ErrNoTerminal refuses a game in real time where there is no screen for it.
var ErrNoTerminal = errors.New("this game runs in real time and needs a terminal; without one, --bot plays it and \"arcade verify\" checks it")

type phase int

const (
	drawing phase = iota
	ready
	playing
	paused
	counting
	over
)

// runScreen plays one run, from its ticket to its rank.
type runScreen struct {
	base
	game   game.Game
	mode   *game.RunMode
	player play.Player

	phase phase
	// trouble is why there is no ticket.
	trouble error
	run     *play.Run
	view    game.View

	pace      pace
	alarm     alarmClock
	inputs    []game.Input
	countdown int
	savedAt   time.Time

	// The background task that sends the result owns it until sending is cleared.
	result  *play.Result
	sending bool
}

func (a *app) playRun(g game.Game, mode *game.RunMode) {
	a.signIn(func() { a.push(&runScreen{game: g, mode: mode, player: a.Player}) })
}

func (r *runScreen) open() {
	if r.Lines && r.mode.Tick != 0 {
		r.closeWithError(ErrNoTerminal)
		return
	}
	r.trouble = nil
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
	s.view = &r.view
	if rival, found := r.run.ToBeat(); found {
		holder := rival.Player
		if holder == r.player.Name() {
			holder = "your best"
		}
		s.panels = []game.Panel{{Label: "To beat", Text: strconv.FormatUint(rival.Score, 10)}, {Text: holder}}
	} else {
		s.panels = []game.Panel{{Label: "To beat", Text: "nobody"}}
	}
	if board := game.BoardOf(r.run.Run()); board != nil {
		s.players = playersOf(board, "you", "computer")
	}
	if r.phase != over && r.run.Log().Ticks > 0 {
		s.leaving = "end the run"
	}
	switch {
	case r.phase == over:
		return r.overScene(s)
	case r.mode.Tick == 0:
		s.status = "Your move."
		if isBoard(s.view) {
			s.enter, s.controls = r.move, slices.Clone(boardKeys)
		}
		for _, key := range r.mode.Keys {
			s.controls = append(s.controls, control{key.Names[0], key.Label, key.Label, func() { r.turn(key.Input) }})
		}
		return s
	case r.phase == ready:
		s.banner = []string{"Ready", "Any key starts."}
	case r.phase == paused:
		s.banner = []string{"Paused", "Space resumes."}
		if r.run.Ticketed() {
			s.banner = append(s.banner, "A very long pause makes the run unranked.")
		}
	case r.phase == counting:
		// In the status, so that the player sees the whole field before it moves.
		s.status, s.urgent = fmt.Sprintf("Resuming in %d", r.countdown), true
	}
	for _, key := range r.mode.Keys {
		s.controls = append(s.controls, control{key: key.Names[0], label: key.Label})
	}
	s.controls = append(s.controls, control{key: "space", label: "pause"})
	return s
}

func (r *runScreen) ticketScene(s scene) scene {
	if r.trouble == nil {
		s.status, s.busy = "Getting ready…", true
		return s
	}
	s.text = []string{"A ranked run needs a ticket, and there is none: " + r.trouble.Error()}
	s.choices = []choice{{"Try again", r.open}, {"Play unranked", func() {
		r.player.Signer = nil
		r.open()
	}}}
	return s
}

func (r *runScreen) overScene(s scene) scene {
	headline := "Game over"
	if board := game.BoardOf(r.run.Run()); board != nil {
		headline = [...]string{"Game over", "You win", "The computer wins", "A draw"}[board.Outcome]
	}
	s.banner = []string{headline}
	switch {
	case r.run.Run().Over() && r.view.Status != "":
		s.banner = append(s.banner, sentence(r.view.Status)+".")
	case r.run.AtLimit():
		s.banner = append(s.banner, "No run can be longer.")
	}
	s.banner = append(s.banner, fmt.Sprintf("Score %d", r.run.Run().Score()), r.standing())
	s.busy = r.sending
	s.controls = []control{{"r", "again", "play again", func() {
		r.pop()
		r.push(&runScreen{game: r.game, mode: r.mode, player: r.Player})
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

func (r *runScreen) press(key string) bool {
	if r.phase == drawing || r.phase == over || r.mode.Tick == 0 && isBoard(&r.view) {
		return false
	}
	bound := slices.IndexFunc(r.mode.Keys, func(k game.Key) bool { return slices.Contains(k.Names, key) })
	switch {
	case r.mode.Tick == 0:
		if bound >= 0 {
			r.turn(r.mode.Keys[bound].Input)
		}
		return true
	case key == "q" && bound < 0:
		r.back()
		return true
	case r.phase == ready:
		r.resume()
		if key == "enter" {
			// It means "start", whatever it does in the game.
			return true
		}
	case key == "space" && r.phase == paused:
		r.count(countdownFrom)
	case key == "space":
		r.pause()
	}
	if bound >= 0 && (r.phase == playing || r.phase == counting && r.countdown == 1) && len(r.inputs) < game.MaxInputsPerTick {
		r.inputs = append(r.inputs, r.mode.Keys[bound].Input)
	}
	return true
}

func (r *runScreen) pause() {
	if r.mode.Tick != 0 && (r.phase == playing || r.phase == counting) {
		r.phase = paused
		r.alarm.silence()
		r.checkpoint()
	}
}

func (r *runScreen) count(from int) {
	if r.phase, r.countdown = counting, from; from == 0 {
		r.resume()
		return
	}
	r.alarm.ring(&r.base, countdownStep, func() { r.count(from - 1) })
}

func (r *runScreen) resume() {
	r.phase, r.pace, r.savedAt = playing, startPace(r.mode.Tick, time.Now()), time.Now()
	r.alarm.ring(&r.base, r.mode.Tick, r.tick)
}

func (r *runScreen) tick() {
	now := time.Now()
	// By the wall clock: on some systems the monotonic one sleeps with the machine.
	if now.Round(0).Sub(r.pace.next.Round(0)) > maxStall {
		r.pause()
		return
	}
	for due := r.pace.due(now); due > 0 && !r.run.Over(); due-- {
		r.showError(r.run.Step(r.inputs))
		r.inputs = nil
	}
	if r.view = r.run.Run().View(); r.run.Over() {
		r.finish()
		return
	}
	if now.Sub(r.savedAt) >= checkpointEvery {
		r.checkpoint()
	}
	r.alarm.ring(&r.base, time.Until(r.pace.next), r.tick)
}

func (r *runScreen) checkpoint() {
	r.savedAt = time.Now()
	save := r.run.Checkpoint()
	r.fetch(func() callback {
		err := save()
		return func() { r.showError(err) }
	})
}

// move plays a typed or chosen move against the computer.
func (r *runScreen) move(text string) {
	if board := game.BoardOf(r.run.Run()); board != nil {
		// The rules know the other spellings of a move, and why one is illegal.
		if err := board.Play(text); err != nil {
			r.showError(err)
			return
		}
		text = board.Moves()[board.Plies-1]
	}
	if cell := slices.Index(r.view.Moves, text); cell >= 0 {
		r.cursor = cell
		r.turn(game.Input(cell))
	}
}

func (r *runScreen) turn(input game.Input) {
	r.showError(r.run.Step([]game.Input{input}))
	if r.view = r.run.Run().View(); r.run.Over() {
		r.finish()
		return
	}
	r.checkpoint()
}

func (r *runScreen) finish() {
	r.phase = over
	r.alarm.silence()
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
