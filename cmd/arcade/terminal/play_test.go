//go:build unix

package terminal

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
)

func playingHome(t *testing.T, accounts string) (harness.Home, *harness.Server) {
	t.Parallel()
	h := harness.NewHome(t)
	return h, h.Serve("dev", "--port", "0", "--accounts", accounts)
}

func savedRuns(h harness.Home) []string {
	files, _ := filepath.Glob(filepath.Join(h.Dir, "runs", "*.json"))
	return files
}

// dropPiece starts a run of falling blocks, and returns the score after one drop.
func dropPiece(x *terminal) uint64 {
	x.t.Helper()
	x.on("Any key starts", "v")
	score, _ := strconv.ParseUint(x.see(`Score +([1-9]\d*)`), 10, 64)
	return score
}

func TestFromTheMenuToTheLeaderboard(t *testing.T) {
	h, _ := playingHome(t, "alice,bob")
	x := inTerminal(h, "play")
	x.on(`(?s)1\. Play.*2\. Rules.*3\. Keys.*4\. Leaderboards.*Quit`, "2")
	x.on("Rules · which game", "3")
	x.on("Steer the snake", "qq3")
	x.on("enter/v drop", "q1")
	x.on("Play · which game", "3")
	x.on("which mode", keyDown+"\r")
	x.on("Who plays", "2")
	// Up would hit the wall, so it only starts the run, and the snake goes on to the far one.
	x.on("Any key starts", keyUp)
	x.on(`(?s)Game over.*hit the wall.*rank 1 of 1`, "r")
	x.on(`(?s)To beat.*your best.*Any key starts`, keyDown+keyLeft+keyUp)
	x.on(`(?s)Game over.*rank 1 of 1`, "l")
	x.on(`1 +bob +\d+ +[24] `, "\r")
	x.on(`(?s)Snake · fast · replay.*tick \d+/\d+`, keyCtrlC)
	x.ends(0)
	x.see(`Run \d+: snake fast, score (0, no points yet|[1-9]\d+, a new best)`)
	if first := harness.Read[row.Page[row.Run]](h, "history", "--runs", "--as", "bob").Rows[1]; first.Ticks != 30 {
		t.Errorf("the first run ended at tick %d, and not at the far wall", first.Ticks)
	}
}

func TestEveryWayOutSendsTheRun(t *testing.T) {
	h, _ := playingHome(t, "alice")
	ways := []func(x *terminal){
		func(x *terminal) { x.send(keyEsc) },
		func(x *terminal) { x.send(keyCtrlC) },
		func(x *terminal) { _ = x.command.Process.Signal(syscall.SIGTERM) },
		func(x *terminal) { _ = x.command.Process.Signal(syscall.SIGHUP) },
	}
	for i, leave := range ways {
		x := inTerminal(h, "play", "tetris")
		score := dropPiece(x)
		leave(x)
		x.ends(0)
		runs := harness.Read[row.Page[row.Run]](h, "history", "--runs").Rows
		if len(runs) != i+1 || runs[0].Score != score || !runs[0].Ranked || len(savedRuns(h)) != i+1 {
			t.Fatalf("way %d: a score of %d left %+v and the files %q", i, score, runs, savedRuns(h))
		}
	}
	if out := h.Run("submit"); out != "" {
		t.Errorf("sent runs were sent again: %s", out)
	}
}

func TestAClosedWindowSendsTheRun(t *testing.T) {
	h, _ := playingHome(t, "alice")
	x := inTerminal(h, "play", "tetromino")
	score := dropPiece(x)
	x.hangUp()
	x.wait()
	if best := harness.Read[row.Ranking[row.Score]](h, "top", "tetromino").Rows; len(best) != 1 || best[0].Score != score {
		t.Errorf("the leaderboard is %+v, want a score of %d", best, score)
	}
}

func TestAKilledRunIsSentFromItsCheckpoint(t *testing.T) {
	h, _ := playingHome(t, "alice")
	x := inTerminal(h, "play", "tetromino")
	score := dropPiece(x)
	testkit.Eventually(t, "the run is on disk", func() bool { return len(savedRuns(h)) == 1 })
	if out := h.Run("submit"); out != "" {
		t.Fatalf("a run in progress was sent: %s", out)
	}
	_ = x.command.Process.Kill()
	x.wait()
	// A new ticket would void the old one, so the old run must go first.
	h.Run("play", "tetromino", "--bot", "--no-submit")
	if best := harness.Read[row.Ranking[row.Score]](h, "top", "tetromino").Rows; len(best) != 1 || best[0].Score != score {
		t.Errorf("the leaderboard is %+v, want a score of %d", best, score)
	}
}

