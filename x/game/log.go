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
		data = binary.AppendUvarint(data, uint64(in.Tick-previous)*uint64(m.Inputs)+uint64(in.Input))
		previous = in.Tick
	}
	return data
}

// Decode reads what Encode wrote, and no other spelling of it.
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
	run := m.Start(seed)
	inputs := make([]Input, 0, MaxInputsPerTick)
	rest := log.Inputs
	for tick := range log.Ticks {
		if run.Over() {
			return nil, fmt.Errorf("tick %d: the run is over, but the log goes on to tick %d", tick, log.Ticks)
		}
		for inputs = inputs[:0]; len(rest) > 0 && rest[0].Tick == tick; rest = rest[1:] {
			if len(inputs) == MaxInputsPerTick {
				return nil, fmt.Errorf("tick %d: more than %d inputs", tick, MaxInputsPerTick)
			}
			inputs = append(inputs, rest[0].Input)
		}
		if err := run.Step(inputs); err != nil {
			return nil, fmt.Errorf("tick %d: %w", tick, err)
		}
	}
	return run, nil
}
