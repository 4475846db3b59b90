package comet

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcade/arcade/internal/testkit"
)

// leanedOn lists what the workarounds assume and no quick test can bring about: a file of
// CometBFT, and text that it holds, with "…" for any text between.
var leanedOn = []struct{ workaround, file, text string }{
	{"addrbook.go: a damaged book is a panic", "p2p/pex/file.go", "err = dec.Decode(aJSON) if err != nil { panic("},
	{"blocktime.go: the tolerance is the only use of the machine's clock on a block", "state/validation.go", "tol > 0 && !block.Time.Before(time.Now().Add(tol))"},
	{"blocktime.go: the words of a rejection", "consensus/state.go", `Error("` + rejectedProposal},
	{"blocktime.go: the sleep goes by the node's own genesis", "node/node.go", "genTime := n.genesisDoc.GenesisTime if genTime.After(now)"},
	{"comet.go: the words of a failed replay", "node/setup.go", `Errorf("` + failedReplay},
	{"signer.go: a signer may change a vote's time", "types/vote.go", "vote.Timestamp = v.Timestamp"},
	{"checktx.go: the route drops what it has checked", "rpc/core/mempool.go", "env.ProxyAppMempool.CheckTx(context.TODO(), &abci.RequestCheckTx{Tx: tx})"},
	{"intake.go: callers queue while they hold the lock that a commit needs", "mempool/clist_mempool.go", "func (mem *CListMempool) CheckTx(…mem.updateMtx.RLock()…mem.proxyAppConn.CheckTxAsync("},
	{"mempool.go: a full mempool refuses before the application is asked", "mempool/clist_mempool.go", "if err := mem.isFull(txSize); err != nil {…mem.proxyAppConn.CheckTxAsync("},
	{"mempool.go: a proposer sees only a block's worth", "state/execution.go", "blockExec.mempool.ReapMaxBytesMaxGas(maxReapBytes, maxGas)"},
	{"databases.go: a failed read is a panic", "store/store.go", "bs.db.Get(calcBlockMetaKey(height)) if err != nil { panic(err)"},
	{"gossip.go: a peer's transactions are checked one by one", "mempool/reactor.go", "for _, tx := range protoTxs { ntx := types.Tx(tx) err = memR.mempool.CheckTx(ntx, nil, txInfo)"},
	{"gossip.go: block sync calls more than p2p.Reactor has", "blocksync/reactor.go", `r.Switch.Reactor("MEMPOOL") if exists { if memR, ok := memR.(mempoolReactor); ok { memR.EnableInOutTxs()`},
	{"halt.go: block sync panics on an error", "blocksync/reactor.go", `r.blockExec.ApplyVerifiedBlock(state, firstID, first) if err != nil {…panic(fmt.Sprintf("Failed to process committed block`},
	{"halt.go: the mempool's lock is not released by a defer", "state/execution.go", "blockExec.mempool.Lock() unlockMempool := func() { blockExec.mempool.Unlock() } //…proxyApp.Commit(context.TODO()) if err != nil { unlockMempool()"},
	{"log.go: the words of a failed state sync", "node/setup.go", `Error("` + strings.Join(fatalMessages[1:], `", "err", err)…Error("`) + `", "err", err)`},
	{"log.go: a refusal to sign comes last", "consensus/state.go", `failed signing proposal", "height", height, "round", round, "err", err)…"failed signing vote", …"err", err)`},
	{"log.go: the names of modules", "node/node.go", `With("module", "p2p")…With("module", "rpc")`},
	{"log.go: the names of modules", "node/setup.go", `With("module", "pex")`},
	{"peers.go: persistent peers are redialled slowly, and not for ever", "p2p/switch.go", "reconnectInterval = 5 * time.Second…reconnectBackOffAttempts = 10"},
	{"peers.go: a peer's height is kept under this key", "consensus/reactor.go", "peer.Set(types.PeerStateKey, peerState)"},
	{"recheck.go: a recheck is marked as one", "mempool/clist_mempool.go", "Type: abci.CheckTxType_Recheck"},
	{"resend.go: a node that syncs drops what it is sent", "mempool/reactor.go", `if memR.WaitSync() { memR.Logger.Debug("Ignored message received while syncing", "msg", msg) return`},
	{"resend.go: each transaction is sent once", "mempool/reactor.go", "case <-next.NextWaitChan():…next = next.Next()"},
}

func TestCometBFTStillHasWhatTheWorkaroundsLeanOn(t *testing.T) {
	t.Parallel()
	module := must(exec.CommandContext(testkit.Context(t), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/cometbft/cometbft").Output())
	for _, c := range leanedOn {
		source := must(os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), c.file)))
		rest := strings.Join(strings.Fields(string(source)), " ")
		for part := range strings.SplitSeq(c.text, "…") {
			var found bool
			if _, rest, found = strings.Cut(rest, part); !found {
				t.Errorf("look again at %s. CometBFT's %s no longer has: %s", c.workaround, c.file, part)
				break
			}
		}
	}
}
