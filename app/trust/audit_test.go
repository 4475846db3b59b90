package trust_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	cmtproto "github.com/cometbft/cometbft/proto/tendermint/types"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/internal/evidence"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func (c *chain) audit(node *client.Client) trust.Audit {
	return trust.Audit{Node: node, Genesis: c.genesis, Games: games}
}

// settled returns the chain once its last block has left the hash alone.
func (c *chain) settled(t testing.TB) (info row.Info) {
	testkit.Eventually(t, "the chain idles", func() bool {
		info = must(c.Info(t.Context()))
		return must(c.Block(t.Context(), info.Height)).AppHash == info.AppHash
	})
	return info
}

func wantDifference(t *testing.T, audit trust.Audit, height int64, reason string) {
	t.Helper()
	_, err := audit.Run(t.Context())
	testkit.WantError(t, err, reason)
	if difference, ok := errors.AsType[*trust.Difference](err); !ok || difference.Height != height {
		t.Fatalf("got %v, want a difference at %d", err, height)
	}
}

func TestAnHonestChainPassesItsAudit(t *testing.T) {
	t.Parallel()
	c := start(t)
	c.admitBob()
	c.wonMatch()
	c.dismissBob()
	c.advance()
	info := c.settled(t)
	inTwos := liar(t, c.Client, "/v1/history", func(h *evidence.History) { h.Blocks = h.Blocks[:min(2, len(h.Blocks))] })
	for _, node := range []*client.Client{c.Client, inTwos} {
		audit, calls := c.audit(node), int64(0)
		audit.Progress = func(trust.Audited) { calls++ }
		want := trust.Audited{Height: info.Height, Latest: info.Height, Txs: 12, AppHash: info.AppHash}
		if got := must(audit.Run(t.Context())); got != want || calls != info.Height {
			t.Fatalf("got %+v in %d steps, want %+v", got, calls, want)
		}
	}
}

func TestALyingNodeIsCaughtByAnAudit(t *testing.T) {
	t.Parallel()
	c := start(t)
	at := c.create().Height
	c.advance()
	latest := c.settled(t).Height

	// forge alters one block, and has it signed again if it is given a key.
	forge := func(height int64, key []byte, change func(*cmttypes.Block)) func(*evidence.History) {
		return func(h *evidence.History) {
			var message cmtproto.Block
			signed := &h.Blocks[height-1]
			_ = message.Unmarshal(signed.Block)
			block := must(cmttypes.BlockFromProto(&message))
			change(block)
			if signed.Block = must(must(block.ToProto()).Marshal()); key != nil {
				signed.Commit = must(signAlone(&block.Header, key).ToProto().Marshal())
			}
		}
	}
	dropTxs := func(b *cmttypes.Block) { b.Txs, b.DataHash = nil, cmttypes.Txs{}.Hash() }
	for name, lie := range map[string]struct {
		height int64
		reason string
		tell   func(*evidence.History)
	}{
		"a transaction":      {at, "DataHash", forge(at, nil, func(b *cmttypes.Block) { b.Txs[0] = bytes.ToUpper(b.Txs[0]) })},
		"a header":           {at, "its commit signs", forge(at, nil, dropTxs)},
		"the validators":     {at, "did not sign", forge(at, stranger, func(b *cmttypes.Block) { b.ValidatorsHash = setOf(stranger).Hash() })},
		"a signature":        {at, "did not sign", func(h *evidence.History) { commit := h.Blocks[at-1].Commit; commit[len(commit)-1] ^= 1 }},
		"a block left out":   {at, "it has the height", func(h *evidence.History) { h.Blocks = slices.Delete(h.Blocks, int(at-1), int(at)) }},
		"no blocks":          {1, "does not give this block", func(h *evidence.History) { h.Blocks = nil }},
		"a signed fork":      {at + 1, "does not follow", forge(at, c.key, dropTxs)},
		"a signed app hash":  {at, "signs the app hash", forge(at+1, c.key, func(b *cmttypes.Block) { b.AppHash[0] ^= 1 })},
		"signed results":     {at, "signs the results hash", forge(at+1, c.key, func(b *cmttypes.Block) { b.LastResultsHash[0] ^= 1 })},
		"a signed handover":  {at, "next validators", forge(at+1, c.key, func(b *cmttypes.Block) { b.NextValidatorsHash = setOf(stranger).Hash() })},
		"a signed upgrade":   {at, "protocol version", forge(at+1, c.key, func(b *cmttypes.Block) { b.Version.App++ })},
		"a signed parameter": {at, "consensus parameters", forge(at+1, c.key, func(b *cmttypes.Block) { b.ConsensusHash[0] ^= 1 })},
	} {
		t.Run(name, func(t *testing.T) {
			wantDifference(t, c.audit(liar(t, c.Client, "/v1/history", lie.tell)), lie.height, lie.reason)
		})
	}

	t.Run("the latest hash", func(t *testing.T) {
		wantDifference(t, c.audit(liar(t, c.Client, "/v1/info", func(i *row.Info) { i.AppHash = "00" + i.AppHash })), latest, "the node claims the app hash")
	})
	t.Run("a greater height", func(t *testing.T) {
		wantDifference(t, c.audit(liar(t, c.Client, "/v1/info", func(i *row.Info) { i.Height += 5 })), latest+1, "does not give this block")
	})
	t.Run("an old height with its hash", func(t *testing.T) {
		hash := must(c.Block(t.Context(), at+1)).AppHash
		audit := c.audit(liar(t, c.Client, "/v1/info", func(i *row.Info) { i.Height, i.AppHash = at, hash }))
		audit.Floor = latest - 1
		if _, err := audit.Run(t.Context()); !errors.Is(err, trust.ErrStale) {
			t.Fatal(err)
		}
	})
	t.Run("the genesis", func(t *testing.T) {
		audit := c.audit(c.Client)
		audit.Genesis = new(*c.genesis)
		audit.Genesis.AppState = bytes.Replace(c.genesis.AppState, []byte("alice"), []byte("carol"), 1)
		wantDifference(t, audit, 0, "executing the genesis")
	})
	t.Run("a chain that is not the trusted one", func(t *testing.T) {
		audit := c.audit(c.Client)
		audit.Known = []trust.Root{{ChainID: c.root.ChainID, Height: at, Validators: start(t).root.Validators}}
		wantDifference(t, audit, at, "not the trusted ones")
	})
}

