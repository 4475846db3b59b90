package stepper

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

var games = game.Set{tictactoe.Game(), gomoku.Game(), snake.Game(), tetromino.Game()}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func codeOf(err error) Code {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Code
	}
	return ""
}

// develop turns frames into views, as the page does.
func develop(view game.View, frames []frame) (views []game.View) {
	for _, f := range frames {
		earlier := view.Grid.Cells
		if f.View != nil {
			view = *f.View
		}
		view.Grid.Cells = make([]int, view.Grid.Rows*view.Grid.Columns)
		copy(view.Grid.Cells, earlier)
		for pair := range slices.Chunk(f.Cells, 2) {
			view.Grid.Cells[pair[0]] = pair[1]
		}
		views = append(views, view)
	}
	return views
}

// wantTrue fails unless frames, from a tick on, are what the inputs really lead to.
func wantTrue(t *rapid.T, mode *game.RunMode, inputs []game.TimedInput, tick uint32, before game.View, frames []frame) {
	for i, view := range develop(before, frames) {
		log := game.Log{Ticks: tick + uint32(i)}
		log.Inputs = slices.DeleteFunc(slices.Clone(inputs), func(in game.TimedInput) bool { return in.Tick >= log.Ticks })
		run := must(mode.Replay(game.Seed{}, log))
		if !reflect.DeepEqual(view, run.View()) || frames[i].Score != run.Score() || frames[i].Over != run.Over() {
			t.Fatalf("tick %d is shown as %+v, but is %+v", log.Ticks, view, run.View())
		}
	}
}

func TestEveryFrameIsWhatAReplayGives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := rapid.SampledFrom(games[2:]).Draw(t, "game")
		mode, open := &g.Runs[0], Opening{Game: g.Name, Rules: g.Rules, Seed: "0"}
		s := must(open.Start(games))
		s.Local = rapid.Bool().Draw(t, "local")
		var inputs []game.TimedInput
		var asked PlayRequest
		for range 4 {
			asked.Inputs = nil
			for range rapid.IntRange(0, 3).Draw(t, "inputs") {
				asked.Tick += rapid.Uint32Range(0, 4).Draw(t, "wait")
				asked.Inputs = append(asked.Inputs, game.TimedInput{Tick: asked.Tick, Input: game.Input(rapid.IntRange(0, mode.Inputs-1).Draw(t, "input"))})
			}
			inputs = append(inputs, asked.Inputs...)
			answer := must(s.Answer(asked))
			if ended := answer.Frames[len(answer.Frames)-1].Over; !ended && (answer.Tick != asked.Tick || len(answer.Frames) != 1+int(s.lookahead())) {
				t.Fatalf("asked for tick %d, and got %d frames from %d", asked.Tick, len(answer.Frames), answer.Tick)
			}
			forked := len(answer.Frames) - 1
			if s.Local {
				forked = min(forked, 1)
			}
			if want := forked * len(mode.Keys); g.Name == "snake" && len(answer.Forks) != want {
				t.Fatalf("got %d forks, want %d", len(answer.Forks), want)
			}
			wantTrue(t, mode, inputs, answer.Tick, game.View{}, answer.Frames)
			for _, fork := range answer.Forks {
				more := append(slices.Clone(inputs), game.TimedInput{Tick: fork.Tick, Input: fork.Input})
				wantTrue(t, mode, more, fork.Tick+1, develop(game.View{}, answer.Frames)[fork.Tick-answer.Tick], fork.Frames)
			}
		}

		open.Log = mode.Encode(s.recorder.Log())
		resumed := must(must(open.Start(games)).Answer(PlayRequest{Tick: s.tick()}))
		wantTrue(t, mode, s.recorder.Log().Inputs, s.tick(), game.View{}, resumed.Frames)
	})
}

func TestAReplaySeeksBothWaysAndStopsAtTheEnd(t *testing.T) {
	mode := must(snake.Game().Run("fast"))
	log := game.Log{Ticks: 20, Inputs: []game.TimedInput{{Tick: 5, Input: 2}}}
	s := must(Opening{Game: "snake", Mode: "fast", Rules: 1, Seed: "0", Log: mode.Encode(log), Replay: true}.Start(games))
	truth := must(mode.Playback(game.Seed{}, log))
	for _, c := range []struct{ asked, tick, frames uint32 }{{15, 15, 6}, {2, 2, 11}, {1 << 31, 20, 1}} {
		answer := must(s.Answer(PlayRequest{Tick: c.asked}))
		if answer.Tick != c.tick || len(answer.Frames) != int(c.frames) || !reflect.DeepEqual(develop(game.View{}, answer.Frames)[0], truth.Seek(c.tick).View()) {
			t.Errorf("asked for tick %d, and got %d frames from %d", c.asked, len(answer.Frames), answer.Tick)
		}
	}
}