func TestASecondWindowDoesNotUnrankARun(t *testing.T) {
	h, _ := playingHome(t, "alice")
	x := inTerminal(h, "play", "tetromino", "--mode", "narrow")
	dropPiece(x)
	h.Refuses("in another window", "play", "tetromino", "--mode", "narrow", "--bot")
	x.send(keyEsc)
	x.see(`a new best: rank 1 of 1`)

	// A ticket that this home left unplayed is replaced with no question, and another device's is not.
	for range 2 {
		x = inTerminal(h, "play", "snake")
		x.on("Any key starts", keyEsc)
		x.ends(0)
	}
	if err := os.RemoveAll(filepath.Join(h.Dir, "runs")); err != nil {
		t.Fatal(err)
	}
	x = inTerminal(h, "play", "snake")
	x.on(`(?s)You began a run of this mode elsewhere.*1\. Start a new run here`, "1")
	x.see("Any key starts")
}

func TestARunOutlivesItsNode(t *testing.T) {
	h, node := playingHome(t, "alice")
	x := inTerminal(h, "play", "tetromino", "--mode", "narrow")
	score := dropPiece(x)
	node.Kill()
	x.send(keyEsc)
	x.ends(1)
	x.see(`"arcade submit" sends it later`)

	x = inTerminal(h, "play", "snake")
	x.on(`(?s)cannot reach the node.*2\. Play unranked`, "2")
	x.on(`(?s)unranked.*Any key starts`, keyEsc)
	x.ends(0)

	h.Serve("dev", "--port", "0", "--accounts", "alice")
	if sent := harness.Read[row.Run](h, "submit"); sent.Score != score || !sent.Ranked {
		t.Errorf("a score of %d was sent as %+v", score, sent)
	}
}

func TestThePassphraseIsAskedBeforeTheScreen(t *testing.T) {
	_, node := playingHome(t, "alice")
	h := harness.NewHome(t)
	create := h.Command("account", "create", "carol", "--node", node.URL)
	create.Env = append(create.Env, "ARCADE_PASSPHRASE=open sesame")
	if _, stderr, status := harness.TryCommand(create); status != 0 {
		t.Fatalf("status %d: %s", status, stderr)
	}
	playKeys, _ := filepath.Glob(filepath.Join(h.Dir, "keys", "*play*"))
	for _, key := range playKeys {
		if err := os.Remove(key); err != nil {
			t.Fatal(err)
		}
	}
	x := inTerminal(h, "play", "snake", "--node", node.URL)
	x.on("Passphrase of carol", "open sesame\r")
	x.on("Any key starts", keyDown+keyLeft)
	x.on("rank 1 of 1", keyEsc)
	x.ends(0)
}

func TestPauseResizeAndNoColour(t *testing.T) {
	t.Parallel()
	colour := regexp.MustCompile(`\x1b\[(\d+;)*(3[0-8]|4[0-8]|9[0-7])[;m]`)
	h := harness.NewHome(t)
	command := h.Command("play", "tetromino", "--offline")
	command.Env = append(command.Env, "NO_COLOR=1")
	x := openTerminal(t, command)
	dropPiece(x)
	x.send(" ")
	x.on("Paused", " ")
	x.see("Resuming in")
	x.resize(50, 15)
	x.see("too small")
	x.resize(100, 30)
	x.on("Paused", keyEsc)
	x.ends(0)
	if found := colour.FindString(x.raw.String()); found != "" {
		t.Errorf("NO_COLOR got the colour %q", found)
	}

	x = inTerminal(h, "play", "tetromino", "--offline")
	x.on(`To beat [1-9]`, keyEsc)
	x.ends(0)
	if !colour.MatchString(x.raw.String()) {
		t.Error("there is no colour")
	}
}

func TestJSONStandsAloneBesideTheScreen(t *testing.T) {
	t.Parallel()
	h, out := harness.NewHome(t), filepath.Join(t.TempDir(), "run.json")
	var stdout testkit.Buffer
	command := h.Command("play", "tetromino", "--offline", "--seed", "2a", "--json", "--out", out)
	command.Stdout = &stdout
	x := openTerminal(t, command)
	score := dropPiece(x)
	x.send(keyEsc)
	x.ends(0)
	var printed row.Run
	if err := json.Unmarshal([]byte(stdout.String()), &printed); err != nil || printed.Score != score || !strings.HasSuffix(printed.Seed, "002a") {
		t.Errorf("a score of %d printed %q (%v)", score, stdout.String(), err)
	}
	if checked := harness.Read[row.Run](h, "verify", out); checked.Score != score {
		t.Errorf("the file scores %d, want %d", checked.Score, score)
	}
}

