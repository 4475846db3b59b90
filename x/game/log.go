package game

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// Limits that hold for every run.
const (
	// MaxLogBytes is the largest encoded log.
	MaxLogBytes = 300 << 10
	// MaxInputsPerTick is the most inputs that one tick takes.
	MaxInputsPerTick = 16
	// MaxWork is the most that RunMode.Work may be for a log.
	MaxWork = 250_000_000
)

// Log is all that a player did in a run.
type Log struct {
	// Ticks is how many ticks were played. Quitting early is a valid end.
	Ticks  uint32
	Inputs []TimedInput
}

// TimedInput is an input and the tick, from 0, that takes it.
type TimedInput struct {
	Tick  uint32 `json:"tick"`
	Input Input  `json:"input"`
}

// Encode writes a log as varints: the number of ticks, then for each input its
// ticks since the previous one, times m.Inputs, plus the input.
func (m *RunMode) Encode(log Log) []byte {
	data := binary.AppendUvarint(nil, uint64(log.Ticks))
	var previous uint32
	for _, in := range log.Inputs {
		data = binary.AppendUvarint(data, m.code(in, previous))
		previous = in.Tick
	}
	return data
}

func (m *RunMode) code(in TimedInput, previous uint32) uint64 {
	return uint64(in.Tick-previous)*uint64(m.Inputs) + uint64(in.Input)
}

// Decode reads what Encode wrote, and no other spelling of it. It refuses a log
// that passes a limit.
func (m *RunMode) Decode(data []byte) (Log, error) {
	if len(data) > MaxLogBytes {
		return Log{}, fmt.Errorf("the inputs take %d bytes, and the limit is %d", len(data), MaxLogBytes)
	}
	ticks, data, ok := shortestVarint(data)
	if !ok {
		return Log{}, errors.New("the inputs are cut short or damaged before the first tick")
	}
	if ticks > uint64(m.MaxTicks) {
		return Log{}, fmt.Errorf("the run claims %d ticks, and the limit is %d", ticks, m.MaxTicks)
	}
	log := Log{Ticks: uint32(ticks), Inputs: make([]TimedInput, 0, len(data))}
	var tick, value uint64
	for len(data) > 0 {
		if value, data, ok = shortestVarint(data); !ok {
			return Log{}, fmt.Errorf("the inputs are cut short or damaged after tick %d", tick)
		}
		wait := value / uint64(m.Inputs)
		if wait >= ticks-tick {
			return Log{}, fmt.Errorf("input %d comes after the end at tick %d", len(log.Inputs)+1, ticks)
		}
		tick += wait
		log.Inputs = append(log.Inputs, TimedInput{uint32(tick), Input(value % uint64(m.Inputs))})
	}
	if err := m.checkLimits(log); err != nil {
		return Log{}, err
	}
	return log, nil
}

func shortestVarint(data []byte) (value uint64, rest []byte, ok bool) {
	value, size := binary.Uvarint(data)
	if size <= 0 || size > 1 && data[size-1] == 0 {
		return 0, nil, false
	}
	return value, data[size:], true
}

// Work bounds what replaying the log costs, in nanoseconds of one ordinary core.
func (m *RunMode) Work(log Log) uint64 {
	return uint64(log.Ticks)*m.TickWork + uint64(len(log.Inputs))*m.InputWork
}

// Replay plays a whole log and returns the run as it ended. Its error names the
// tick at which the log stops being a game.
func (m *RunMode) Replay(seed Seed, log Log) (Run, error) {
	if err := m.checkLimits(log); err != nil {
		return nil, err
	}
	c := cursor{run: m.Start(seed), rest: log.Inputs}
	if err := c.advance(log.Ticks); err != nil {
		return nil, err
	}
	return c.run, nil
}

// checkLimits refuses what is wrong with a log whatever the seed.
func (m *RunMode) checkLimits(log Log) error {
	if log.Ticks > m.MaxTicks {
		return fmt.Errorf("the run claims %d ticks, and the limit is %d", log.Ticks, m.MaxTicks)
	}
	if work := m.Work(log); work > MaxWork {
		return fmt.Errorf("the run takes %d units of work to replay, and the limit is %d", work, MaxWork)
	}
	var tick uint32
	together := 0
	for i, in := range log.Inputs {
		if in.Tick != tick {
			together = 0
		}
		together++
		switch {
		case in.Tick < tick:
			return fmt.Errorf("tick %d: input %d is out of order", in.Tick, i+1)
		case in.Tick >= log.Ticks:
			return fmt.Errorf("input %d comes after the end at tick %d", i+1, log.Ticks)
		case int(in.Input) >= m.Inputs:
			return fmt.Errorf("tick %d: there is no input %d", in.Tick, in.Input)
		case m.Tick == 0 && int(in.Tick) != i:
			return fmt.Errorf("tick %d: a turn takes one input", min(int(in.Tick), i))
		case together > MaxInputsPerTick:
			return fmt.Errorf("tick %d: more than %d inputs", in.Tick, MaxInputsPerTick)
		}
		tick = in.Tick
	}
	if m.Tick == 0 && len(log.Inputs) != int(log.Ticks) {
		return fmt.Errorf("tick %d: a turn takes one input", len(log.Inputs))
	}
	return nil
}

// cursor is a run partway through a log that has passed checkLimits.
type cursor struct {
	run  Run
	tick uint32
	rest []TimedInput
}

// advance plays until the given number of ticks have been played.
func (c *cursor) advance(ticks uint32) error {
	inputs := make([]Input, 0, MaxInputsPerTick)
	for ; c.tick < ticks; c.tick++ {
		if c.run.Over() {
			return fmt.Errorf("tick %d: the run is over, but the log goes on", c.tick)
		}
		for inputs = inputs[:0]; len(c.rest) > 0 && c.rest[0].Tick == c.tick; c.rest = c.rest[1:] {
			inputs = append(inputs, c.rest[0].Input)
		}
		if err := c.run.Step(inputs); err != nil {
			return fmt.Errorf("tick %d: %w", c.tick, err)
		}
	}
	return nil
}
