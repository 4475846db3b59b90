package gametest

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/arcade/arcade/x/game"
)

const (
	// maxRandomTicks cuts short a random run of a game that is hard to lose.
	maxRandomTicks = 2000
	// maxRefusals ends a random run in which no input is taken.
	maxRefusals = 20_000
	// examinedTicks is how many of a run's ticks are tried on clones.
	examinedTicks = 40
	// tickBudget and workBudget end the bot's runs early where they are long or dear.
	tickBudget, workBudget = 100_000, 4 * game.MaxWork
	// namedInputs is how many of a run's last inputs a report lists.
	namedInputs = 200
)

// moment is all that can be seen of a run.
type moment struct {
	view  game.View
	score uint64
	over  bool
}

func look(run game.Run) moment { return moment{run.View(), run.Score(), run.Over()} }

func (m moment) is(run game.Run) bool { return reflect.DeepEqual(m, look(run)) }

// markRun notes where a run is, and the inputs that are about to be tried.
func markRun(at *trail, m *game.RunMode, n int, player string, log game.Log, next []game.Input) {
	at.mark(func() string {
		var words []string
		if len(log.Inputs) > namedInputs {
			words, log.Inputs = []string{"…"}, log.Inputs[len(log.Inputs)-namedInputs:]
		}
		for _, in := range log.Inputs {
			if m.Tick == 0 {
				words = append(words, fmt.Sprint(in.Input))
			} else {
				words = append(words, fmt.Sprintf("%d:%d", in.Tick, in.Input))
			}
		}
		place := fmt.Sprintf("seed %x, %s, at tick %d after the inputs %v", n, player, log.Ticks, words)
		if next != nil {
			place += fmt.Sprintf(": the inputs %v", next)
		}
		return place
	})
}

func checkRunMode(at *trail, m *game.RunMode) error {
	for n := range examinedGames {
		played, err := playAtRandom(at, m, n)
		if err == nil {
			err = checkLog(m, seed(n), played)
		}
		if err != nil {
			return err
		}
	}
	if m.Reseeds() {
		if err := checkReseeding(at, m); err != nil {
			return err
		}
	}
	var ticks, work uint64
	for n := 0; n < maxSeeds && ticks < tickBudget && work < workBudget; n++ {
		play := playBot
		if m.Bot == nil {
			play = playAtRandom
		}
		played, err := play(at, m, n)
		if err == nil && n == 0 {
			err = checkLog(m, seed(n), played)
		}
		if err == nil && work < workBudget/replays {
			err = checkReplays(at, m, seed(n), played)
		}
		if err != nil {
			return err
		}
		ticks, work = ticks+uint64(played.Log().Ticks), work+m.Work(played.Log())
	}
	return nil
}

func playBot(at *trail, m *game.RunMode, n int) (*game.Recorder, error) {
	const player = "the bot's run"
	markRun(at, m, n, player, game.Log{}, nil)
	played, bot := m.Record(seed(n)), m.Bot()
	for !played.Over() {
		inputs := bot(played.Run())
		markRun(at, m, n, player, played.Log(), slices.Clone(inputs))
		if err := played.Step(inputs); err != nil {
			return nil, fmt.Errorf("the bot failed at tick %d: %w", played.Log().Ticks, err)
		}
		markRun(at, m, n, player, played.Log(), nil)
	}
	if m.Board != nil && m.Board.Work != 0 && !played.Run().Over() && played.Log().Ticks < game.MaxMoves/2 {
		return nil, errors.New("the run's work is spent before the game ends; give its Opponent a cheaper Move, and state its Work")
	}
	return played, nil
}

func playAtRandom(at *trail, m *game.RunMode, n int) (*game.Recorder, error) {
	const player = "random inputs"
	markRun(at, m, n, player, game.Log{}, nil)
	played, chance := m.Record(seed(n)), game.NewRand(seed(n+examinedGames))
	if played.Over() {
		return nil, errors.New("the run is over before its first tick")
	}
	for tries, refusals := 0, 0; !played.Over() && played.Log().Ticks < maxRandomTicks; tries++ {
		inputs := randomInputs(m, &chance, n%examinedGames)
		markRun(at, m, n, player, played.Log(), inputs)
		if n < examinedGames && (tries < examinedTicks/2 || tries%(2*maxRandomTicks/examinedTicks) == 0) {
			if err := examineTick(m, played.Run(), inputs); err != nil {
				return nil, err
			}
		}
		if err := played.Step(inputs); err == nil {
			refusals = 0
		} else if m.Tick != 0 {
			return nil, fmt.Errorf("a game in real time ignores an input that does not apply, but this gave: %w", err)
		} else if refusals++; refusals == maxRefusals {
			return nil, fmt.Errorf("the run is not over, but takes no input: %w", err)
		}
	}
	markRun(at, m, n, player, played.Log(), nil)
	return played, nil
}

// checkReplays gives rules that depend on a map's order several chances to show it.
func checkReplays(at *trail, m *game.RunMode, seed game.Seed, played *game.Recorder) error {
	end := look(played.Run())
	for range replays {
		at.stay()
		if replayed, err := m.Replay(seed, played.Log()); err != nil || !end.is(replayed) {
			return errUnsteady
		}
	}
	return end.view.Validate()
}

// randomInputs presses keys more wildly the higher n is.
func randomInputs(m *game.RunMode, chance *game.Rand, n int) []game.Input {
	count := 1
	if m.Tick != 0 {
		count = chance.Below(2 + n*(game.MaxInputsPerTick-1)/(examinedGames-1))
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