func TestAnInterruptedAuditLeavesNothing(t *testing.T) {
	c := start(t)
	c.advance()
	temporary := t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, temporary)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	audit, during := c.audit(c.Client), 0
	audit.Progress = func(trust.Audited) {
		during = len(must(os.ReadDir(temporary)))
		interrupt()
	}
	done, err := audit.Run(ctx)
	if left := must(os.ReadDir(temporary)); !errors.Is(err, context.Canceled) || done.Height != 1 || during != 1 || len(left) != 0 {
		t.Fatalf("ended at %d with %v, having made %d folders and left %v", done.Height, err, during, left)
	}
}

// BenchmarkAudit audits a node on loopback, whose blocks are nearly empty or large.
func BenchmarkAudit(b *testing.B) {
	for name, shape := range map[string]struct{ batches, txs int }{"small blocks": {500, 1}, "large blocks": {100, 200}} {
		b.Run(name, func(b *testing.B) {
			c := start(b)
			alice := c.Signer("alice")
			for range shape.batches {
				txs := make([][]byte, shape.txs)
				for i := range txs {
					txs[i] = must(alice.Sign(b.Context(), &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{}}))
				}
				must(c.SubmitAll(b.Context(), txs))
			}
			var done trust.Audited
			for b.Loop() {
				done = must(c.audit(c.Client).Run(b.Context()))
			}
			b.ReportMetric(float64(done.Height)*float64(b.N)/b.Elapsed().Seconds(), "blocks/s")
			b.ReportMetric(float64(done.Txs)*float64(b.N)/b.Elapsed().Seconds(), "tx/s")
		})
	}
}

func TestAnAuditNoticesANodeThatHasLostATransaction(t *testing.T) {
	t.Parallel()
	c := start(t)
	lost := c.create()
	c.settled(t)
	honest := httputil.NewSingleHostReverseProxy(must(url.Parse(c.URL())))
	forgetful := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path = strings.Replace(r.URL.Path, lost.Hash, strings.Repeat("0", len(lost.Hash)), 1)
		honest.ServeHTTP(w, r)
	}))
	defer forgetful.Close()
	wantDifference(t, c.audit(must(client.New(forgetful.URL))), lost.Height, "its index is damaged")
}
