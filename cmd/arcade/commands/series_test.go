package commands

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/cmd/internal/engine/enginetest"
	"github.com/arcade/arcade/internal/testkit"
)

func writeBook(t *testing.T, openings ...string) string {
	book := filepath.Join(t.TempDir(), "book.txt")
	if err := os.WriteFile(book, []byte(strings.Join(openings, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return book
}

// thinkings counts the moves that an engine has been asked for.
func thinkings(fake enginetest.Engine) int {
	return strings.Count(strings.Join(fake.Heard(), ""), "time_left")
}

func awaitThinking(t *testing.T, fake enginetest.Engine, times int) {
	t.Helper()
	testkit.Eventually(t, "the engine thinks", func() bool { return thinkings(fake) >= times })
}

func TestCtrlCAbortsASeriesWhichThenResumes(t *testing.T) {
	t.Parallel()
	h, node := botChain(t)
	book := writeBook(t, "a1 a3 b1 b3 c1 c3 d1 d3", "h8 h9")
	args := []string{"series", "gomoku", "bob", "--as", "alice", "--mode", "standard", "--rated", "--clock", "1h", "--openings", book, "--json"}
	h.Run(append(args, "--games", "1")...)

	stuck := enginetest.New(t, "hang")
	args = append(args, "--resume", "1", "--shuffle", "--concurrency", "2")
	alice := h.Background(append(args, "--engine", stuck.Line(), "--opponent-engine", stuck.Line())...)
	awaitThinking(t, stuck, 2)
	alice.Interrupt()
	alice.ExpectExit(1, testkit.Patience)
	alice.Says("Aborted, with no result and no change of rating: 2-3")
	alice.Says("--resume 1")
	for _, m := range allRecords(t, node) {
		if m.ID != 1 && (!m.Aborted || m.Ratings != nil) {
			t.Errorf("match %d ended as %+v", m.ID, m)
		}
	}

	var score struct {
		Matches []uint64
		Pairs   [5]int
	}
	if err := json.Unmarshal([]byte(h.Run(args...)), &score); err != nil || !slices.Equal(score.Matches, []uint64{1, 4, 5, 6}) || score.Pairs[2] == 0 {
		t.Errorf("the score is %+v, %v", score, err)
	}
	var played []string
	for _, m := range slices.DeleteFunc(allRecords(t, node), func(m row.Match) bool { return m.Aborted }) {
		played = append(played, m.Host+" "+m.Terms.Opening[0])
	}
	if slices.Sort(played); !slices.Equal(played, []string{"alice a1", "alice h8", "bob a1", "bob h8"}) {
		t.Errorf("played %q", played)
	}
	h.Refuses("resume a series with the accounts, terms and book that it began with", append(args, "--clock", "5m")...)
}

func TestASeriesStopsAtAVerdictAndLogsItsEngines(t *testing.T) {
	t.Parallel()
	h, _ := botChain(t)
	sound, crashing, logs := enginetest.New(t), enginetest.New(t, "crash"), t.TempDir()
	var long []string
	for i := range 65 {
		long = append(long, fmt.Sprintf("%c%d", 'a'+i%15, 1+i/15*2))
	}
	alice := h.Background("series", "gomoku", "bob", "--as", "alice", "--mode", "standard", "--clock", "30m", "--concurrency", "1", "--sprt", "-400,400",
		"--openings", writeBook(t, "h8", strings.Join(long, " ")), "--engine", sound.Line(), "--opponent-engine", crashing.Line(),
		"--engine-log", logs, "--engine-option", "bob:depth=3")
	alice.Says("line 2: it has 65 moves, and an opening has at most 64, so it is left out")
	alice.ExpectExit(0, testkit.Patience)
	// Each won pair adds ln 10 to the ratio, so the second decides.
	alice.Says("SPRT: H1 accepted")
	alice.Says("Matches: 1-4\n")
	log, _ := os.ReadFile(filepath.Join(logs, "match-1.log"))
	for text, want := range map[string]bool{"alice > START 15": true, "bob > INFO depth 3": true, "alice > INFO depth": false, "bob ! out of stones": true} {
		if strings.Contains(string(log), text) != want {
			t.Errorf("%q should be in the log: %t\n%s", text, want, log)
		}
	}
}

func TestASeriesStartsNoClockWhileAnEngineLoads(t *testing.T) {
	t.Parallel()
	h, node := botChain(t)
	slow := enginetest.New(t, "loading-later")
	alice := h.Background("series", "gomoku", "bob", "--as", "alice", "--clock", "30m", "--games", "1", "--opening", "a1 a3 b1 b3 c1 c3 d1 d3", "--opponent-engine", slow.Line())
	testkit.Eventually(t, "the engine loads", func() bool { return len(slow.Heard()) == 2 })
	// IDs are given in order, so the series has sent no challenge if this one gets the first.
	if id := harness.Read[struct{ ID uint64 }](h, "challenge", "tictactoe", "alice", "--as", "bob").ID; id != 1 {
		t.Errorf("the series has taken %d IDs", id-1)
	}
	slow.Release()
	alice.ExpectExit(0, testkit.Patience)
	if m := matchWith(t, node, 2, 9); m.Winner != "alice" {
		t.Errorf("the match is %+v", m)
	}
}

func TestASeriesThatMeetsTheRatesSaysSoAndKeepsItsEngines(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	if err := h.Serve("dev", "--port", "0").Stop(); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(h.Dir, "config", "config.toml")
	config, _ := os.ReadFile(path)
	slow := strings.NewReplacer("account_per_second = 500.0", "account_per_second = 10.0", "account_burst = 2000", "account_burst = 3").Replace(string(config))
	if err := os.WriteFile(path, []byte(slow), 0o600); err != nil {
		t.Fatal(err)
	}
	h.Serve("dev", "--port", "0")
	fake := enginetest.New(t, "json", "restarts")
	stdout, stderr, status := h.Try("series", "tictactoe", "bob", "--as", "alice", "--games", "12", "--concurrency", "6", "--clock", "10m", "--engine", fake.Line(), "--json")
	var score seriesScore
	if err := json.Unmarshal([]byte(stdout), &score); err != nil || status != 0 || score.Games != 12 || score.Reasons["time"] != (tally{}) {
		t.Fatalf("status %d: %s%s", status, stdout, stderr)
	}
	if !strings.Contains(stderr, "alice: play is slowed by the node") || !strings.Contains(stderr, "10 transactions a second") || strings.Count(stderr, "slowed") > 4 {
		t.Errorf("it said: %s", stderr)
	}
	// One more process is tried before the first match.
	if started := len(fake.Heard()); started > 12 || fake.Alive() != 0 {
		t.Errorf("%d engines were started for 12 matches, and %d still run", started, fake.Alive())
	}
}
