//go:build unix

package terminal

import (
	"strconv"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
)

// running matches the time that is left of ten minutes, once they have begun.
const running = `Time +\d:\d\d`

func TestAPersonsAttemptOutlivesACrashAndARestartOfTheNode(t *testing.T) {
	h, node := playingHome(t, "alice")
	h.Run("tournament", "create", "tetromino", "--name", "Prize", "--only", "people", "--starts", "now", "--ends", "1h", "--pauses", "20m")
	x := inTerminal(h, "play", "tetromino", "--tournament", "1")
	x.see(`(?s)fill whole rows.*20m of pauses.*Start attempt 1 of 3.*3 attempts left.*closes in`)
	if begun := harness.Read[row.Tournament](h, "tournament", "show", "1").Standings[0].Attempts; begun != 0 {
		t.Fatal("opening the screen began an attempt")
	}
	x.send("\r")
	x.on(running, "v")
	first := x.see(`Score +([1-9]\d*)`)
	_ = x.command.Process.Kill()
	x.wait()

	x = inTerminal(h, "play", "tetromino", "--tournament", "1")
	x.see(`(?s)Paused.*Score +` + first + `\b.*Pause +\d\d:\d\d`)
	if hidden := x.screen(); strings.Contains(hidden, "██") {
		t.Errorf("a pause shows the field:\n%s", hidden)
	}
	x.send(" ")
	watcher := inTerminal(h, "watch", "2")
	watcher.see(`(?s)watching alice.*Score +` + first + `\b`)

	node.Kill()
	x.see(`(?s)Waiting for the chain.*cannot be`)
	h.Serve("dev", "--accounts", "alice", "--port", node.URL[strings.LastIndex(node.URL, ":")+1:])
	testkit.Eventually(t, "play goes on by itself", func() bool {
		screen := x.screen()
		return strings.Contains(screen, "██") && !strings.Contains(screen, "Resuming in")
	})
	x.send("v")
	x.on(`Pieces +[2-9]`, keyEsc)
	x.on("End the attempt here", "y")
	score := x.see(`(?s)Score (\d+) .*You hold rank 1`)
	x.send(keyEsc)
	x.on(`(?s)Start attempt 2 of 3.*Rank 1 with `+score, keyCtrlC)
	x.ends(0)
	watcher.ends(0)
	watcher.see("alice ended with " + score)
	if place := harness.Read[row.Tournament](h, "tournament", "show", "1").Standings[0]; strconv.FormatUint(place.Score, 10) != score || score == first || place.Attempts != 1 {
		t.Errorf("the screen showed %s and then %s, and the standings have %+v", first, score, place)
	}
}

func TestAPlayerIsToldOfARunThatEndedForLateness(t *testing.T) {
	h, _ := playingHome(t, "alice")
	h.Run("tournament", "create", "tetromino", "--name", "Prize", "--starts", "now", "--ends", "1h", "--pauses", "1s")
	x := inTerminal(h, "play", "tetromino", "--tournament", "1")
	x.on("Start attempt 1", "\r")
	// Unlike Space, Esc stops the game even if a slow machine has used the pause up.
	x.on("Pause +0:0", keyEsc)
	x.see(`(?s)Out of time.*too.*late.*2\s.*attempts`)
	x.send(keyCtrlC)
	x.ends(0)
	x.see("A checkpoint came too late")
}

func TestAPausedRankedRunHidesItsField(t *testing.T) {
	h, _ := playingHome(t, "alice")
	x := inTerminal(h, "play", "tetromino")
	dropPiece(x)
	x.on("██", " ")
	if x.see("Paused"); strings.Contains(x.screen(), "██") {
		t.Errorf("a pause shows the field:\n%s", x.screen())
	}
}
