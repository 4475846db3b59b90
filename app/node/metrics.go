package node

import (
	"net/http"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/arcade/arcade/app/internal/home"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// maxScrapes bounds the requests for /metrics that are answered at once.
const maxScrapes = 4

// metrics are one node's own, so that a process can run several.
type metrics struct {
	registry            *prometheus.Registry
	executed, refused   *prometheus.CounterVec
	executions, commits prometheus.Histogram
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	add := promauto.With(registry)
	byCode := func(name, help string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{"code"})
	}
	seconds := func(name, help string) prometheus.Histogram {
		return add.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.00025, 4, 8)})
	}
	return &metrics{
		registry:   registry,
		executed:   byCode("arcade_transactions_total", "Transactions executed in blocks, by result."),
		refused:    byCode("arcade_refusals_total", "Transactions kept out of the mempool, by reason."),
		executions: seconds("arcade_execute_seconds", "Time to execute and hash a block."),
		commits:    seconds("arcade_commit_seconds", "Time to make a block's state durable."),
	}
}

func (m *metrics) refuse(code uint32) { m.refused.WithLabelValues(pb.Code(code).String()).Inc() }

func (m *metrics) execute(results []*abci.ExecTxResult, took time.Duration) {
	m.executions.Observe(took.Seconds())
	succeeded := len(results)
	for _, result := range results {
		if result.Code != abci.CodeTypeOK {
			succeeded--
			m.executed.WithLabelValues(pb.Code(result.Code).String()).Inc()
		}
	}
	m.executed.WithLabelValues(pb.Code_OK.String()).Add(float64(succeeded))
}

// metricsHandler adds the figures that are read only when somebody asks.
func (n *Node) metricsHandler() http.Handler {
	registry := n.metrics.registry
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	gauge := func(name, help string, read func() int64) {
		registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) }))
	}
	gauge("arcade_healthy", "1 if the node has caught up and takes transactions.", func() int64 {
		if n.Status().Status == row.NodeOK {
			return 1
		}
		return 0
	})
	gauge("arcade_height", "The latest committed block.", func() int64 { return n.Status().Height })
	gauge("arcade_first_block", "The oldest block that is kept.", n.comet.BlockStore().Base)
	gauge("arcade_snapshots", "Snapshots on offer.", func() int64 { return int64(len(n.app.SnapshotHeights())) })
	gauge("arcade_peers", "Connected nodes.", func() int64 { return int64(n.comet.Switch().Peers().Size()) })
	gauge("arcade_mempool_transactions", "Transactions that wait for a block.", func() int64 { return int64(n.comet.Mempool().Size()) })
	gauge("arcade_mempool_bytes", "The size of the transactions that wait.", n.comet.Mempool().SizeBytes)
	gauge("arcade_disk_free_bytes", "Room left on the disk of the node's data.", func() int64 {
		free, _ := freeBytes(home.DataDir(n.home)) // A disk that cannot tell reads as 0.
		return int64(free)
	})
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes})
}
