package term

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/arcade/arcade/cmd/internal/typed"
	"github.com/arcade/arcade/x/game"
)

const (
	countdownFrom = 3
	countdownStep = 600 * time.Millisecond
)

type phase int

const (
	drawing phase = iota
	ready
	playing
	paused
	counting
	// stalled waits for the chain, which only an attempt in a contest does.
	stalled
	over
)

// solo turns keys and time into the ticks of a one-player game. It is what the screens
// of a run and of an attempt share.
type solo struct {
	base
	game   game.Game
	mode   *game.RunMode
	played *game.Recorder
	// step plays one tick or turn, and changes the phase if play cannot go on.
	step func(inputs []game.Input)

	phase     phase
	view      game.View
	pace      pace
	alarm     alarmClock
	inputs    []game.Input
	countdown int
	// rest holds the inputs that a chosen move still needs.
	rest []game.Input
}

// show puts the game in a scene, with its controls while it can be played. A hidden
// field gives no time to think.
func (p *solo) show(s scene, hidden bool) scene {
	if s.view = &p.view; hidden {
		s.view = blanked(p.view)
	}
	s.score = strconv.FormatUint(p.played.Run().Score(), 10)
	if board := game.BoardOf(p.played.Run()); board != nil {
		s.players = playersOf(board, "you", "computer")
	}
	actions := p.actions()
	switch {
	case p.phase == over:
		return s
	case p.mode.Tick == 0:
		s.status = "Your move."
		if isBoard(s.view) {
			s.enter, s.controls = p.move, slices.Clone(boardKeys)
		}
		for _, key := range p.mode.Keys {
			s.controls = append(s.controls, control{key.Names[0], key.Label, key.Label, func() { p.turn(key.Input) }})
		}
		return s
	case p.phase == ready:
		s.banner = []string{"Ready", "Any key starts."}
	case p.phase == paused:
		s.banner = []string{"Paused", sentence(actions[len(actions)-1].Names[0]) + " resumes."}
	case p.phase == counting && p.played.Log().Ticks == 0:
		// In the status, so that the player sees the whole field before it moves.
		s.status, s.urgent = fmt.Sprintf("Starting in %d", p.countdown), true
	case p.phase == counting:
		s.status, s.urgent = fmt.Sprintf("Resuming in %d", p.countdown), true
	}
	for _, key := range actions {
		s.controls = append(s.controls, control{key: key.Names[0], label: key.Label})
	}
	s.followsKeys = true
	return s
}

// actions returns the mode's keys as the player has chosen them, and last the pause.
func (p *solo) actions() []game.Key { return p.controls.Actions(p.game.Name, p.mode.Keys) }

// blanked returns a view whose grids are empty.
func blanked(view game.View) *game.View {
	view.Grid.Cells, view.Panels = make([]int, len(view.Grid.Cells)), slices.Clone(view.Panels)
	for i, panel := range view.Panels {
		if grid := panel.Grid; grid != nil {
			view.Panels[i].Grid = &game.Grid{Rows: grid.Rows, Columns: grid.Columns, Cells: make([]int, len(grid.Cells))}
		}
	}
	return &view
}

// ending returns the first lines of the banner of a run that is over.
func (p *solo) ending() []string {
	banner := []string{"Game over"}
	if board := game.BoardOf(p.played.Run()); board != nil {
		banner[0] = [...]string{"Game over", "You win", "The computer wins", "A draw"}[board.Outcome]
	}
	switch {
	case p.played.Run().Over() && p.view.Status != "":
		banner = append(banner, sentence(p.view.Status)+".")
	case p.played.AtLimit():
		banner = append(banner, "No run can be longer.")
	}
	return banner
}

