package gametest

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/arcade/arcade/x/game"
)

const (
	// maxRandomTicks cuts short a random run of a game that is hard to lose.
	maxRandomTicks = 2000
	// maxRefusals ends a random run in which no input is taken.
	maxRefusals = 20_000
	// examinedTicks is how many of a run's ticks are tried on clones.
	examinedTicks = 40
)

// moment is all that can be seen of a run.
type moment struct {
	view  game.View
	score uint64
	over  bool
}

func look(run game.Run) moment { return moment{run.View(), run.Score(), run.Over()} }

func (m moment) is(run game.Run) bool { return reflect.DeepEqual(m, look(run)) }

func checkRunMode(m *game.RunMode) error {
	for n := range randomGames {
		played, err := playAtRandom(m, n)
		if err == nil {
			err = checkLog(m, seed(n), played)
		}
		if err != nil {
			return fmt.Errorf("random inputs on seed %d: %w", n, err)
		}
	}
	if m.Reseeds() {
		if err := checkReseeding(m); err != nil {
			return err
		}
	}
	if m.Bot == nil {
		return nil
	}
	played, err := m.PlayBot(seed(0))
	if err != nil {
		return err
	}
	if err := checkLog(m, seed(0), played); err != nil {
		return fmt.Errorf("the bot's run: %w", err)
	}
	return nil
}

func playAtRandom(m *game.RunMode, n int) (*game.Recorder, error) {
	played, chance := m.Record(seed(n)), game.NewRand(seed(n+randomGames))
	if played.Over() {
		return nil, errors.New("the run is over before its first tick")
	}
	for tries, refusals := 0, 0; !played.Over() && played.Log().Ticks < maxRandomTicks; tries++ {
		inputs := randomInputs(m, &chance, n)
		if tries < examinedTicks/2 || tries%(2*maxRandomTicks/examinedTicks) == 0 {
			if err := examineTick(m, played.Run(), inputs); err != nil {
				return nil, fmt.Errorf("tick %d, inputs %v: %w", played.Log().Ticks, inputs, err)
			}
		}
		if err := played.Step(inputs); err != nil && m.Tick != 0 {
			return nil, fmt.Errorf("a game in real time ignores an input that does not apply, but %v gave: %w", inputs, err)
		} else if err != nil {
			if refusals++; refusals == maxRefusals {
				return nil, fmt.Errorf("the run is not over, but takes no input: %w", err)
			}
		}
	}
	return played, nil
}

// randomInputs presses keys more wildly the higher n is.
func randomInputs(m *game.RunMode, chance *game.Rand, n int) []game.Input {
	count := 1
	if m.Tick != 0 {
		count = chance.Below(2 + n*(game.MaxInputsPerTick-1)/(randomGames-1))
	}
	inputs := make([]game.Input, count)
	for i := range inputs {
		inputs[i] = game.Input(chance.Below(m.Inputs))
	}
	return inputs
}

func examineTick(m *game.RunMode, run game.Run, inputs []game.Input) error {
	before := look(run)
	if err := before.view.Validate(); err != nil {
		return err
	}
	for _, tried := range [][]game.Input{inputs, {0}, {game.Input(m.Inputs - 1)}} {
		first, second := run.Clone(), run.Clone()
		if !before.is(first) {
			return errors.New("a clone differs from its original")
		}
		refusal := first.Step(tried)
		if !before.is(run) {
			return errors.New("stepping a clone changed the original")
		}
		if refusal != nil && !before.is(first) {
			return errors.New("the inputs were refused, but changed the run")
		}
		if (second.Step(tried) == nil) != (refusal == nil) || !look(first).is(second) {
			return errUnsteady
		}
	}
	return nil
}

// checkLog does what a validator does with a submitted run, and then what a viewer does.
func checkLog(m *game.RunMode, seed game.Seed, played *game.Recorder) error {
	end := look(played.Run())
	if err := end.view.Validate(); err != nil {
		return err
	}
	log, err := m.Decode(m.Encode(played.Log()))
	if err != nil {
		return err
	}
	if replayed, err := m.Replay(seed, log); err != nil || !end.is(replayed) {
		return errUnsteady
	}
	playback, err := m.Playback(seed, log)
	if err != nil {
		return errUnsteady
	}
	for _, tick := range []uint32{log.Ticks / 2, log.Ticks / 3} {
		playback.Seek(tick)
		if !end.is(playback.Seek(log.Ticks)) {
			return errors.New("seeking back and forth gave another end; Clone must copy all the state")
		}
	}
	return nil
}
