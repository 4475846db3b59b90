package comet

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/cometbft/cometbft/p2p"
	mempoolproto "github.com/cometbft/cometbft/proto/tendermint/mempool"
)

func TestGossipPrechecksEachTransactionOnceInBoundedMemory(t *testing.T) {
	g := newGossip(nil, nil)
	message := func(from, to int) p2p.Envelope {
		txs := new(mempoolproto.Txs)
		for n := from; n < to; n++ {
			txs.Txs = append(txs.Txs, fmt.Append(nil, n))
		}
		return p2p.Envelope{Message: txs}
	}
	got := g.unseen([]p2p.Envelope{message(0, 2), {Message: new(mempoolproto.Message)}, message(1, 3)})
	if want := [][]byte{[]byte("0"), []byte("1"), []byte("2")}; !reflect.DeepEqual(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	for n := 3; n < 3*gossipMemory; n += gossipQueue {
		// It repeats the batch before, and has more that is new than a batch holds.
		if got := g.unseen([]p2p.Envelope{message(max(0, n-gossipQueue), n+2*gossipQueue)}); len(got) != gossipQueue || string(got[0]) != fmt.Sprint(n) {
			t.Fatalf("from %d on, got %d transactions: %.1q", n, len(got), got)
		}
	}
	if held := len(g.young) + len(g.old); held > 2*(gossipMemory+gossipQueue) {
		t.Fatalf("it remembers %d transactions", held)
	}
}
