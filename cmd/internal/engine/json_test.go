package engine

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/cmd/internal/engine/enginetest"
	"github.com/arcade/arcade/internal/testkit"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

func expectLines(t *testing.T, heard string, starts ...string) {
	t.Helper()
	lines := strings.Split(strings.TrimSuffix(heard, "\n"), "\n")
	if len(lines) != len(starts) {
		t.Fatalf("heard %d lines, want %d: %s", len(lines), len(starts), heard)
	}
	for i, start := range starts {
		if !strings.HasPrefix(lines[i], start) {
			t.Errorf("line %d is %.300s\nwant %s", i+1, lines[i], start)
		}
	}
}

func TestAMatchInJSON(t *testing.T) {
	fake := enginetest.New(t, "json", "stray")
	mode, _ := tictactoe.Game().Board("")
	player := (&Command{Args: fake.Args, Game: "tictactoe", Options: []game.Option{{Key: "depth", Value: "3"}}, MoveTime: time.Minute}).Start(mode)
	board := mode.Start()
	for _, reply := range []string{"b2", "c3"} {
		move, err := player.Move(t.Context(), board, Clock{})
		if err != nil || board.Play(move) != nil || board.Play(reply) != nil {
			t.Fatalf("%q after %q: %v", move, board.Log, err)
		}
	}
	player.Finish(t.Context(), Result{"loss", "time", board.Moves()})
	expectLines(t, fake.Heard()[0],
		`{"type":"start","protocol":1,"game":"tictactoe","mode":"classic","options":{"depth":"3"}}`,
		`{"type":"turn","side":"first","moves":[],"legal":["a1","b1",`,
		`{"type":"turn","side":"first","moves":["a1","b2"],"legal":["b1","c1","a2","c2","a3","b3","c3"],"view":{"grid":{"rows":3,"columns":3,"cells":[1,0,0,0,2,0,0,0,0]}`,
		`{"type":"end","result":"loss","reason":"time","moves":["a1","b2","b1","c3"]}`)
	if !strings.Contains(fake.Heard()[0], `"time_ms":60000}`) {
		t.Errorf("no time in %s", fake.Heard()[0])
	}
}

func TestJSONInPlaceOfTheGamesOwnProtocol(t *testing.T) {
	player := (&Command{Args: enginetest.New(t, "json", "outside").Args, JSON: true, MoveTime: time.Minute}).Start(standard)
	defer player.Close(t.Context())
	_, err := player.Move(t.Context(), after(t, ""), Clock{})
	expectFailure(t, err, IllegalMove, "answered the move 7, which is not one of the texts")
}

func startRun(t *testing.T, mode *game.RunMode, habits ...string) (*Runner, enginetest.Engine) {
	fake := enginetest.New(t, append(habits, "json")...)
	runner, err := (&Command{Args: fake.Args, Game: "tetromino", MoveTime: time.Minute}).StartRun(t.Context(), mode)
	if err != nil {
		t.Fatal(err)
	}
	return runner, fake
}

func TestARunInJSONSitsOutTicks(t *testing.T) {
	mode, _ := tetromino.Game().Run("")
	runner, fake := startRun(t, mode, "stray")
	recorder := mode.Record(game.Seed{1})
	for tick := range uint32(5) {
		inputs, err := runner.Inputs(t.Context(), tick, recorder.Run())
		if err != nil || recorder.Step(inputs) != nil {
			t.Fatalf("tick %d: %v", tick, err)
		}
	}
	runner.Close(t.Context(), 5, 9)
	if got := fmt.Sprint(recorder.Log().Inputs); got != "[{0 0} {4 0}]" || fake.Alive() != 0 {
		t.Errorf("the inputs are %s, and %d engines are left", got, fake.Alive())
	}
	expectLines(t, fake.Heard()[0],
		`{"type":"start","protocol":1,"game":"tetromino","mode":"classic","options":{},"tick_ms":`,
		`{"type":"turn","tick":0,"score":0,"view":{"grid":`, `{"type":"turn","tick":4,`, `{"type":"end","tick":5,"score":9}`)
}

func TestARunOfTurnsAsksEveryTurn(t *testing.T) {
	mode, _ := tictactoe.Game().Run("")
	runner, _ := startRun(t, mode)
	defer runner.Close(t.Context(), 0, 0)
	for recorder := mode.Record(game.Seed{1}); !recorder.Over(); {
		inputs, err := runner.Inputs(t.Context(), recorder.Log().Ticks, recorder.Run())
		if err != nil || recorder.Step(inputs) != nil {
			t.Fatalf("%v: %v", inputs, err)
		}
	}
}

func TestFailuresInARun(t *testing.T) {
	mode, _ := tetromino.Game().Run("")
	for habit, want := range map[string]FailureKind{"outside": IllegalMove, "crash": Crash} {
		runner, fake := startRun(t, mode, habit)
		_, err := runner.Inputs(t.Context(), 0, mode.Start(game.Seed{}))
		expectFailure(t, err, want, "the engine")
		testkit.Eventually(t, "no process is left", func() bool { return fake.Alive() == 0 })
		runner.Close(t.Context(), 0, 0)
	}
}
