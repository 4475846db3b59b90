package node

import (
	"testing"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app/internal/application"
	"github.com/arcade/arcade/x/machine"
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
	genesis := machine.NewGenesis(nil)
	Card{Name: "ann", ValidatorKey: "1111111111111111111111111111111111111111111111111111111111111111"}.addTo(&genesis)
	file, err := GenesisFile("chain", genesis)
	check(nil, err)
	doc, err := ParseGenesis(file)
	check(nil, err)
	a := &sparingRechecks{Application: inner}
	check(a.InitChain(t.Context(), &abci.RequestInitChain{ChainId: "chain", AppStateBytes: doc.AppState}))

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
