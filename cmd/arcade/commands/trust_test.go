package commands

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
)

// falseNode answers the routes under a prefix as it likes, and passes the rest on.
// The lie gets the request's path and a way to ask the real node.
func falseNode(t *testing.T, honest *harness.Server, prefix string, lie func(path string, ask func(string) string) string) string {
	ask := func(path string) string {
		response, err := testkit.HTTP.Get(honest.URL + path)
		if err != nil {
			return err.Error()
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		return string(text)
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if path := r.URL.RequestURI(); strings.HasPrefix(path, prefix) {
			_, _ = io.WriteString(w, lie(path, ask))
		} else {
			_, _ = io.WriteString(w, ask(path))
		}
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func rewriting(pattern, with string) func(string, func(string) string) string {
	return func(path string, ask func(string) string) string {
		return regexp.MustCompile(pattern).ReplaceAllString(ask(path), with)
	}
}

func asking(other string) func(string, func(string) string) string {
	return func(_ string, ask func(string) string) string { return ask(other) }
}

// Package trust tests the proofs. This is about what the commands take from a node as hints.
func TestCommandsBelieveNoNode(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	honest := h.Serve("dev", "--port", "0", "--accounts", "alice,bob,carol")
	h.Run("create", "tictactoe", "bob", "--as", "alice")
	h.Run("create", "tictactoe", "carol", "--as", "alice")
	for range 2 {
		h.Run("challenge", "gomoku", "bob", "--as", "alice")
		h.Run("accept", "gomoku", "alice", "--as", "bob")
		h.Run("resign", "gomoku", "alice", "--as", "bob")
	}

	const show, account = "show tictactoe bob --as alice --verify --json", "get account alice --verify"
	for name, c := range map[string]struct {
		command, prefix string
		lie             func(string, func(string) string) string
		status          int
		want            string
	}{
		"a winner":            {show, "/v1/pairs", rewriting(`"winner":"none"`, `"winner":"bob"`), 0, `"winner":"none"`},
		"another pair's game": {show, "/v1/pairs", asking("/v1/pairs/tictactoe/alice/carol"), 1, "another game"},
		"no game":             {show, "/v1/pairs", asking("/v1/pairs/tictactoe/bob/carol"), 1, "denies the game that alice hosts"},
		"a game that is not":  {show, "/v1/pairs", rewriting(`"id":0`, `"id":9`), 1, "does not exist: proved"},
		"another match":       {"show --match 1 --verify", "/v1/matches", asking("/v1/matches/2"), 1, "another game"},
		"a bot":               {account, "/v1/accounts", rewriting(`"bot":false`, `"bot":true`), 0, `"bot":false`},
		"another's key":       {account, "/v1/accounts", asking("/v1/accounts/bob"), 1, "does not show the active key"},
		"another certificate": {"export 1 --format certificate", "/v1/certificates", asking("/v1/certificates/2"), 1, "something else"},
		"a certified winner":  {"export 1 --format certificate", "/v1/certificates", rewriting(`"winner":"alice"`, `"winner":"bob"`), 1, `the proved row says "alice"`},
		"the latest hash":     {"audit --json", "/v1/info", rewriting(`"app_hash":"`, `"app_hash":"00`), 1, `"differs_at":`},
	} {
		stdout, stderr, status := h.Try(append(strings.Fields(c.command), "--node", falseNode(t, honest, c.prefix, c.lie))...)
		if status != c.status || !strings.Contains(stdout+stderr, c.want) {
			t.Errorf("%s: status %d, want %d and %q\n%s%s", name, status, c.status, c.want, stdout, stderr)
		}
	}

	// A true answer is too old once this home has sent a transaction, until it forgets that.
	var kept string
	stale := falseNode(t, honest, "/v1/proofs", func(path string, ask func(string) string) string {
		if kept == "" {
			kept = ask(path)
		}
		return kept
	})
	readGame := []string{"get", "row", "match/tictactoe/alice/bob/0", "--verify", "--node", stale}
	h.Run(readGame...)
	h.Run("move", "tictactoe", "bob", "a1", "--as", "alice")
	if stdout, stderr, status := h.Try(readGame...); status != 1 || stdout != "" || !strings.Contains(stderr, "too old") {
		t.Errorf("a stale answer: status %d\n%s%s", status, stdout, stderr)
	}
	h.Run("trust", "--forget")
	h.Run(readGame...)
}

func TestCtrlCEndsAnAuditAndRemovesItsFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C")
	}
	t.Parallel()
	h := harness.NewHome(t)
	downloading, release := make(chan struct{}), make(chan struct{})
	slow := falseNode(t, h.Serve("dev", "--port", "0"), "/v1/history", func(string, func(string) string) string {
		close(downloading)
		<-release
		return ""
	})
	defer close(release)
	temporary, audit := t.TempDir(), h.Command("audit", "--node", slow)
	audit.Env = append(audit.Env, "TMPDIR="+temporary)
	if err := audit.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- audit.Wait() }()
	testkit.Receive(t, "the audit downloads", downloading)
	during, _ := os.ReadDir(temporary)
	_ = audit.Process.Signal(os.Interrupt)
	err := testkit.Receive(t, "the audit ends", ended)
	if left, _ := os.ReadDir(temporary); audit.ProcessState.ExitCode() != 1 || len(during) != 1 || len(left) != 0 {
		t.Fatalf("ended with %v, having made %v and left %v", err, during, left)
	}
}