func TestARefusedTurnChangesNothing(t *testing.T) {
	s := must(Opening{Game: "tictactoe", Rules: 1, Seed: "0"}.Start(games))
	first := must(s.Answer(PlayRequest{Tick: 1, Inputs: []game.TimedInput{{Tick: 0, Input: 4}}}))
	again := must(s.Answer(PlayRequest{Tick: 2, Inputs: []game.TimedInput{{Tick: 1, Input: 4}}}))
	if again.Tick != 1 || again.Refused != "b2 is taken" || !reflect.DeepEqual(again.Frames, first.Frames) {
		t.Fatalf("got %+v", again)
	}
	if undone := must(s.Answer(PlayRequest{Tick: 2, Inputs: []game.TimedInput{{Tick: 1, Input: 9}}})); undone.Tick != 2 || undone.Frames[0].Cells != nil {
		t.Fatalf("the undo gave %+v", undone)
	}
}

func TestARunEndsAtItsLimit(t *testing.T) {
	short := snake.Game()
	short.Runs[0].MaxTicks, short.Runs[0].Tick = 6, time.Millisecond
	s := must(Opening{Game: "snake", Rules: 1, Seed: "0"}.Start(game.Set{short}))
	if frames := must(s.Answer(PlayRequest{})).Frames; len(frames) != 7 || !frames[6].Over {
		t.Fatalf("got %d frames", len(frames))
	}
	if answer := must(s.Answer(PlayRequest{Tick: 1 << 31})); answer.Tick != 6 || !answer.Frames[0].Over {
		t.Fatalf("got %+v", answer)
	}
}

func TestBadMessagesAreRefused(t *testing.T) {
	good := Opening{Game: "snake", Rules: 1, Seed: "0", Log: []byte{3}}
	for _, c := range []struct {
		open  Opening
		asked PlayRequest
		words string
	}{
		{Opening{Game: "chess", Rules: 1}, PlayRequest{}, "does not know"},
		{Opening{Game: "snake", Mode: "fats", Rules: 1}, PlayRequest{}, "fast"},
		{Opening{Game: "snake", Rules: 1, Seed: "xyz"}, PlayRequest{}, "hexadecimal"},
		{Opening{Game: "snake", Rules: 1, Seed: "0", Log: []byte{0x80}}, PlayRequest{}, "cut short"},
		{Opening{Game: "snake", Rules: 1, Seed: "0", Log: []byte{99}, Replay: true}, PlayRequest{}, "the run is over"},
		{good, PlayRequest{Tick: 2}, "has reached tick 3"},
		{good, PlayRequest{Tick: 4, Inputs: []game.TimedInput{{Tick: 2}}}, "comes after tick 3"},
		{good, PlayRequest{Tick: 4, Inputs: []game.TimedInput{{Tick: 5}}}, "has reached tick 5"},
		{good, PlayRequest{Tick: 4, Inputs: []game.TimedInput{{Tick: 4, Input: 4}}}, "no input 4"},
	} {
		s, err := c.open.Start(games)
		if err == nil {
			_, err = s.Answer(c.asked)
		}
		if err == nil || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%+v and %+v gave the error %v, want one with %q", c.open, c.asked, err, c.words)
		}
	}
}

// FuzzMessages sends an opening and then requests, one a line.
func FuzzMessages(f *testing.F) {
	requests := `{"tick":2,"inputs":[{"tick":1,"input":1}]}` + "\n" + `{"tick":9,"inputs":[{"tick":2,"input":0},{"tick":9,"input":2}]}`
	for _, g := range games {
		f.Add(`{"game":"`+g.Name+`","rules":1,"seed":"7"}`, requests)
	}
	f.Add(`{"game":"snake","rules":1,"seed":"7","replay":true}`, requests)
	f.Fuzz(func(t *testing.T, first, rest string) {
		var open Opening
		if json.Unmarshal([]byte(first), &open) != nil {
			return
		}
		s, err := open.Start(games)
		for line := range strings.Lines(rest) {
			var asked PlayRequest
			if err != nil || json.Unmarshal([]byte(line), &asked) != nil {
				break
			}
			var answer PlayReply
			if answer, err = s.Answer(asked); err == nil && (len(answer.Frames) == 0 || answer.Tick > asked.Tick) {
				t.Fatalf("%s is answered with %d frames from tick %d", line, len(answer.Frames), answer.Tick)
			}
		}
		if err != nil && codeOf(err) == "" {
			t.Fatalf("the refusal %q has no code", err)
		}
		// Whatever a browser was allowed to play, a validator must accept.
		if s != nil && s.recorder != nil {
			if _, err := s.mode.Replay(must(game.ParseSeed(open.Seed)), s.recorder.Log()); err != nil {
				t.Fatal(err)
			}
		}
	})
}
