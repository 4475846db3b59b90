package comet

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
	cmtconfig "github.com/cometbft/cometbft/config"
	cmted25519 "github.com/cometbft/cometbft/crypto/ed25519"
	cmtjson "github.com/cometbft/cometbft/libs/json"
	"github.com/cometbft/cometbft/privval"
	cmtproto "github.com/cometbft/cometbft/proto/tendermint/types"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/arcade/arcade/internal/testkit"
)

type failingProposer struct{ abci.Application }

func (failingProposer) PrepareProposal(context.Context, *abci.RequestPrepareProposal) (*abci.ResponsePrepareProposal, error) {
	panic("no proposal today")
}

func TestAFailureThatCometBFTOnlyLogsIsAFault(t *testing.T) {
	t.Parallel()
	options, faults := soleValidator(t)
	options.Wrap = func(app abci.Application) abci.Application { return failingProposer{app} }
	n := must(New(t.Context(), options))
	defer n.Close()
	must(0, n.Start())
	if err := testkit.Receive(t, "the failure is told", faults); !strings.Contains(err.Error(), "no proposal today") {
		t.Fatalf("the fault is %v", err)
	}
}

func TestANodeHasItsOwnMetricsGossipAndDatabases(t *testing.T) {
	t.Parallel()
	options, _ := soleValidator(t)
	// The second round fails if the first has left a database locked, or a metric registered.
	for range 2 {
		registry := prometheus.NewRegistry()
		options.Metrics = registry
		n := must(New(t.Context(), options))
		if reactor, _ := n.Switch().Reactor("MEMPOOL"); reactor != n.gossip {
			t.Errorf("peers' transactions go to a %T", reactor)
		}
		if registry.Register(prometheus.NewGauge(prometheus.GaugeOpts{Name: "cometbft_consensus_height", Help: "…"})) == nil {
			t.Error("CometBFT's metrics are not in the node's registry")
		}
		n.Close()
		if meta := n.BlockStore().LoadBlockMeta(1); meta != nil {
			t.Errorf("a closed database gives %v", meta)
		}
	}
}

func TestASignerSignsOnlyAboveWhatItHasSigned(t *testing.T) {
	t.Parallel()
	key, file := cmted25519.GenPrivKey().Bytes(), filepath.Join(t.TempDir(), "signed.json")
	signer := NewSigner(key, file, SignedUpTo(7))
	if above := SignsAbove(signer.LastSignState); above != 7 {
		t.Errorf("it signs above %d", above)
	}
	if signer.SignVote("chain", &cmtproto.Vote{Type: cmtproto.PrecommitType, Height: 7, Round: lastRound}) == nil {
		t.Error("it has signed at height 7")
	}
	must(0, signer.SignVote("chain", &cmtproto.Vote{Type: cmtproto.PrecommitType, Height: 8}))
	var saved privval.FilePVLastSignState
	must(0, cmtjson.Unmarshal(must(os.ReadFile(file)), &saved))
	if saved.Step != precommitStep || SignsAbove(saved) != 7 {
		t.Errorf("it has recorded %+v", saved)
	}
	// After a crash, the same vote is signed again and no other.
	restarted := NewSigner(key, file, saved)
	must(0, restarted.SignVote("chain", &cmtproto.Vote{Type: cmtproto.PrecommitType, Height: 8}))
	if restarted.SignVote("chain", &cmtproto.Vote{Type: cmtproto.PrevoteType, Height: 8}) == nil {
		t.Error("it has gone back a step")
	}
}

func TestStateSyncHasTheLeastThatCometBFTAccepts(t *testing.T) {
	t.Parallel()
	settings := cmtconfig.DefaultConfig()
	EnableStateSync(settings, "https://ann.example", 4, strings.Repeat("AB", 32))
	sync := *settings.StateSync
	if err := sync.ValidateBasic(); err != nil || sync.RPCServers[0] != "https://ann.example:443" {
		t.Fatalf("%+v gives %v", sync, err)
	}
	oneServer, sooner := sync, sync
	oneServer.RPCServers, sooner.DiscoveryTime = sync.RPCServers[:1], discoveryTime-time.Millisecond
	if oneServer.ValidateBasic() == nil || sooner.ValidateBasic() == nil {
		t.Error("CometBFT now takes one server, or a shorter wait for snapshots")
	}
}
