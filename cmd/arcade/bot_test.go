package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/engine/enginetest"
	"github.com/arcade/arcade/cmd/internal/series"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func init() { enginetest.Main() }

func botChain(t *testing.T) (home, *client.Client) {
	h := newHome(t)
	s := h.serve("dev", "--port", "0")
	node, err := client.New(s.URL)
	if err != nil {
		t.Fatal(err)
	}
	return h, node
}

// job is a command that runs beside the test.
type job struct {
	t              *testing.T
	command        *exec.Cmd
	stdout, stderr lockedBuffer
	exited         chan struct{}
}

func (h home) background(args ...string) *job {
	j := &job{t: h.t, command: h.command(args...), exited: make(chan struct{})}
	j.command.Stdout, j.command.Stderr = &j.stdout, &j.stderr
	if err := j.command.Start(); err != nil {
		h.t.Fatal(err)
	}
	go func() {
		_ = j.command.Wait()
		close(j.exited)
	}()
	h.t.Cleanup(j.kill)
	return j
}

func (j *job) kill() {
	_ = j.command.Process.Kill()
	<-j.exited
}

func (j *job) interrupt() {
	if runtime.GOOS == "windows" {
		j.t.Skip("a process cannot be sent Ctrl-C")
	}
	_ = j.command.Process.Signal(os.Interrupt)
}

func (j *job) output() string { return j.stdout.String() + j.stderr.String() }

func (j *job) says(text string) {
	j.t.Helper()
	eventually(j.t, "it says "+text, func() bool { return strings.Contains(j.output(), text) })
}

func (j *job) expectExit(status int, limit time.Duration) {
	j.t.Helper()
	select {
	case <-j.exited:
	case <-time.After(limit):
		j.kill()
	}
	if got := j.command.ProcessState.ExitCode(); got != status {
		j.t.Fatalf("%s: status %d, want %d\n%s", j.command, got, status, j.output())
	}
}

func matchWith(t *testing.T, node *client.Client, id uint64, moves int) (m row.Match) {
	t.Helper()
	eventually(t, fmt.Sprint("the match has moves: ", moves), func() bool {
		m, _ = node.Match(t.Context(), id)
		return m.ID == id && len(m.Moves) >= moves
	})
	return m
}

func TestABotThatWasKilledResumesItsMatch(t *testing.T) {
	t.Parallel()
	h, node := botChain(t)
	fake := enginetest.New(t)
	args := []string{"bot", "gomoku", "--as", "bob", "--engine", fake.Line(), "--mode", "standard", "--games", "1", "--json"}
	bob := h.background(args...)
	id := read[struct{ ID uint64 }](h, "challenge", "gomoku", "bob", "--as", "alice", "--mode", "standard", "--rated", "--clock", "30m", "--opening", "h8").ID
	matchWith(t, node, id, 2)
	if _, stderr, status := h.try(args...); status != 1 || !strings.Contains(stderr, "plays gomoku as bob already") {
		t.Errorf("a second bot: status %d, %s", status, stderr)
	}
	bob.kill()
	eventually(t, "its engine has gone", func() bool { return fake.Alive() == 0 })

	h.run("move", "gomoku", "bob", "b1", "--as", "alice")
	bob = h.background(args...)
	h.run("bot", "gomoku", "--as", "alice", "--games", "1")
	bob.expectExit(0, patience)
	if heard := fake.Heard(); !strings.Contains(heard[len(heard)-1], "BOARD\r\n7,7,2\r\n0,0,1\r\n1,0,2\r\nDONE\r\n") {
		t.Errorf("the engine heard %q", heard)
	}
	var events []string
	for line := range strings.Lines(bob.stdout.String()) {
		var event struct {
			Event string
			Match *row.Match
		}
		if err := json.Unmarshal([]byte(line), &event); err != nil || event.Event == "finish" && event.Match.Reason != "five in a row" {
			t.Errorf("%s: %v", line, err)
		}
		events = append(events, event.Event)
	}
	if !slices.Equal(events, []string{"ready", "begin", "finish", "stop"}) {
		t.Errorf("the events are %v", events)
	}
}

