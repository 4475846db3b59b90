package game

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"time"
)

// In a contest a run is paced: it is cut into legs, whose inputs go on the chain as they
// are played, and each leg's chance is drawn only shortly before it is needed.
const (
	// legTime is the least that a leg takes in a game in real time.
	legTime = 2 * time.Second
	// MaxLegs is the most legs of a paced run, which is over two hours in real time.
	MaxLegs = 4096
	// legWork is what a validator spends on a leg besides its ticks, in reading and reseeding.
	legWork = 20_000
)

// Reseeder is a Run that can take fresh chance as each leg of a paced run begins.
// Without it a contest holds the player to time, but the whole seed is known from the start.
type Reseeder interface {
	// Reseed replaces the run's generator, and draws again whatever was drawn but not
	// yet shown. It changes nothing that the player sees. In a game of turns, whether
	// the next input is legal must not depend on the seed.
	Reseed(seed Seed)
}

// Reseeds reports whether the mode's runs take fresh chance.
func (m *RunMode) Reseeds() bool {
	_, ok := unpaced(m.Start(Seed{})).(Reseeder)
	return ok
}

// Chance is what was drawn for one leg. As text it is 16 hexadecimal digits, and
// the leg's seed is what ParseSeed makes of them.
type Chance uint64

// MarshalText implements encoding.TextMarshaler.
func (c Chance) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%016x", uint64(c)), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Chance) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	if err != nil {
		return fmt.Errorf("a leg's chance is up to 16 hexadecimal digits, not %.40q", text)
	}
	*c = Chance(n)
	return nil
}

func (c Chance) seed() (seed Seed) {
	binary.BigEndian.PutUint64(seed[len(seed)-8:], uint64(c))
	return seed
}

// ErrNoChance is why a paced run cannot step into a leg whose chance has not come.
var ErrNoChance = errors.New("there is no chance for this leg")

// LegTicks returns the ticks of one leg: two seconds' worth, rounded up, or one turn.
func (m *RunMode) LegTicks() uint32 {
	if m.Tick == 0 {
		return 1
	}
	// A microsecond less, since a tick such as 1/60 s is itself rounded down.
	return uint32((legTime-time.Microsecond)/m.Tick + 1)
}

// Paced returns the mode as one attempt in a contest plays it: for at most maxTicks,
// and with the chance of each leg in turn. The caller may append to the chance between steps.
func (m *RunMode) Paced(maxTicks uint32, chance *[]Chance) *RunMode {
	paced := *m
	paced.MaxTicks = uint32(min(uint64(min(m.MaxTicks, maxTicks)), MaxLegs*uint64(m.LegTicks())))
	paced.TickWork += (legWork-1)/uint64(m.LegTicks()) + 1
	paced.Start = func(seed Seed) Run { return &pacedRun{Run: m.Start(seed), legTicks: m.LegTicks(), chance: chance} }
	if m.Board != nil {
		paced.Keys = slices.DeleteFunc(slices.Clone(m.Keys), func(key Key) bool { return key.Label == undoLabel })
	}
	if m.Bot != nil {
		paced.Bot = func() func(Run) []Input {
			bot := m.Bot()
			return func(run Run) []Input { return bot(unpaced(run)) }
		}
	}
	return &paced
}

type pacedRun struct {
	Run
	tick, legTicks uint32
	chance         *[]Chance
}

func unpaced(run Run) Run {
	if paced, ok := run.(*pacedRun); ok {
		return paced.Run
	}
	return run
}

func (p *pacedRun) Step(inputs []Input) error {
	if p.tick%p.legTicks == 0 {
		leg := int(p.tick / p.legTicks)
		if leg >= len(*p.chance) {
			return ErrNoChance
		}
		if run, ok := p.Run.(Reseeder); ok {
			run.Reseed((*p.chance)[leg].seed())
		}
	}
	if err := p.Run.Step(inputs); err != nil {
		return err
	}
	p.tick++
	return nil
}

func (p *pacedRun) Clone() Run {
	clone := *p
	clone.Run = p.Run.Clone()
	return &clone
}

// CheckTurn says why a paced game of turns would refuse an input. It needs no chance,
// which is drawn only once the input can no longer be taken back.
func CheckTurn(run Run, input Input) error {
	trial := unpaced(run).Clone()
	if fresh, ok := trial.(Reseeder); ok {
		fresh.Reseed(Seed{})
	}
	return trial.Step([]Input{input})
}

// Part returns up to the given number of ticks from a tick on, as a log of their own.
func (l Log) Part(from, ticks uint32) Log {
	part := Log{Ticks: min(ticks, l.Ticks-min(from, l.Ticks))}
	for _, in := range l.inputsFrom(from) {
		if in.Tick-from >= part.Ticks {
			break
		}
		part.Inputs = append(part.Inputs, TimedInput{in.Tick - from, in.Input})
	}
	return part
}

// Append adds a part to the end of the log.
func (l *Log) Append(part Log) {
	for _, in := range part.Inputs {
		l.Inputs = append(l.Inputs, TimedInput{l.Ticks + in.Tick, in.Input})
	}
	l.Ticks += part.Ticks
}

func (l Log) inputsFrom(tick uint32) []TimedInput {
	return l.Inputs[sort.Search(len(l.Inputs), func(i int) bool { return l.Inputs[i].Tick >= tick }):]
}

// Follow plays those ticks of a log that lie beyond the recorder's own, for as long as
// they are a game. It stops without an error where the run is over.
func (r *Recorder) Follow(log Log) error {
	rest, inputs := log.inputsFrom(r.log.Ticks), make([]Input, 0, MaxInputsPerTick)
	for r.log.Ticks < log.Ticks && !r.Over() {
		for inputs = inputs[:0]; len(rest) > 0 && rest[0].Tick == r.log.Ticks; rest = rest[1:] {
			inputs = append(inputs, rest[0].Input)
		}
		if err := r.Step(inputs); err != nil {
			return err
		}
	}
	return nil
}
