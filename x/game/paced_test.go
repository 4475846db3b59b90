package game_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/arcade/arcade/internal/testkit"
	"github.com/arcade/arcade/x/game"
)

func TestALegIsTwoSecondsRoundedUp(t *testing.T) {
	for tick, want := range map[time.Duration]uint32{0: 1, 100 * time.Millisecond: 20, 300 * time.Millisecond: 7, time.Second / 60: 120, time.Minute: 1} {
		if got := (&game.RunMode{Tick: tick}).LegTicks(); got != want {
			t.Errorf("a tick of %s gives legs of %d ticks, want %d", tick, got, want)
		}
	}
}

func TestAPacedRunWaitsForChanceAndEndsAtItsLength(t *testing.T) {
	chance := []game.Chance{1}
	mode := tallyMode().Paced(5, &chance)
	played, log := mode.Record(game.Seed{}), game.Log{Ticks: 9, Inputs: []game.TimedInput{{Tick: 1, Input: 1}, {Tick: 3}}}
	if err := played.Follow(log); !errors.Is(err, game.ErrNoChance) || played.Log().Ticks != 2 {
		t.Fatalf("with the chance of one leg, %d ticks were played: %v", played.Log().Ticks, err)
	}
	chance = append(chance, 2, 3, 4, 5)
	if err := played.Follow(log); err != nil || !reflect.DeepEqual(played.Log(), log.Part(0, 5)) || !played.Over() {
		t.Fatalf("played %v: %v", played.Log(), err)
	}
	if unpaced := must(tallyMode().Replay(game.Seed{}, played.Log())); mode.Reseeds() || unpaced.Score() != played.Run().Score() {
		t.Error("pacing changed a game that takes no fresh chance")
	}
}

func TestTheLegsOfALogAddUpToIt(t *testing.T) {
	log := game.Log{Ticks: 11, Inputs: []game.TimedInput{{Tick: 0}, {Tick: 3, Input: 1}, {Tick: 3}, {Tick: 4}, {Tick: 10, Input: 2}}}
	for ticks := uint32(1); ticks < 13; ticks++ {
		var whole game.Log
		for from := uint32(0); from < 20; from += ticks {
			whole.Append(log.Part(from, ticks))
		}
		if !reflect.DeepEqual(whole, log) {
			t.Errorf("legs of %d ticks give %v", ticks, whole)
		}
	}
}

func TestAPacedGameAgainstTheComputerHasFreshRepliesAndNoUndo(t *testing.T) {
	plain := connectFour().Runs[0]
	undo := plain.Keys[0].Input
	var replies []string
	for drawn := range game.Chance(8) {
		mode := plain.Paced(plain.MaxTicks, &[]game.Chance{drawn, 0})
		played := mode.Record(game.Seed{})
		first := mode.Bot()(played.Run())
		if err := errors.Join(game.CheckTurn(played.Run(), first[0]), played.Step(first)); err != nil {
			t.Fatal(err)
		}
		replies = append(replies, game.BoardOf(played.Run()).Log)
		testkit.WantError(t, game.CheckTurn(played.Run(), undo), "no undo")
		testkit.WantError(t, played.Step([]game.Input{undo}), "no undo")
		if len(mode.Keys) != 0 || len(plain.Keys) != 1 {
			t.Fatalf("the paced mode has the keys %v, and the plain one %v", mode.Keys, plain.Keys)
		}
	}
	if len(slices.Compact(replies)) == 1 {
		t.Errorf("every chance gave %q", replies[0])
	}
}