func TestASeriesOutlivesAKilledNode(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	port := portToKeep(t)
	s := h.serve("dev", "--port", port)
	node, _ := client.New(s.URL)
	bob := h.background("bot", "gomoku", "--as", "bob", "--concurrency", "2")
	bob.says("bob plays gomoku")
	alice := h.background("series", "gomoku", "bob", "--as", "alice", "--mode", "standard", "--games", "4", "--clock", "30m", "--wait", "10m", "--json")
	alice.says("whose bot must accept")
	eventually(t, "a match is under way", func() bool {
		running, _ := node.Running(t.Context(), "", client.Paging{})
		return slices.ContainsFunc(running.Rows, func(m row.Match) bool { return len(m.Moves) > len(m.Terms.Opening)+1 })
	})
	s.kill()
	bob.says("trying again")
	alice.says("trying again")
	h.serve("dev", "--port", port)
	alice.expectExit(0, 3*patience)
	var score series.Score
	if err := json.Unmarshal([]byte(alice.stdout.String()), &score); err != nil || score.Games != 4 || score.Reasons["time"].Count()+score.Reasons["resignation"].Count() != 0 {
		t.Errorf("%s: %v", alice.output(), err)
	}
}

// portToKeep returns a free port under those that the system gives to outgoing
// connections, so that it stays free while its node is down.
func portToKeep(t *testing.T) string {
	for port := 20000 + os.Getpid()%1000*10; port < 32000; port += 10 {
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			listener.Close()
			return fmt.Sprint(port)
		}
	}
	t.Fatal("no port is free")
	return ""
}

func TestCtrlCLeavesNoEngineAndNoChallenge(t *testing.T) {
	t.Parallel()
	h, node := botChain(t)
	fake := enginetest.New(t, "hang", "parent", "stubborn", "small")
	h.run("challenge", "gomoku", "bob", "--as", "alice", "--mode", "renju", "--clock", "1h", "--opening", "h8")
	bob := h.background("bot", "gomoku", "--as", "bob", "--engine", fake.Line(), "--concurrency", "2", "--challenge", "alice")
	bob.says(`cannot play freestyle: the engine refused with "ERROR unsupported size"`)
	bob.says("sent challenge")
	eventually(t, "the engine thinks", func() bool { return strings.Contains(strings.Join(fake.Heard(), ""), "TURN") })
	bob.interrupt()
	bob.expectExit(0, patience)
	eventually(t, "no process is left", func() bool { return fake.Alive() == 0 })

	alice := h.background("series", "gomoku", "bob", "--as", "alice", "--remote")
	eventually(t, "it has challenged", func() bool {
		inbox, _ := node.Inbox(t.Context(), "alice")
		return len(inbox.Sent) > 0
	})
	alice.interrupt()
	alice.expectExit(1, patience)
	inbox, err := node.Inbox(t.Context(), "bob")
	if err != nil || len(inbox.Sent)+len(inbox.Received.Rows) != 0 || len(inbox.Matches) != 1 || inbox.Matches[0].Winner != "none" {
		t.Errorf("bob's inbox is %+v, %v", inbox, err)
	}
}

func TestALocalSeriesPlaysEachOpeningFromBothSides(t *testing.T) {
	t.Parallel()
	h, node := botChain(t)
	book := filepath.Join(t.TempDir(), "book.txt")
	if err := os.WriteFile(book, []byte("\ufeff# two openings\r\nH8I9\r\n0,0, 1,-1, 2,2\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	sound, crashing := enginetest.New(t), enginetest.New(t, "crash")
	score := read[series.Score](h, "series", "gomoku", "bob", "--as", "alice", "--mode", "standard", "--rated", "--clock", "30m+1s",
		"--openings", book, "--engine", sound.Line(), "--opponent-engine", crashing.Line())
	if score.First != (series.Tally{Wins: 2}) || score.Second != (series.Tally{Wins: 2}) || score.Reasons["resignation"].Wins != 4 ||
		score.Elo != nil || len(score.Ratings) != 2 || len(score.Matches) != 4 || sound.Alive()+crashing.Alive() != 0 {
		t.Errorf("the score is %+v", score)
	}
	var played []string
	for _, m := range allRecords(t, node) {
		played = append(played, m.Host+" "+strings.Join(m.Terms.Opening, " "))
	}
	if slices.Sort(played); !slices.Equal(played, []string{"alice h8 i7 j10", "alice h8 i9", "bob h8 i7 j10", "bob h8 i9"}) {
		t.Errorf("played %q", played)
	}
	eachBlock(t, node, func(block row.Block) {
		if slices.ContainsFunc(block.Txs, func(tx row.Tx) bool { return tx.Code != pb.Code_OK }) {
			t.Errorf("a transaction failed: %+v", block.Txs)
		}
	})
}
