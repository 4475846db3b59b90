package comet

import (
	"bytes"
	"testing"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app/internal/application"
)

func TestOnlyABusyChainKeepsAStaleTransactionAndNotForLong(t *testing.T) {
	check := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	inner, err := application.Open(t.TempDir(), nil, application.Options{Scratch: true})
	check(nil, err)
	defer inner.Close()
	a := &sparingRechecks{Application: inner}
	check(a.InitChain(t.Context(), &abci.RequestInitChain{ChainId: "chain", AppStateBytes: appState(bytes.Repeat([]byte{0x11}, 32))}))

	for i, block := range []struct {
		txs   int
		keeps bool
	}{{busyBlock, true}, {busyBlock - 1, false}, {busyBlock, true}, {busyBlock, false}, {busyBlock, true}, {0, false}} {
		check(a.FinalizeBlock(t.Context(), &abci.RequestFinalizeBlock{Height: int64(i + 1), Txs: make([][]byte, block.txs)}))
		check(a.Commit(t.Context(), &abci.RequestCommit{}))
		for kind, want := range map[abci.CheckTxType]bool{abci.CheckTxType_New: false, abci.CheckTxType_Recheck: block.keeps} {
			if answer, err := a.CheckTx(t.Context(), &abci.RequestCheckTx{Tx: []byte("junk"), Type: kind}); err != nil || answer.IsOK() != want {
				t.Errorf("after block %d, a check of type %s gives %v, %v", i+1, kind, answer, err)
			}
		}
	}
}
