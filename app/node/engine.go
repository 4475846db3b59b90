package node

import (
	"fmt"
	"strings"
	"sync"
	"time"

	dbm "github.com/cometbft/cometbft-db"
	cmtconfig "github.com/cometbft/cometbft/config"
	"github.com/go-viper/mapstructure/v2"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// EngineConfig returns the settings that CometBFT runs with in a home.
func (c Config) EngineConfig(home Home) (*cmtconfig.Config, error) {
	engine := cmtconfig.DefaultConfig()
	engine.Moniker = c.Name

	// A block as soon as there is a transaction, and none while there is not.
	engine.Consensus.TimeoutCommit = 0
	engine.Consensus.SkipTimeoutCommit = true
	engine.Consensus.CreateEmptyBlocks = false
	// Every turn of an absent proposer costs this much of some player's clock.
	engine.Consensus.TimeoutPropose = time.Second
	engine.Consensus.TimeoutPrevote = 300 * time.Millisecond
	engine.Consensus.TimeoutPrecommit = 300 * time.Millisecond
	engine.Consensus.PeerGossipSleepDuration = 5 * time.Millisecond
	engine.P2P.FlushThrottleTimeout = time.Millisecond
	engine.P2P.SendRate, engine.P2P.RecvRate = 20<<20, 20<<20

	engine.P2P.ListenAddress = "tcp://" + c.P2P.Listen
	engine.P2P.ExternalAddress = c.P2P.Advertise
	// The node dials its peers itself, and always has room for them.
	var ids []string
	for _, peer := range c.P2P.Peers {
		ids = append(ids, string(peerID(peer)))
	}
	engine.P2P.UnconditionalPeerIDs = strings.Join(ids, ",")
	// Friends share a machine or a home network more often than not.
	engine.P2P.AllowDuplicateIP = true
	engine.P2P.AddrBookStrict = false

	engine.Mempool.Size = 10_000
	engine.Mempool.CacheSize = 30_000
	engine.Mempool.MaxTxsBytes = 128 << 20
	// Over the chain's own limit, so that the refusal is the chain's and has its code.
	engine.Mempool.MaxTxBytes = 2 * pb.MaxTxBytes

	// The node serves the RPC on its own port, and keeps its own index of transactions.
	engine.RPC.ListenAddress = ""
	engine.RPC.MaxRequestBatchSize = 100
	engine.TxIndex.Indexer = "null"

	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result: engine, ErrorUnused: true, DecodeHook: mapstructure.StringToTimeDurationHookFunc(),
	})
	if err == nil {
		err = decoder.Decode(c.CometBFT)
	}
	if err == nil {
		err = engine.SetRoot(string(home)).ValidateBasic()
	}
	if err != nil {
		return nil, home.blame(configFile, fmt.Errorf("under [cometbft]: %s", strings.Join(strings.Fields(err.Error()), " ")))
	}
	return engine, nil
}

// databases opens the engine's databases, and closes them all: the engine itself
// leaves some open, and all of them after a failed start.
type databases []*database

func (d *databases) open(ctx *cmtconfig.DBContext) (dbm.DB, error) {
	db, err := cmtconfig.DefaultDBProvider(ctx)
	if err != nil {
		return nil, err
	}
	*d = append(*d, &database{DB: db})
	return (*d)[len(*d)-1], nil
}

func (d databases) close() {
	for _, db := range d {
		db.mutex.Lock()
		db.closed = true
		_ = db.DB.Close() // All that matters was written with a sync.
		db.mutex.Unlock()
	}
}

// database reads as empty once it is closed. The engine's gossip outlives its
// Stop by a moment, and panics on an error.
type database struct {
	dbm.DB
	mutex  sync.RWMutex
	closed bool
}

func (d *database) Get(key []byte) ([]byte, error) {
	d.mutex.RLock()
	defer d.mutex.RUnlock()
	if d.closed {
		return nil, nil
	}
	return d.DB.Get(key)
}

func (d *database) Close() error { return nil }
