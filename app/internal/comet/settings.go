package comet

import (
	"strings"
	"time"

	cmtconfig "github.com/cometbft/cometbft/config"
)

// Settings tunes CometBFT for quick moves on a chain that is often idle. The node listens
// for peers on one HOST:PORT, and may advertise another. Peers are ID@HOST:PORT.
func Settings(name, listen, advertise string, peers []string) *cmtconfig.Config {
	settings := cmtconfig.DefaultConfig()
	settings.Moniker = name

	// A block as soon as there is a transaction, and none while there is not.
	settings.Consensus.TimeoutCommit = 0
	settings.Consensus.SkipTimeoutCommit = true
	settings.Consensus.CreateEmptyBlocks = false
	// Every turn of an absent proposer costs this much of some player's clock.
	settings.Consensus.TimeoutPropose = time.Second
	settings.Consensus.TimeoutPrevote = 300 * time.Millisecond
	settings.Consensus.TimeoutPrecommit = 300 * time.Millisecond
	settings.Consensus.PeerGossipSleepDuration = 5 * time.Millisecond
	settings.P2P.FlushThrottleTimeout = time.Millisecond
	settings.P2P.SendRate, settings.P2P.RecvRate = 20<<20, 20<<20

	settings.P2P.ListenAddress = "tcp://" + listen
	settings.P2P.ExternalAddress = advertise
	// KeepPeer dials these, so CometBFT need only let them in however many others there are.
	var ids []string
	for _, peer := range peers {
		ids = append(ids, string(PeerID(peer)))
	}
	settings.P2P.UnconditionalPeerIDs = strings.Join(ids, ",")
	// Friends share a machine or a home network more often than not.
	settings.P2P.AllowDuplicateIP = true
	settings.P2P.AddrBookStrict = false

	tuneMempool(settings.Mempool)

	// The node serves the RPC on its own port, and keeps its own index of transactions.
	settings.RPC.ListenAddress = ""
	settings.RPC.MaxRequestBatchSize = 100
	settings.TxIndex.Indexer = "null"

	return settings
}
