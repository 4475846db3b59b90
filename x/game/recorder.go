package game

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// Recorder plays a live run and keeps its log. It ends the run before any limit
// is passed, so the log can be submitted at every moment.
type Recorder struct {
	mode *RunMode
	run  Run
	log  Log
	// size is the encoded length of the inputs, and latest the tick of the last one.
	size   int
	latest uint32
}

// Record starts a run.
func (m *RunMode) Record(seed Seed) *Recorder { return &Recorder{mode: m, run: m.Start(seed)} }

// Run returns the run, to be looked at but not stepped.
func (r *Recorder) Run() Run { return r.run }

// Log returns what has been played. Later steps do not change it.
func (r *Recorder) Log() Log { return Log{r.log.Ticks, slices.Clip(r.log.Inputs)} }

// Over reports whether the rules or a limit have ended the run.
func (r *Recorder) Over() bool { return r.run.Over() || r.AtLimit() }

// AtLimit reports whether one more tick might pass MaxTicks, MaxLogBytes or MaxWork.
func (r *Recorder) AtLimit() bool {
	inputs := MaxInputsPerTick
	if r.mode.Tick == 0 {
		inputs = 1
	}
	return r.log.Ticks >= r.mode.MaxTicks ||
		r.size+(inputs+1)*binary.MaxVarintLen64 > MaxLogBytes ||
		r.mode.Work(r.log)+r.mode.TickWork+uint64(inputs)*r.mode.InputWork > MaxWork
}

// Step plays one tick, and drops the inputs beyond MaxInputsPerTick. After an
// error nothing has changed, and the run can go on unless it is over.
func (r *Recorder) Step(inputs []Input) error {
	if r.Over() {
		return errors.New("the run is over")
	}
	if r.mode.Tick == 0 && len(inputs) != 1 {
		return fmt.Errorf("a turn takes one input, not %d", len(inputs))
	}
	inputs = inputs[:min(len(inputs), MaxInputsPerTick)]
	for _, input := range inputs {
		if int(input) >= r.mode.Inputs {
			return fmt.Errorf("there is no input %d", input)
		}
	}
	if err := r.run.Step(inputs); err != nil {
		return err
	}
	for _, input := range inputs {
		in := TimedInput{r.log.Ticks, input}
		var encoded [binary.MaxVarintLen64]byte
		r.size += binary.PutUvarint(encoded[:], r.mode.code(in, r.latest))
		r.latest = in.Tick
		r.log.Inputs = append(r.log.Inputs, in)
	}
	r.log.Ticks++
	return nil
}

// PlayBot lets the mode's bot play a whole run, without waiting between ticks.
func (m *RunMode) PlayBot(seed Seed) (*Recorder, error) {
	if m.Bot == nil {
		return nil, fmt.Errorf("the mode %s has no bot", m.Name)
	}
	r, bot := m.Record(seed), m.Bot()
	for !r.Over() {
		if err := r.Step(bot(r.run)); err != nil {
			return nil, fmt.Errorf("the bot failed at tick %d: %w", r.log.Ticks, err)
		}
	}
	return r, nil
}
