package stepper

import (
	"reflect"
	"slices"
	"time"

	"github.com/arcade/arcade/x/game"
)

const (
	// horizon is how far ahead a reply shows the run, within these counts of frames.
	horizon              = time.Second
	minFrames, maxFrames = 4, 64
	// localHorizon outlasts the quarter of a second after which the page asks again.
	localHorizon = 350 * time.Millisecond
	// In a game whose ticks are at least forkTick apart, the eye follows each step, and
	// one drawn in the wrong place would be seen. So a reply also shows, forkFrames
	// deep, what each of the first maxForkKeys keys would do at each tick.
	forkTick    = 50 * time.Millisecond
	forkFrames  = 4
	maxForkKeys = 8
	// maxWatchedFrames is two legs of a quick game.
	maxWatchedFrames = 256
)

// frame is a view, as its difference from the frame before.
type frame struct {
	// View is set if anything but the cells has changed. It has no cells.
	View *game.View `json:"view,omitempty"`
	// Cells are pairs of an index and its new value.
	Cells []int  `json:"cells,omitempty"`
	Score uint64 `json:"score"`
	Over  bool   `json:"over,omitempty"`
}

// fork shows what would follow if the player gave one more input at a tick.
type fork struct {
	Tick   uint32     `json:"tick"`
	Input  game.Input `json:"input"`
	Frames []frame    `json:"frames"`
}

// film collects frames. The first is stated as its difference from a view of empty cells.
type film struct {
	frames []frame
	rest   game.View
	cells  []int
}

func (f *film) add(run game.Run, over bool) {
	rest := run.View()
	cells := slices.Clone(rest.Grid.Cells)
	rest.Grid.Cells = []int{}
	next := frame{Score: run.Score(), Over: over}
	if !reflect.DeepEqual(rest, f.rest) {
		next.View = &rest
	}
	for i, cell := range cells {
		if i < len(f.cells) && cell != f.cells[i] || i >= len(f.cells) && cell != 0 {
			next.Cells = append(next.Cells, i, cell)
		}
	}
	f.frames, f.rest, f.cells = append(f.frames, next), rest, cells
}

// lookahead is how many frames follow the present one. A game of turns waits.
func (s *Stepper) lookahead() uint32 {
	if s.mode.Tick == 0 {
		return 0
	}
	ahead := horizon
	if s.Local {
		ahead = localHorizon
	}
	return uint32(min(max(ahead/s.mode.Tick, minFrames), maxFrames))
}

// future is a copy of the run that is stepped ahead of the player.
type future struct {
	film
	run        game.Run
	tick, last uint32
	over       bool
	// known is the last tick that has its chance.
	known uint32
}

func (f *future) goesOn() bool { return !f.over && f.tick < f.known }

func (f *future) step(inputs []game.Input) {
	f.tick++
	f.over = f.run.Step(inputs) != nil || f.run.Over() || f.tick == f.last
	f.add(f.run, f.over)
}

func (f *future) withInputs(inputs []game.Input) []frame {
	other := *f
	other.run, other.frames = f.run.Clone(), nil
	for ; len(other.frames) < forkFrames && other.goesOn(); inputs = nil {
		other.step(inputs)
	}
	return other.frames
}

// foresee shows the run as it is, and as it will go on if the player does nothing more.
func (s *Stepper) foresee() PlayReply {
	answer := PlayReply{Tick: s.tick()}
	ahead := future{run: s.recorder.Run().Clone(), tick: s.tick(), last: s.mode.MaxTicks, over: s.recorder.Over(), known: s.lastKnownTick()}
	ahead.add(ahead.run, ahead.over)
	for inputs := s.waiting; ahead.tick < answer.Tick+s.lookahead() && ahead.goesOn(); inputs = nil {
		if s.mode.Tick >= forkTick && (!s.Local || ahead.tick == answer.Tick) && len(inputs) < game.MaxInputsPerTick {
			for _, key := range s.mode.Keys[:min(len(s.mode.Keys), maxForkKeys)] {
				answer.Forks = append(answer.Forks, fork{ahead.tick, key.Input, ahead.withInputs(append(slices.Clip(inputs), key.Input))})
			}
		}
		ahead.step(inputs)
	}
	answer.Frames = ahead.frames
	return answer
}