func (p *solo) press(key string) bool {
	if p.phase == drawing || p.phase == over || p.mode.Tick == 0 && isBoard(&p.view) {
		return false
	}
	action := slices.IndexFunc(p.actions(), func(k game.Key) bool { return slices.Contains(k.Names, key) })
	pauses := action == len(p.mode.Keys)
	switch {
	case p.mode.Tick == 0:
		if action >= 0 && !pauses {
			p.turn(p.mode.Keys[action].Input)
		}
		return true
	case p.stroke.IsRepeat && p.releases:
		return true
	case key == "q" && action < 0:
		p.top().back()
		return true
	case p.phase == ready:
		p.resume()
		if key == "enter" || key == "space" {
			// They mean "start", whatever they do in the game.
			return true
		}
	case pauses && p.phase == paused:
		p.count(countdownFrom, countdownStep)
	case pauses:
		p.top().pause()
	}
	if action >= 0 && !pauses {
		if p.releases {
			p.held.Press(p.stroke.Code, p.mode.Keys[action], p.controls, p.mode.Tick)
		}
		p.queue(p.mode.Keys[action].Input)
	}
	return true
}

// queue keeps an input for the next tick.
func (p *solo) queue(input game.Input) {
	takesInputs := p.phase == playing || p.phase == stalled || p.phase == counting && p.countdown == 1
	if takesInputs && len(p.inputs) < game.MaxInputsPerTick && !p.isFatalStart(input) {
		p.inputs = append(p.inputs, input)
	}
}

// isFatalStart reports whether an input would end a run in its first tick. Any key
// starts a run, so such a one does no more than that.
func (p *solo) isFatalStart(input game.Input) bool {
	if p.played.Log().Ticks > 0 || len(p.inputs) > 0 {
		return false
	}
	trial := p.played.Run().Clone()
	return trial.Step([]game.Input{input}) == nil && trial.Over()
}

// moving reports whether time passes in the game, or is about to.
func (p *solo) moving() bool { return p.mode.Tick != 0 && (p.phase == playing || p.phase == counting) }

// halt stops the ticks.
func (p *solo) halt(why phase) {
	p.phase, p.view = why, p.played.Run().View()
	p.alarm.silence()
}

func (p *solo) count(from int, step time.Duration) {
	if p.phase, p.countdown = counting, from; from == 0 {
		p.resume()
		return
	}
	p.alarm.ring(&p.base, step, func() { p.count(from-1, step) })
}

func (p *solo) resume() {
	p.phase, p.pace = playing, startPace(p.mode.Tick, time.Now())
	p.alarm.ring(&p.base, p.mode.Tick, p.tick)
}

func (p *solo) tick() {
	now := time.Now()
	// By the wall clock: on some systems the monotonic one sleeps with the machine.
	if now.Round(0).Sub(p.pace.next.Round(0)) > maxStall {
		p.halt(paused)
		return
	}
	for due := p.pace.due(now); due > 0 && p.phase == playing; due-- {
		p.step(p.inputs)
		p.inputs = nil
		for _, input := range p.held.Tick() {
			p.queue(input)
		}
	}
	if p.view = p.played.Run().View(); p.phase == playing {
		p.alarm.ring(&p.base, time.Until(p.pace.next), p.tick)
	}
}

// move plays a typed or chosen move against the computer.
func (p *solo) move(text string) {
	if board := game.BoardOf(p.played.Run()); board != nil {
		// The rules know the other spellings of a move, and why one is illegal.
		if err := board.Play(typed.Move(board, text)); err != nil {
			p.showError(err)
			return
		}
		text = board.Moves()[board.Plies-1]
	}
	if cell := slices.Index(p.view.Moves, text); cell >= 0 {
		p.cursor = cell
		p.turn(game.Input(cell))
	} else if i := slices.IndexFunc(p.view.Choices, func(c game.Choice) bool { return c.Move == text }); i >= 0 {
		p.rest = p.view.Choices[i].Inputs
		p.goOn()
	}
}

// goOn gives the run the rest of a move's inputs, for as long as it takes them.
func (p *solo) goOn() {
	for len(p.rest) > 0 && p.phase == playing {
		input := p.rest[0]
		p.rest = p.rest[1:]
		p.turn(input)
	}
}

func (p *solo) turn(input game.Input) {
	if p.phase == playing {
		p.step([]game.Input{input})
		p.view = p.played.Run().View()
	}
}
