package commands

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/cmd/internal/engine/enginetest"
	"github.com/arcade/arcade/internal/hostport"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func init() { enginetest.Main() }

func botChain(t *testing.T) (harness.Home, *client.Client) {
	h := harness.NewHome(t)
	s := h.Serve("dev", "--port", "0")
	node, err := client.New(s.URL)
	if err != nil {
		t.Fatal(err)
	}
	return h, node
}

// seriesScore is what "series --json" prints.
type seriesScore struct {
	Games         int
	First, Second tally
	Reasons       map[string]tally
	Elo           any
	Ratings       []any
	Matches       []uint64
}

type tally struct{ Wins, Draws, Losses int }

func matchWith(t *testing.T, node *client.Client, id uint64, moves int) (m row.Match) {
	t.Helper()
	testkit.Eventually(t, fmt.Sprint("the match has moves: ", moves), func() bool {
		m, _ = node.Match(t.Context(), id)
		return m.ID == id && len(m.Moves) >= moves
	})
	return m
}

func TestABotThatWasKilledResumesItsMatch(t *testing.T) {
	t.Parallel()
	h, node := botChain(t)
	fake := enginetest.New(t)
	args := []string{"bot", "gomoku", "--as", "bob", "--engine", fake.Line(), "--mode", "standard", "--games", "1", "--from", "alice", "--json"}
	bob := h.Background(args...)
	id := harness.Read[struct{ ID uint64 }](h, "challenge", "gomoku", "bob", "--as", "alice", "--mode", "standard", "--rated", "--clock", "30m", "--opening", "h8").ID
	matchWith(t, node, id, 2)
	if _, stderr, status := h.Try(args...); status != 1 || !strings.Contains(stderr, "plays gomoku as bob already") {
		t.Errorf("a second bot: status %d, %s", status, stderr)
	}
	bob.Kill()
	testkit.Eventually(t, "its engine has gone", func() bool { return fake.Alive() == 0 })

	h.Run("move", "gomoku", "bob", "b1", "--as", "alice")
	bob = h.Background(args...)
	h.Run("bot", "gomoku", "--as", "alice", "--games", "1")
	bob.ExpectExit(0, testkit.Patience)
	if heard := fake.Heard(); !strings.Contains(heard[len(heard)-1], "BOARD\r\n7,7,2\r\n0,0,1\r\n1,0,2\r\nDONE\r\n") {
		t.Errorf("the engine heard %q", heard)
	}
	var events []string
	for line := range strings.Lines(bob.Stdout.String()) {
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
	h := harness.NewHome(t)
	port := portToKeep(t)
	s := h.Serve("dev", "--port", port)
	node, _ := client.New(s.URL)
	bob := h.Background("bot", "gomoku", "--as", "bob", "--concurrency", "2")
	bob.Says("bob plays gomoku")
	alice := h.Background("series", "gomoku", "bob", "--as", "alice", "--mode", "standard", "--games", "4", "--clock", "30m", "--wait", "10m", "--json")
	alice.Says("whose bot must accept")
	testkit.Eventually(t, "a match is under way", func() bool {
		running, _ := node.Running(t.Context(), "", client.Paging{})
		return slices.ContainsFunc(running.Rows, func(m row.Match) bool { return len(m.Moves) > len(m.Terms.Opening)+1 })
	})
	s.Kill()
	bob.Says("trying again")
	alice.Says("trying again")
	h.Serve("dev", "--port", port)
	alice.ExpectExit(0, 3*testkit.Patience)
	var score seriesScore
	if err := json.Unmarshal([]byte(alice.Stdout.String()), &score); err != nil || score.Games != 4 || score.Reasons["time"] != (tally{}) || score.Reasons["resignation"] != (tally{}) {
		t.Errorf("%s: %v", alice.Output(), err)
	}
}

// portToKeep returns a port that stays free while its node is down.
func portToKeep(t *testing.T) string {
	address, err := hostport.Free("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return hostport.Port(address)
}

func TestCtrlCLeavesNoEngineAndNoChallenge(t *testing.T) {
	t.Parallel()
	h, node := botChain(t)
	fake := enginetest.New(t, "hang", "parent", "stubborn", "small")
	h.Run("challenge", "gomoku", "bob", "--as", "alice", "--mode", "renju", "--clock", "1h", "--opening", "h8")
	bob := h.Background("bot", "gomoku", "--as", "bob", "--engine", fake.Line(), "--concurrency", "2", "--challenge", "alice")
	bob.Says(`cannot play freestyle: the engine refused with "ERROR unsupported size"`)
	bob.Says("sent challenge")
	testkit.Eventually(t, "the engine thinks", func() bool { return strings.Contains(strings.Join(fake.Heard(), ""), "TURN") })
	bob.Interrupt()
	bob.ExpectExit(0, testkit.Patience)
	testkit.Eventually(t, "no process is left", func() bool { return fake.Alive() == 0 })

	alice := h.Background("series", "gomoku", "bob", "--as", "alice", "--remote")
	testkit.Eventually(t, "it has challenged", func() bool {
		inbox, _ := node.Inbox(t.Context(), "alice")
		return len(inbox.Sent) > 0
	})
	alice.Interrupt()
	alice.ExpectExit(1, testkit.Patience)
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
	score := harness.Read[seriesScore](h, "series", "gomoku", "bob", "--as", "alice", "--mode", "standard", "--rated", "--clock", "30m+1s",
		"--openings", book, "--engine", sound.Line(), "--opponent-engine", crashing.Line())
	if score.First != (tally{Wins: 2}) || score.Second != (tally{Wins: 2}) || score.Reasons["crash"].Wins != 4 ||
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
