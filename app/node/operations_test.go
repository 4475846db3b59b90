package node_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func (s *subject) wantPage(route string, status int, saying ...string) {
	s.t.Helper()
	response, err := testkit.HTTP.Get(s.URL() + route)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	body := string(must(io.ReadAll(response.Body)))
	for _, text := range saying {
		if response.StatusCode != status || !strings.Contains(body, text) {
			s.t.Fatalf("%s answers %s without %q:\n%s", route, response.Status, text, body)
		}
	}
}

func TestEachNodeHasItsOwnHealthMetricsAndLog(t *testing.T) {
	t.Parallel()
	busy, idle, lonely := newValidator(t), newValidator(t).start(), newSubject(t, newGames)
	busy.config.Log.Format = "json"
	busy.config.Rates.AccountPerSecond, busy.config.Rates.AccountBurst = 0.0001, 2
	busy.start().play()
	busy.play()
	_, err := busy.client.Signer("alice", nodetest.Key("alice")).Send(t.Context(), &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{}})
	testkit.WantError(t, err, "slow down")

	busy.wantPage("/v1/health", http.StatusOK, `"status":"ok"`, `"power":10`)
	busy.wantPage("/metrics", http.StatusOK, "\narcade_healthy 1\n", "\narcade_transactions_total{code=\"OK\"} 2\n",
		"\narcade_refusals_total{code=\"RATE_LIMITED\"} 1\n", "\ncometbft_consensus_total_txs 2\n", "\ngo_goroutines ")
	idle.wantPage("/metrics", http.StatusOK, "\narcade_transactions_total{code=\"OK\"} 0\n", "\narcade_height 1\n")

	must(lonely.join(idle, node.SyncBlocks))
	lonely.config.P2P.Peers, lonely.config.HTTP.Metrics = nil, false
	lonely.start().wantPage("/v1/health", http.StatusServiceUnavailable, "waiting for a peer")
	lonely.wantPage("/v1/node", http.StatusOK, `"status":"alone"`)
	lonely.wantPage("/metrics", http.StatusNotFound, "not found")

	busy.stop()
	for line := range strings.Lines(busy.logged()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("a line of the log is no JSON: %s", line)
		}
	}
	if !strings.Contains(busy.logged(), `"msg":"serving"`) {
		t.Error("the log does not say that the node serves")
	}
}

func TestANodeStopsBeforeItsDiskIsFullAndLosesNothing(t *testing.T) {
	t.Parallel()
	s := newValidator(t).start()
	committed := s.play()
	height := s.Status().Height
	tx := must(s.client.Signer("alice", nodetest.Key("alice")).Sign(t.Context(), &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{}}))

	node.FillDisk(s.home, true)
	if receipts, err := s.client.SubmitAll(haltedContext(s), [][]byte{tx}); err == nil && receipts[0].Code == pb.Code_OK {
		t.Fatal("a block was committed on a full disk")
	}
	testkit.WantError(t, s.fault(), "has 1 MB free, under the 256 MB of storage.min_free_mb")
	if s.Status().Height != height {
		t.Fatalf("the state went from height %d to %d", height, s.Status().Height)
	}
	testkit.WantError(t, s.tryStart(), "make room and start again")

	node.FillDisk(s.home, false)
	s.start().play()
	must(s.client.Tx(t.Context(), committed.Hash))

	s.stop()
	s.config.Storage.MinFreeMB = 1 << 40
	testkit.WantError(t, s.tryStart(), "storage.min_free_mb")
}

func haltedContext(s *subject) context.Context {
	ctx, cancel := context.WithCancel(testkit.Context(s.t))
	halted := s.Halted()
	go func() {
		<-halted
		cancel()
	}()
	return ctx
}
