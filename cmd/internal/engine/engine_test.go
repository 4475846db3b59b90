package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/cmd/internal/engine/enginetest"
	"github.com/arcade/arcade/internal/testkit"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
)

func TestMain(m *testing.M) {
	enginetest.Main()
	os.Exit(m.Run())
}

var standard, _ = gomoku.Game().Board("standard")

func after(t *testing.T, moves string) *game.Board {
	t.Helper()
	board, err := standard.Replay(strings.Fields(moves))
	if err != nil {
		t.Fatal(err)
	}
	return board
}

func start(t *testing.T, habits ...string) (*Instance, enginetest.Engine) {
	fake := enginetest.New(t, habits...)
	player := (&Command{Args: fake.Args, MoveTime: 30 * time.Second}).Start(standard)
	t.Cleanup(func() { player.Close(t.Context()) })
	return player, fake
}

func expectMove(t *testing.T, player *Instance, moves, want string) {
	t.Helper()
	if got, err := player.Move(t.Context(), after(t, moves), Clock{}); got != want || err != nil {
		t.Fatalf("after %q: %q, %v; want %s", moves, got, err, want)
	}
}

func TestConversation(t *testing.T) {
	for _, habits := range []string{"", "cr", "lf", "chatty", "chatty cr", "stray"} {
		player, fake := start(t, habits)
		expectMove(t, player, "", "a1")
		expectMove(t, player, "a1 b1", "c1")
		player.Close(t.Context())
		const times = "INFO timeout_turn 30000|INFO time_left 2147483647|"
		want := strings.ReplaceAll("START 15|INFO max_memory 367001600|INFO rule 1|INFO timeout_match 0|"+times+"BEGIN|"+times+"TURN 1,0|", "|", "\r\n")
		if heard := fake.Heard(); len(heard) != 1 || strings.TrimSuffix(heard[0], "END\r\n") != want {
			t.Errorf("%q heard %q", habits, heard)
		}
	}
}

func TestResumingAndTakebacksShowTheBoard(t *testing.T) {
	player, fake := start(t)
	expectMove(t, player, "a1 b1 h8", "c1")
	expectMove(t, player, "a1 b1 h8 c1 d1", "e1")
	expectMove(t, player, "a1 b1 c1", "d1")
	heard := fake.Heard()
	if len(heard) != 2 || !strings.Contains(heard[0], "BOARD\r\n0,0,2\r\n1,0,1\r\n7,7,2\r\nDONE\r\n") ||
		!strings.HasSuffix(heard[1], "BOARD\r\n0,0,2\r\n1,0,1\r\n2,0,2\r\nDONE\r\n") || fake.Alive() != 1 {
		t.Errorf("%d alive, heard %q", fake.Alive(), heard)
	}
}

func TestMisbehaviour(t *testing.T) {
	for habit, want := range map[string]struct {
		kind FailureKind
		text string
	}{
		"crash":        {Crash, `the engine ended with no answer (exit status 3); its standard error ends with "out of stones"`},
		"hang":         {Hang, "the engine gave no answer in"},
		"mute":         {Hang, "the engine gave no answer in"},
		"flood":        {Crash, "the engine flooded its output"},
		"flood-line":   {Crash, "the engine flooded its output"},
		"flood-stderr": {Crash, "the engine flooded its output"},
		"outside":      {IllegalMove, "the engine played 99,0, but the board runs from 0,0 to 14,14"},
		"corner":       {IllegalMove, "the engine made an illegal move: a1 is taken"},
	} {
		t.Run(habit, func(t *testing.T) {
			player, fake := start(t, habit, "parent")
			testkit.Eventually(t, "it has a child", func() bool { return fake.Alive() == 2 })
			var clock Clock
			if want.kind == Hang {
				clock = Clock{PerMove: time.Second, Deadline: time.Now().Add(200 * time.Millisecond)}
			}
			_, err := player.Move(t.Context(), after(t, "a1"), clock)
			expectFailure(t, err, want.kind, want.text)
			testkit.Eventually(t, "no process is left", func() bool { return fake.Alive() == 0 })
		})
	}
}

func expectFailure(t *testing.T, err error, kind FailureKind, text string) {
	t.Helper()
	if failure, is := errors.AsType[*Failure](err); !is || failure.Kind != kind || !strings.Contains(err.Error(), text) {
		t.Errorf("got %#v (%[1]v), want kind %d and %s", err, kind, text)
	}
}

func TestASecondAnswerIsNotTheNextMove(t *testing.T) {
	player, _ := start(t, "twice")
	expectMove(t, player, "", "f6")
	testkit.Eventually(t, "it has answered again", func() bool { return len(player.process.answers) > 0 })
	if _, err := player.Move(t.Context(), after(t, "f6 a1"), Clock{}); err == nil || !strings.Contains(err.Error(), "not asked") {
		t.Errorf("got %v", err)
	}
}