func TestBoardsTakeArrowsClicksAndCells(t *testing.T) {
	t.Parallel()
	h, out := harness.NewHome(t), filepath.Join(t.TempDir(), "game.pos")
	x := inTerminal(h, "play", "tictactoe", "--vs", "local")
	x.on("X to move", keyUp+keyLeft+"\r")
	x.see("O to move")
	x.click('c', 1)
	x.on("X to move", "C1\r")
	x.on("c1 is taken", "undo\r")
	x.on("O to move", "b1\r5\r3\r9\r")
	x.on("X won by three in a row", keyEsc)
	x.ends(0)
	x.see("5 moves, X won")

	x = inTerminal(h, "play", "gomoku", "--vs", "local", "--out", out)
	x.see("Black to move")
	x.click('t', 20)
	x.on("White to move", keyLeft+" ")
	x.on(`\[○\]●`, keyEsc)
	x.on("Leave this game", "y")
	x.ends(0)
	if text, _ := os.ReadFile(out); strings.TrimSpace(string(text)) != "t20s20" {
		t.Errorf("the game is %q", text)
	}
}

func TestALiveMatch(t *testing.T) {
	h, node := playingHome(t, "alice,bob,carol")
	alice := inTerminal(h, "play", "gomoku", "--as", "alice", "--vs", "bob", "--clock", "30m+3s")
	id := alice.see(`Challenge (\d+) of alice to bob`)
	watcher := inTerminal(h, "watch", id)
	watcher.see("Waiting for bob")
	bob := inTerminal(h, "play", "gomoku", "--as", "bob", "--vs", "alice")
	bob.on("Waiting for alice", "a1\r")
	bob.see("not your turn")
	bob.see(`alice +29:5\d`)

	alice.on("Your move", "h8\r")
	alice.on("Waiting for bob", "u")
	bob.on("alice offers a takeback", "y")
	alice.on("Your move. 1 move taken back", "j10\r")
	watcher.see(`Last +j10`)
	bob.on(`(?s)Last +j10.*Your move`, "=")
	bob.on("You have offered a draw", "~")
	alice.see("bob offers a draw")
	bob.see("You have offered to abort")
	alice.send("x")
	bob.see("alice declines the draw")
	alice.on("bob offers to abort", "x")
	bob.see("alice declines the abort")

	if err := node.Stop(); err != nil {
		t.Fatal(err)
	}
	bob.on(`The node cannot be reached\. Trying again`, "k11\r")
	bob.see(`(?m)The node cannot be reached\.\s*$`)
	h.Serve("dev", "--accounts", "alice", "--port", node.URL[strings.LastIndex(node.URL, ":")+1:])
	bob.on("Your move", "k11\r")
	h.Run("challenge", "tictactoe", "alice", "--as", "carol")
	alice.on(`(?s)carol challenges you.*Your move`, "!")
	alice.on("Resign this match", "y")
	watcher.ends(0)
	watcher.see("bob wins by resignation")

	bob.on(`(?s)You win.*rematch`, "r")
	alice.on(`(?s)You lose.*bob challenges you`, "y")
	bob.on(`(?s)● +bob \(you\).*Your move`, keyEsc)
	bob.on("The clocks keep running", "y")
	bob.ends(0)
}

func TestAChallengeLeavesWithItsSender(t *testing.T) {
	h, _ := playingHome(t, "alice,bob")
	alice := inTerminal(h, "play", "tictactoe", "--as", "alice", "--vs", "bob", "--rated")
	alice.see("Waiting for bob")
	bob := inTerminal(h, "play", "--as", "bob")
	bob.on(`Challenges +1 for you`, "6")
	bob.see(`alice to bob +tictactoe classic \(rated`)
	alice.send(keyCtrlC)
	alice.ends(0)
	alice.see("Withdrew challenge")
	bob.see("There are none")

	h.Run("challenge", "tictactoe", "--as", "alice", "--first", "opponent")
	bob.on("alice to anyone", "1")
	bob.on(`1\. Accept`, "1")
	bob.on("Your move", "5\r")
	bob.on("Waiting for alice", keyEsc)
	bob.on("There are none", "q")
	bob.on("Welcome", "5")
	bob.see(`alice +tictactoe classic +match \d+ +alice to move`)
}

func TestReplayStepsAndSeeks(t *testing.T) {
	t.Parallel()
	h, out := harness.NewHome(t), filepath.Join(t.TempDir(), "run.json")
	run := harness.Read[row.Run](h, "play", "snake", "--bot", "--offline", "--seed", "7", "--out", out)
	ticks := strconv.Itoa(int(run.Ticks))
	x := inTerminal(h, "replay", out)
	x.on(`tick [1-9]\d*/`+ticks+` +×1 +playing`, " 0")
	x.on(`tick 0/\d+ +×1 +paused`, keyRight+keyRight+keyRight+keyLeft+keyUp)
	x.on(`tick 2/\d+ +×2 +paused`, "5")
	x.on(`tick `+strconv.Itoa(int(run.Ticks/2))+`/`, keyEnd)
	x.on(`(?s)`+strconv.FormatUint(run.Score, 10)+` *\n.*tick `+ticks+`/.*ended`, "q")
	x.ends(0)
}
