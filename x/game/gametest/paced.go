package gametest

import (
	"errors"
	"fmt"

	"github.com/arcade/arcade/x/game"
)

const (
	// twinSeeds is how many seeds are searched for runs that begin alike, and maxTwins
	// how many such pairs are followed.
	twinSeeds, maxTwins = 200, 4
	// pacedTicks is how far a run is followed after it has taken fresh chance.
	pacedTicks = 600
)

var errOldChance = errors.New("two runs that looked alike went different ways after Reseed with one seed; " +
	"Reseed must replace the generator, and draw again whatever was drawn but not yet shown")

// checkReseeding is for a mode whose runs are a game.Reseeder.
func checkReseeding(at *trail, m *game.RunMode) error {
	at.mark(func() string { return "fresh chance" })
	if err := checkTwins(m); err != nil {
		return err
	}
	var chance []game.Chance
	paced := m.Paced(pacedTicks, &chance)
	for leg := range pacedTicks {
		chance = append(chance, game.Chance(leg))
	}
	played, err := playAtRandom(at, paced, 1)
	if err == nil {
		err = checkLog(paced, seed(1), played)
	}
	if err != nil {
		return fmt.Errorf("as a paced run: %w", err)
	}
	at.mark(func() string { return "fresh chance on seed 0" })
	run, next := m.Start(seed(0)), player(m)
	for tick := 0; tick < pacedTicks && !run.Over(); tick++ {
		at.stay()
		inputs := next(run)
		if tick < 3 || tick%(pacedTicks/examinedTicks) == 0 {
			if err := examineReseed(m, run, inputs); err != nil {
				return fmt.Errorf("tick %d: %w", tick, err)
			}
		}
		_ = run.Step(inputs) // A random turn may be refused.
	}
	return nil
}

// player is the mode's bot, since it lasts long enough to meet chance, or else plays at random.
func player(m *game.RunMode) func(game.Run) []game.Input {
	if m.Bot != nil {
		return m.Bot()
	}
	chance := game.NewRand(seed(0))
	return func(game.Run) []game.Input { return randomInputs(m, &chance, 0) }
}

func reseeded(run game.Run, seeds ...game.Seed) game.Run {
	clone := run.Clone()
	for _, s := range seeds {
		clone.(game.Reseeder).Reseed(s)
	}
	return clone
}

// checkTwins finds seeds whose runs begin alike. Whatever else they drew is hidden, so
// the same fresh chance must make them one game.
func checkTwins(m *game.RunMode) error {
	var starts []moment
	for n, twins := 0, 0; n < twinSeeds && twins < maxTwins; n++ {
		run := m.Start(seed(n))
		for earlier, start := range starts {
			if start.is(run) {
				if twins++; !goAlike(m, reseeded(m.Start(seed(earlier)), seed(0)), reseeded(run, seed(0))) {
					return errOldChance
				}
				break
			}
		}
		starts = append(starts, look(run))
	}
	return nil
}

func examineReseed(m *game.RunMode, run game.Run, inputs []game.Input) error {
	untouched := run.Clone()
	first, second := reseeded(run, seed(1)), reseeded(run, seed(2))
	switch {
	case !look(run).is(first):
		return errors.New("a call of Reseed changed what the player sees")
	case !goAlike(m, untouched, run.Clone()):
		return errors.New("a call of Reseed on a clone changed the original")
	case (first.Step(inputs) == nil) != (second.Step(inputs) == nil):
		return fmt.Errorf("whether the inputs %v are legal depends on the seed that Reseed is given", inputs)
	case !goAlike(m, reseeded(run, seed(3)), reseeded(run, seed(4), seed(3))):
		return errOldChance
	}
	return nil
}

// goAlike gives two runs the same inputs, and reports whether they stay the same.
func goAlike(m *game.RunMode, first, second game.Run) bool {
	next := player(m)
	for tick := 0; tick < pacedTicks/3 && !first.Over() && !second.Over(); tick++ {
		inputs := next(first)
		if (first.Step(inputs) == nil) != (second.Step(inputs) == nil) {
			return false
		}
		// A board game is costly to play, and shows its chance at once.
		if m.Board != nil && tick == 2 {
			break
		}
	}
	return look(first).is(second)
}
