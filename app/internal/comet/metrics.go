package comet

import (
	"sync"

	"github.com/cometbft/cometbft/blocksync"
	"github.com/cometbft/cometbft/consensus"
	"github.com/cometbft/cometbft/mempool"
	cmtnode "github.com/cometbft/cometbft/node"
	"github.com/cometbft/cometbft/p2p"
	"github.com/cometbft/cometbft/proxy"
	"github.com/cometbft/cometbft/state"
	"github.com/cometbft/cometbft/statesync"
	"github.com/prometheus/client_golang/prometheus"
)

var defaultRegisterer sync.Mutex

// newMetrics returns CometBFT's metrics that change once a block. Those that change
// with every message or transaction cost too much, and are left out.
func newMetrics(registry prometheus.Registerer) cmtnode.MetricsProvider {
	return func(string) (*consensus.Metrics, *p2p.Metrics, *mempool.Metrics, *state.Metrics, *proxy.Metrics, *blocksync.Metrics, *statesync.Metrics) {
		// CometBFT registers its metrics with the process's default registry, where a second
		// node would collide with the first. So the default is swapped for a moment.
		defaultRegisterer.Lock()
		defer defaultRegisterer.Unlock()
		defer func(usual prometheus.Registerer) { prometheus.DefaultRegisterer = usual }(prometheus.DefaultRegisterer)
		prometheus.DefaultRegisterer = registry

		const namespace = "cometbft"
		rounds := consensus.PrometheusMetrics(namespace)
		// These have a series for each peer that ever connected.
		rounds.BlockParts, rounds.PeerHeight = consensus.NopMetrics().BlockParts, consensus.NopMetrics().PeerHeight
		return rounds, p2p.NopMetrics(), mempool.NopMetrics(), state.PrometheusMetrics(namespace), proxy.NopMetrics(),
			blocksync.PrometheusMetrics(namespace), statesync.PrometheusMetrics(namespace)
	}
}
