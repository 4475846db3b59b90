package comet

import (
	"context"
	"slices"
	"testing"

	abci "github.com/cometbft/cometbft/abci/types"
)

// refusingJunk proposes whatever it is shown.
type refusingJunk struct{ abci.BaseApplication }

func (refusingJunk) CheckTx(_ context.Context, request *abci.RequestCheckTx) (*abci.ResponseCheckTx, error) {
	if string(request.Tx) == "junk" {
		return &abci.ResponseCheckTx{Code: 1}, nil
	}
	return &abci.ResponseCheckTx{}, nil
}

func TestOnlyTheBlockAfterAMoveTakesAReplyThatTheMempoolMissed(t *testing.T) {
	for _, c := range []struct {
		name                 string
		clockRuns            bool
		block, sent, mempool []string
		want                 []string
	}{
		{"a reply", true, []string{"move"}, []string{"junk", "reply"}, nil, []string{"reply"}},
		{"none comes, and the move is not taken for one", true, []string{"move"}, nil, nil, nil},
		{"the mempool had it", true, []string{"move"}, []string{"reply"}, []string{"reply"}, []string{"reply"}},
		{"no clock runs", false, []string{"move"}, []string{"reply"}, nil, nil},
		{"the block was empty", true, nil, []string{"reply"}, nil, nil},
	} {
		app := awaitReplies(refusingJunk{}, func() bool { return c.clockRuns })
		send := func(texts []string) (txs [][]byte) {
			for _, text := range texts {
				txs = append(txs, []byte(text))
				_, _ = app.CheckTx(t.Context(), &abci.RequestCheckTx{Tx: []byte(text), Type: abci.CheckTxType_New})
			}
			return txs
		}
		_, _ = app.FinalizeBlock(t.Context(), &abci.RequestFinalizeBlock{Txs: send(c.block)})
		_, _ = app.Commit(t.Context(), &abci.RequestCommit{})
		send(c.sent)
		proposal, err := app.PrepareProposal(t.Context(), &abci.RequestPrepareProposal{Txs: send(c.mempool), MaxTxBytes: 100})
		if err != nil || !slices.EqualFunc(proposal.Txs, c.want, func(tx []byte, want string) bool { return string(tx) == want }) {
			t.Errorf("%s: proposed %q, %v", c.name, proposal.Txs, err)
		}
	}
}