func TestCloseKillsAnEngineThatStays(t *testing.T) {
	player, fake := start(t, "stubborn", "parent")
	expectMove(t, player, "", "a1")
	player.Close(t.Context())
	if heard := fake.Heard(); !strings.HasSuffix(heard[0], "END\r\n") {
		t.Errorf("heard %q", heard)
	}
	testkit.Eventually(t, "no process is left", func() bool { return fake.Alive() == 0 })
}

func TestAnInterruptedEngineIsReplaced(t *testing.T) {
	player, _ := start(t, "mute")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := player.Move(ctx, after(t, ""), Clock{}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	player.command.Args = enginetest.New(t).Args
	expectMove(t, player, "a1", "b1")
}

func TestCheck(t *testing.T) {
	small := Command{Args: enginetest.New(t, "small").Args}
	if err := small.Check(t.Context(), standard); err != nil {
		t.Error(err)
	}
	large, _ := gomoku.Game().Board("freestyle")
	if err := small.Check(t.Context(), large); err == nil || !strings.Contains(err.Error(), `freestyle: the engine refused with "ERROR unsupported size"`) {
		t.Errorf("got %v", err)
	}
	missing := Command{Args: []string{filepath.Join(t.TempDir(), "none")}}
	if err := missing.Check(t.Context(), standard); err == nil || !strings.Contains(err.Error(), "did not start") {
		t.Errorf("got %v", err)
	}
}

func TestSplit(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("my engine.exe", nil, 0o755); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string][]string{
		"./my engine.exe":                 {"./my engine.exe"},
		`"./my engine.exe" -w 'a b'  c""`: {"./my engine.exe", "-w", "a b", "c"},
	} {
		if got, err := Split(line); !slices.Equal(got, want) {
			t.Errorf("%s is %q, %v", line, got, err)
		}
	}
	for line, want := range map[string]string{" ": "empty", `"open`: "open quote", "./none -x": "cannot be run", "my engine.exe": "write ./my engine.exe"} {
		if _, err := Split(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", line, err, want)
		}
	}
}

func TestPlan(t *testing.T) {
	const s, ms = time.Second, time.Millisecond
	now := time.Now()
	for name, c := range map[string]struct {
		clock          Clock
		left, moveTime time.Duration
		want           game.Budget
		limit          time.Duration
	}{
		"no clock":       {Clock{}, 0, 0, game.Budget{Move: 5 * s}, 15 * s},
		"a total":        {Clock{Total: 300 * s}, 101 * s, 0, game.Budget{Move: 4 * s, Match: 300 * s, Left: 100 * s}, 13 * s},
		"an increment":   {Clock{Total: 300 * s, Increment: 3 * s}, 101 * s, 0, game.Budget{Move: 7 * s, Match: 300 * s, Left: 100 * s}, 19 * s},
		"time trouble":   {Clock{Total: 300 * s, Increment: 9 * s}, 3 * s, 0, game.Budget{Move: s, Match: 300 * s, Left: 2 * s}, 2500 * ms},
		"in the margin":  {Clock{PerMove: s}, 400 * ms, 0, game.Budget{Move: 200 * ms, Left: 200 * ms}, 300 * ms},
		"for each move":  {Clock{PerMove: 30 * s}, 30 * s, 0, game.Budget{Move: 29 * s, Left: 29 * s}, 29500 * ms},
		"a long clock":   {Clock{PerMove: 7200 * s}, 7200 * s, 0, game.Budget{Move: 5 * s, Left: 7199 * s}, 15 * s},
		"both limits":    {Clock{Total: 120 * s, PerMove: 5 * s, TotalLeft: 101 * s}, 5 * s, 0, game.Budget{Move: 4 * s, Match: 120 * s, Left: 100 * s}, 4500 * ms},
		"both, late":     {Clock{Total: 120 * s, PerMove: 5 * s, TotalLeft: 17 * s}, 5 * s, 0, game.Budget{Move: 2 * s, Match: 120 * s, Left: 16 * s}, 4500 * ms},
		"a first move":   {Clock{PerMove: 3 * s}, 10 * s, 0, game.Budget{Move: 2 * s, Left: 2 * s}, 9 * s},
		"first, a total": {Clock{Total: 51 * s, TotalLeft: 51 * s}, 10 * s, 0, game.Budget{Move: 2 * s, Match: 51 * s, Left: 50 * s}, 9 * s},
		"told move time": {Clock{PerMove: 30 * s}, 30 * s, 2 * s, game.Budget{Move: 2 * s, Left: 29 * s}, 9 * s},
	} {
		if c.left != 0 {
			c.clock.Deadline = now.Add(c.left)
		}
		if got, limit := (&Command{Margin: s, MoveTime: c.moveTime}).plan(c.clock, now); got != c.want || limit != c.limit {
			t.Errorf("%s: %+v and %s, want %+v and %s", name, got, limit, c.want, c.limit)
		}
	}
}
