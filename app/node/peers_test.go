package node_test

import (
	"testing"
	"time"

	rpchttp "github.com/cometbft/cometbft/rpc/client/http"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func TestWhatAPeerDroppedIsSentAgainUntilItExpires(t *testing.T) {
	t.Parallel()
	source, follower := newValidator(t), newSubject(t, newGames)
	source.config.Rates.AccountPerSecond, source.config.Rates.AccountBurst = 1, 1
	must(follower.join(source.start(), node.SyncBlocks))
	follower.start().catchesUpWith(source)

	// The validator refuses the second for its rate, and nothing else wakes the chain.
	ctx := testkit.Context(t)
	alice, action := follower.client.Signer("alice", nodetest.Key("alice")), &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{}}
	for range 2 {
		must(alice.Send(ctx, action))
	}
	follower.catchesUpWith(source)

	source.stop()
	alice.Lifetime = 2 * time.Second
	rpc := must(rpchttp.New(follower.URL(), "/websocket"))
	testkit.Eventually(t, "the follower holds a transaction", func() bool {
		return must(rpc.BroadcastTxSync(ctx, must(alice.Sign(ctx, action)))).Code == 0
	})
	testkit.Eventually(t, "it has dropped that without a block", func() bool { return must(rpc.NumUnconfirmedTxs(ctx)).Total == 0 })
}
