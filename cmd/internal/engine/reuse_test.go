package engine

import (
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/cmd/internal/engine/enginetest"
	"github.com/arcade/arcade/internal/testkit"
	"github.com/arcade/arcade/x/gomoku"
)

func TestWhichEnginesPlayAnotherMatch(t *testing.T) {
	for _, c := range []struct {
		name     string
		habits   []string
		fresh    bool
		want     int // processes for three matches
		restart  string
		restarts int
	}{
		{"one that restarts", []string{"restarts", "stray"}, false, 1, "RESTART", 3},
		{"one that does not know the command is asked once", nil, false, 3, "RESTART", 1},
		{"one that ignores it too", []string{"deaf"}, false, 3, "RESTART", 1},
		{"one that is to be fresh", []string{"restarts"}, true, 3, "RESTART", 0},
		{"a reusable one in JSON", []string{"json", "restarts"}, false, 1, `"type":"start"`, 4},
		{"any other in JSON", []string{"json"}, false, 3, `"type":"start"`, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			fake := enginetest.New(t, c.habits...)
			command := &Command{Args: fake.Args, JSON: c.restart != "RESTART", Fresh: c.fresh, MoveTime: time.Minute}
			for range 3 {
				player := command.Start(standard)
				// It takes the first free cell, so it must have forgotten the match before.
				expectMove(t, player, "", "a1")
				player.Finish(t.Context(), Result{Result: "win"})
			}
			command.StopSpares()
			heard := fake.Heard()
			if got := strings.Count(strings.Join(heard, ""), c.restart); len(heard) != c.want || got != c.restarts || fake.Alive() != 0 {
				t.Errorf("%d processes, of which %d live, heard %s %d times: %q", len(heard), fake.Alive(), c.restart, got, heard)
			}
			for _, said := range heard {
				if !command.JSON && !strings.HasSuffix(said, "END\r\n") {
					t.Errorf("it was not asked to exit: %q", said)
				}
			}
		})
	}
}

func TestASpareServesOnlyItsModeAndDoesNotWaitForEver(t *testing.T) {
	t.Parallel()
	fake := enginetest.New(t, "restarts")
	command := &Command{Args: fake.Args, MoveTime: time.Minute}
	first := command.Start(standard)
	expectMove(t, first, "", "a1")
	first.Finish(t.Context(), Result{})

	renju, _ := gomoku.Game().Board("renju")
	if err := command.Check(t.Context(), renju); err != nil || len(fake.Heard()) != 2 {
		t.Errorf("another mode had no process of its own: %v, %q", err, fake.Heard())
	}
	testkit.Eventually(t, "the spare exits", func() bool { return fake.Alive() == 0 })
}

func TestAnEngineThatFailedPlaysNoOtherMatch(t *testing.T) {
	fake := enginetest.New(t, "restarts", "outside")
	command := &Command{Args: fake.Args, MoveTime: time.Minute}
	player := command.Start(standard)
	_, err := player.Move(t.Context(), after(t, ""), Clock{})
	expectFailure(t, err, IllegalMove, "99,0")
	if player.Finish(t.Context(), Result{}); fake.Alive() != 0 {
		t.Error("it was kept")
	}
}
