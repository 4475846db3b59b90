package stepper

import (
	"reflect"
	"testing"

	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/tetromino"
)

func TestFramesStopWhereTheChanceDoes(t *testing.T) {
	s := must(Opening{Game: "snake", Mode: "fast", Rules: 1, Seed: "0", Paced: &PacedOpening{MaxTicks: 25, Chance: []game.Chance{1}}}.Start(games))
	answer := must(s.Answer(PlayRequest{Tick: 18}))
	if len(answer.Frames) != 3 || answer.Frames[2].Over || len(answer.Forks[len(answer.Forks)-1].Frames) != 1 {
		t.Fatalf("two ticks before the chance runs out, got %+v", answer)
	}
	if answer = must(s.Answer(PlayRequest{Tick: 22})); answer.Tick != 20 || answer.Refused != "" {
		t.Fatalf("past the chance, got %+v", answer)
	}
	if answer = must(s.Answer(PlayRequest{Tick: 22, Chance: []game.Chance{2}})); answer.Tick != 22 || len(answer.Frames) != 4 || !answer.Frames[3].Over {
		t.Fatalf("three ticks before the attempt's length, got %+v", answer)
	}
	if _, err := s.Answer(PlayRequest{Tick: 22, Chance: make([]game.Chance, game.MaxLegs)}); codeOf(err) != badRequest {
		t.Errorf("endless chance gave %v", err)
	}
}

func TestAPacedTurnIsCheckedBeforeItsChanceComes(t *testing.T) {
	s := must(Opening{Game: "tictactoe", Rules: 1, Seed: "0", Paced: &PacedOpening{}}.Start(games))
	centre := PlayRequest{Tick: 1, Inputs: []game.TimedInput{{Input: 4}}}
	if answer := must(s.Answer(centre)); answer.Tick != 0 || answer.Refused != "" || answer.Frames[0].Cells != nil || len(s.Describe().Keys) != 0 {
		t.Fatalf("without chance, got %+v", answer)
	}
	centre.Chance = []game.Chance{7}
	if answer := must(s.Answer(centre)); answer.Tick != 1 || len(answer.Frames[0].Cells) != 4 {
		t.Fatalf("with chance, got %+v", answer)
	}
	if answer := must(s.Answer(PlayRequest{Tick: 2, Inputs: []game.TimedInput{{Tick: 1, Input: 4}}})); answer.Refused != "b2 is taken" {
		t.Fatalf("a taken cell gave %+v", answer)
	}
}

func TestAWatcherSeesEveryTickOfEachLeg(t *testing.T) {
	chance := []game.Chance{1, 2, 3, 4, 5}
	mode := tetromino.Game().Runs[0].Paced(600, &chance)
	log := must(mode.PlayBot(game.Seed{})).Log()
	truth := must(mode.Playback(game.Seed{}, log))
	s := must(Opening{Game: "tetromino", Rules: 1, Seed: "0", Paced: &PacedOpening{}, Watch: true}.Start(games))
	for _, c := range []struct{ from, to, first uint32 }{{0, 1, 0}, {1, 4, 225}, {4, 5, 480}} {
		asked := PlayRequest{Tick: 120 * c.to, Chance: chance[c.from:c.to]}
		for _, in := range log.Inputs {
			if in.Tick >= 120*c.from && in.Tick < asked.Tick {
				asked.Inputs = append(asked.Inputs, in)
			}
		}
		answer := must(s.Answer(asked))
		if answer.Tick != c.first || len(answer.Frames) != int(asked.Tick-c.first)+1 {
			t.Fatalf("legs %d to %d gave %d frames from %d", c.from, c.to, len(answer.Frames), answer.Tick)
		}
		for i, view := range develop(game.View{}, answer.Frames) {
			if tick := c.first + uint32(i); !reflect.DeepEqual(view, truth.Seek(tick).View()) {
				t.Fatalf("tick %d is shown wrongly", tick)
			}
		}
	}
}
