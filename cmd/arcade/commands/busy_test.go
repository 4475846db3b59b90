package commands

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"

	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// busyFront stands before a node. It refuses the first request for each path, and
// every third transaction.
func busyFront(t *testing.T, node string, code pb.Code, status int) string {
	target, err := url.Parse(node)
	if err != nil {
		t.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	var mutex sync.Mutex
	asked := map[string]int{}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		earlier := asked[r.URL.Path]
		asked[r.URL.Path]++
		mutex.Unlock()
		if earlier == 0 || r.Method == http.MethodPost && earlier%3 == 0 {
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(&pb.Error{Code: code, Message: "not now"})
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	return front.URL
}

func TestABotAndASeriesPlayOnThroughRefusalsThatPass(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	node := h.Serve("dev", "--port", "0")
	bot := h.Background("bot", "tictactoe", "--as", "bob", "--games", "1", "--node", busyFront(t, node.URL, pb.Code_BUSY, http.StatusServiceUnavailable))
	score := harness.Read[struct {
		Games   int
		Reasons map[string]any
	}](h, "series", "tictactoe", "bob", "--as", "alice", "--remote", "--games", "1", "--clock", "10m+0s",
		"--node", busyFront(t, node.URL, pb.Code_RATE_LIMITED, http.StatusTooManyRequests))
	if score.Games != 1 || score.Reasons["time"] != nil || score.Reasons["resignation"] != nil {
		t.Errorf("the match was not played out: %+v", score)
	}
	bot.ExpectExit(0, testkit.Patience)
}

func TestABotPlaysOnThoughOneOfItsTargetsIsSuspended(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve("dev", "--port", "0", "--accounts", "alice,bob,carol")
	h.Run("council", "propose", "suspend", "carol")
	bot := h.Background("bot", "tictactoe", "--as", "bob", "--challenge", "carol")
	bot.Says("the next challenge follows in")
	h.Run("series", "tictactoe", "bob", "--as", "alice", "--remote", "--games", "1", "--wait", "20s")
}
