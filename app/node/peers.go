package node

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/cometbft/cometbft/consensus"
	"github.com/cometbft/cometbft/mempool"
	"github.com/cometbft/cometbft/p2p"
	mempoolproto "github.com/cometbft/cometbft/proto/tendermint/mempool"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/remote"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// The pause between tries to reach a peer grows from the first to the second.
	minRedial = 200 * time.Millisecond
	maxRedial = 3 * time.Second
	// complainAfter is how long a peer may be away before the log says so.
	complainAfter = 10 * time.Second

	// A transaction that has waited for resendAfter is sent to the peers again.
	resendAfter    = 500 * time.Millisecond
	maxResent      = 64
	maxResentBytes = 1 << 20
)

// keepPeer stays connected to a peer of the config. The engine's own way waits
// seconds before each try, looks a name up only once, and gives up after a day.
func (n *Node) keepPeer(ctx context.Context, peer string) {
	network := n.engine.Switch()
	lastSeen, complained := time.Now(), false
	for {
		if network.Peers().Has(peerID(peer)) {
			lastSeen, complained = time.Now(), false
		} else {
			address, err := p2p.NewNetAddressString(peer)
			if err == nil {
				err = network.DialPeerWithAddress(address)
			}
			if err != nil && !complained && time.Since(lastSeen) > complainAfter && ctx.Err() == nil {
				n.logger.Warn("cannot reach a peer, and will keep trying", "peer", peer, "error", err)
				complained = true
			}
		}
		// Two nodes that dial each other at the same moment drop both connections.
		wait := min(max(time.Since(lastSeen)/4, minRedial), maxRedial)
		if !remote.Pause(ctx, wait+rand.N(wait)) {
			return
		}
	}
}

// resendWaiting mends the engine's gossip, which sends a transaction to a peer just
// once. A peer that was syncing or a block behind has dropped it, and an idle chain
// makes no block until most validators hold a transaction.
func (n *Node) resendWaiting(ctx context.Context) error {
	var waited map[cmttypes.TxKey]bool
	for remote.Pause(ctx, resendAfter) {
		waiting, room := map[cmttypes.TxKey]bool{}, maxResentBytes
		for _, tx := range n.engine.Mempool().ReapMaxTxs(maxResent) {
			if room -= len(tx); room < 0 {
				break
			}
			key := tx.Key()
			if waiting[key] = true; waited[key] && !n.dropIfExpired(tx) {
				n.engine.Switch().TryBroadcast(p2p.Envelope{ChannelID: mempool.MempoolChannel, Message: &mempoolproto.Txs{Txs: [][]byte{tx}}})
			}
		}
		waited = waiting
	}
	return nil
}

// dropIfExpired clears what only a block would, and no peer will make one for.
func (n *Node) dropIfExpired(tx cmttypes.Tx) bool {
	_, body, err := pb.DecodeTx(tx)
	if err != nil || body.Expires == 0 || body.Expires > time.Now().UnixMicro() {
		return false
	}
	waiting := n.engine.Mempool()
	waiting.Lock()
	defer waiting.Unlock()
	_ = waiting.RemoveTxByKey(tx.Key()) // A block may have taken it meanwhile.
	return true
}

// peersHeight returns the latest block by the word of the peers, or 0. It takes the
// middle one, so that a few who lie or lag change nothing.
func (n *Node) peersHeight() int64 {
	var heights []int64
	for _, peer := range n.engine.Switch().Peers().Copy() {
		if state, ok := peer.Get(cmttypes.PeerStateKey).(*consensus.PeerState); ok && state.GetHeight() > 0 {
			heights = append(heights, state.GetHeight()-1)
		}
	}
	if len(heights) == 0 {
		return 0
	}
	slices.Sort(heights)
	return heights[(len(heights)-1)/2]
}
