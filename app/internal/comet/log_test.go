package comet

import (
	"crypto/ed25519"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cometbft/cometbft/privval"
	cmtproto "github.com/cometbft/cometbft/proto/tendermint/types"
)

func TestARefusalToSignIsAWarningOnlyBelowTheLastHeight(t *testing.T) {
	t.Parallel()
	signer := NewSigner(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), filepath.Join(t.TempDir(), "state.json"), privval.FilePVLastSignState{})
	if err := signer.SignVote("chain", &cmtproto.Vote{Type: cmtproto.PrevoteType, Height: 7, Round: 1}); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		refusal error
		warns   bool
	}{
		{signer.SignVote("another", &cmtproto.Vote{Type: cmtproto.PrevoteType, Height: 7, Round: 1}), false},
		{signer.SignProposal("chain", &cmtproto.Proposal{Height: 7, Round: 1}), false},
		{signer.SignProposal("chain", &cmtproto.Proposal{Height: 7}), false},
		{signer.SignProposal("chain", &cmtproto.Proposal{Height: 6}), true},
		{errRecordLost, true},
	} {
		var written strings.Builder
		logger := newLogger(t.Context(), slog.New(slog.NewTextHandler(&written, nil)), nil, func(string) bool { return false })
		if logger.Error("failed signing vote", "height", 7, "err", c.refusal); strings.Contains(written.String(), "WARN") != c.warns {
			t.Errorf("%v is logged as %q", c.refusal, written.String())
		}
	}
}
