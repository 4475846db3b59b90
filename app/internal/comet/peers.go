package comet

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/cometbft/cometbft/consensus"
	"github.com/cometbft/cometbft/p2p"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/wait"
)

const (
	// The pause between tries to reach a peer grows from the first to the second.
	minRedial = 200 * time.Millisecond
	maxRedial = 3 * time.Second
	// complainAfter is how long a peer may be away before the log says so.
	complainAfter = 10 * time.Second
)

// PeerID returns the ID of ID@HOST:PORT.
func PeerID(peer string) p2p.ID {
	id, _, _ := strings.Cut(peer, "@")
	return p2p.ID(strings.ToLower(id))
}

// KeepPeer stays connected to a peer until ctx ends. CometBFT's persistent peers would
// not do: it waits seconds before each try, looks a name up only once, and gives up after a day.
func (n *Node) KeepPeer(ctx context.Context, peer string) {
	network := n.Switch()
	lastSeen, complained := time.Now(), false
	for {
		if network.Peers().Has(PeerID(peer)) {
			lastSeen, complained = time.Now(), false
		} else {
			address, err := p2p.NewNetAddressString(strings.ToLower(peer))
			if err == nil {
				err = network.DialPeerWithAddress(address)
			}
			if err != nil && !complained && time.Since(lastSeen) > complainAfter && ctx.Err() == nil {
				n.logger.Warn("cannot reach a peer, and will keep trying", "peer", peer, "error", err)
				complained = true
			}
		}
		// The pause is random, because two nodes that dial each other at the same moment
		// drop both connections.
		pause := min(max(time.Since(lastSeen)/4, minRedial), maxRedial)
		if !wait.For(ctx, pause+rand.N(pause)) {
			return
		}
	}
}

// PeersHeight returns the latest block by the word of the peers, or 0. It takes the
// middle one, so that a few who lie or lag change nothing.
func (n *Node) PeersHeight() int64 {
	var heights []int64
	for _, peer := range n.Switch().Peers().Copy() {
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
