package engine

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/cmd/internal/engine/enginetest"
	"github.com/arcade/arcade/internal/testkit"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
)

func TestASuggestionIsPlayed(t *testing.T) {
	player, fake := start(t, "suggest")
	expectMove(t, player, "a1", "b1")
	if heard := fake.Heard()[0]; !strings.HasSuffix(heard, "TURN 0,0\r\nPLAY 1,0\r\n") {
		t.Errorf("heard %q", heard)
	}
}

func TestAStrayLineExplainsASilence(t *testing.T) {
	player, _ := start(t, "nonsense")
	failed := make(chan error)
	go func() {
		_, err := player.Move(t.Context(), after(t, ""), Clock{})
		failed <- err
	}()
	testkit.Eventually(t, "it has spoken", func() bool {
		player.process.mutex.Lock()
		defer player.process.mutex.Unlock()
		return player.process.lastRemark != ""
	})
	player.process.kill()
	expectFailure(t, testkit.Receive(t, "the move fails", failed), Crash, `its last line was "pawn to e4\x1b[2J"`)
}

func TestOptions(t *testing.T) {
	fake := enginetest.New(t)
	command := Command{Args: fake.Args, Options: []game.Option{{Key: "thread_num", Value: "2"}, {Key: "max_memory", Value: "0"}}}
	if err := command.Check(t.Context(), standard); err != nil {
		t.Fatal(err)
	}
	if heard := fake.Heard()[0]; !strings.HasPrefix(heard, "START 15\r\nINFO max_memory 0\r\nINFO thread_num 2\r\n") {
		t.Errorf("heard %q", heard)
	}
	command.Options[0].Key = "timeout_turn"
	expectFailure(t, command.Check(t.Context(), standard), Crash, "timeout_turn follows from the mode and the clock")
}

func TestAnEngineFindsItsOwnFilesAndThoseOfItsCommand(t *testing.T) {
	fake := enginetest.New(t, "files")
	t.Chdir(t.TempDir())
	makeFiles(t, "engines/one/weights", "nets/big", "book.txt")
	if err := os.Symlink(fake.Args[0], "engines/one/pbrain"); err != nil {
		t.Skip(err)
	}
	command := Command{Args: slices.Concat([]string{"engines/one/pbrain"}, fake.Args[1:], []string{"nets/big", "--book=book.txt"})}
	if err := command.Check(t.Context(), standard); err != nil {
		t.Error(err)
	}
	command.Args[0] = fake.Args[0]
	expectFailure(t, command.Check(t.Context(), standard), Crash, "weights")
}

func makeFiles(t *testing.T, names ...string) {
	for _, name := range names {
		_ = os.MkdirAll(filepath.Dir(name), 0o700)
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestOwnFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	here, _ := os.Getwd()
	makeFiles(t, "a/pbrain", "a/bot.py", "nets/big", "local")
	for line, want := range map[string]string{
		"a/pbrain -d 3 --log=nets/new x/y": "a: @/a/pbrain -d 3 --log=@/nets/new x/y",
		"python3 -u a/bot.py nets":         "a: python3 -u @/a/bot.py @/nets",
		"python3 -m bot nets/big":          ": python3 -m bot nets/big",
		"./local nets/big":                 ": ./local nets/big",
	} {
		folder, args := ownFolder(strings.Fields(line))
		if got := filepath.ToSlash(strings.ReplaceAll(folder+": "+strings.Join(args, " "), here, "@")); got != want {
			t.Errorf("%s is run as %q, want %q", line, got, want)
		}
	}
}

func TestTheLogHasEveryLineFromTheStart(t *testing.T) {
	dir := t.TempDir()
	player := (&Command{Args: enginetest.New(t, "crash", "chatty").Args, LogDir: dir, Player: "ann"}).Start(standard)
	testkit.Receive(t, "it has loaded", player.Loaded())
	player.LogAs("match-7")
	_, _ = player.Move(t.Context(), after(t, "h8"), Clock{})
	player.Close(t.Context())
	log, err := os.ReadFile(filepath.Join(dir, "match-7.log"))
	want := `(?s)^\d\d:\d\d:\d\d.\d{3} ann > START 15\n.* ann < MESSAGE depth 1,1\n.* ann < OK\n.* ann > TURN 7,7\n.* ann ! out of stones\n.* ann # the engine ended with no answer`
	if !regexp.MustCompile(want).Match(log) {
		t.Errorf("%v:\n%s", err, log)
	}
}

func TestAnEngineThatExitedWhileItWaitedIsStartedAgain(t *testing.T) {
	player, _ := start(t)
	testkit.Receive(t, "it has loaded", player.Loaded())
	player.process.kill()
	testkit.Receive(t, "it has gone", player.process.gone)
	player.Revive()
	expectMove(t, player, "", "a1")
}

func TestSwap2OnBothSides(t *testing.T) {
	mode := &gomoku.Swap2().Boards[0]
	fakes := [3]enginetest.Engine{game.First: enginetest.New(t), game.Second: enginetest.New(t)}
	var players [3]*Instance
	for _, side := range []game.Side{game.First, game.Second} {
		players[side] = (&Command{Args: fakes[side].Args, MoveTime: time.Minute}).Start(mode)
		defer players[side].Close(t.Context())
	}
	board := mode.Start()
	for board.Plies < 11 {
		if move, err := players[board.Turn()].Move(t.Context(), board, Clock{}); err != nil || board.Play(move) != nil {
			t.Fatalf("%q after %q: %v", move, board.Log, err)
		}
	}
	if board.Log != "h8 i8 j10 i9 i7 white g9 a1 b1 c1 d1" {
		t.Errorf("the game is %s", board.Log)
	}
	if heard := fakes[game.First].Heard(); len(heard) != 1 || strings.Count(heard[0], "SWAP2BOARD") != 2 || !strings.HasSuffix(heard[0], "TURN 2,0\r\n") {
		t.Errorf("the opener heard %q", heard)
	}
}
