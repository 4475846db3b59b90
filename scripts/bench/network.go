package main

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/arcade/arcade/app/client"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// A request waits for its commit, so many must be open to keep the mempool fed.
	requestSize  = 250
	openRequests = 32
	// idlePause lets the chain come to rest between two timed transactions.
	idlePause = 60 * time.Millisecond
	busyPause = 50 * time.Millisecond
)

// inTurn has several workers do the jobs in order, and passes on the first panic.
func (b *bench) inTurn(workers, jobs int, do func(job int)) {
	ctx, fail := context.WithCancelCause(b.ctx)
	defer fail(nil)
	var next atomic.Int64
	var all sync.WaitGroup
	for range workers {
		all.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					fail(fmt.Errorf("%v", cause))
				}
			}()
			for job := int(next.Add(1)) - 1; job < jobs && ctx.Err() == nil; job = int(next.Add(1)) - 1 {
				do(job)
			}
		})
	}
	all.Wait()
	check(context.Cause(ctx))
}

// sender spreads requests over a cluster's nodes.
func (cl *cluster) sender() commit {
	var nodes []*client.Client
	for _, url := range cl.urls {
		nodes = append(nodes, must(client.New(url)))
	}
	return func(txs [][]byte) {
		requests := slices.Collect(slices.Chunk(txs, requestSize))
		cl.inTurn(openRequests, len(requests), func(i int) { commitAll(cl.ctx, nodes[i%len(nodes)], requests[i]) })
	}
}

// commitAll sends again what the node had no room for, as any client does.
func commitAll(ctx context.Context, node *client.Client, txs [][]byte) {
	for {
		var busy [][]byte
		for i, receipt := range must(node.SubmitAll(ctx, txs)) {
			if receipt.Code == pb.Code_BUSY {
				busy = append(busy, txs[i])
			} else {
				check(receipt.Err())
			}
		}
		if txs = busy; len(txs) == 0 {
			return
		}
		time.Sleep(busyPause)
	}
}

// sending makes a transaction ready, and returns how to get it committed.
type sending func() (send func())

// idleLatencies gives the median time of each way of sending. They take turns, because
// the time of a disk's sync drifts.
func (b *bench) idleLatencies(ways ...sending) (medians []float64) {
	samples := b.scaled(100) + 1
	times := make([][]time.Duration, len(ways))
	for range samples {
		for i, prepare := range ways {
			send := prepare()
			time.Sleep(idlePause)
			times[i] = append(times[i], timed(send))
		}
	}
	for _, taken := range times {
		medians = append(medians, milliseconds(median(samples, func(i int) time.Duration { return taken[i] })))
	}
	return medians
}

func (cl *cluster) sendingMoves(c *crowd) sending {
	first := must(client.New(cl.urls[0]))
	return func() func() {
		move := c.moves("tictactoe", drawnGame, 1)[0]
		return func() { must(first.Submit(cl.ctx, move)) }
	}
}

func (cl *cluster) compareLatency(prefix string, c *crowd) {
	ceiling := cl.newCluster("ceiling", len(cl.homes), newCrowd(2, 1))
	defer ceiling.remove()
	ceiling.start()
	medians := cl.idleLatencies(cl.sendingMoves(c), sendingFiller(ceiling.urls[0]))
	cl.figures[prefix+"latency_ms"], cl.figures[prefix+"ceiling_latency_ms"] = medians[0], medians[1]
}

func (cl *cluster) populate(c *crowd) {
	c.join(cl.sender())
	cl.sender()(c.open("tictactoe", ""))
}

func (cl *cluster) moveRate(c *crowd, count int) float64 {
	moves, send := c.moves("tictactoe", drawnGame, count), cl.sender()
	return float64(count) / timed(func() { send(moves) }).Seconds()
}

// measureHalfOfCeiling is called before and after the moves, since a shared machine's
// speed drifts. The figure is the mean of the two rates.
func (b *bench) measureHalfOfCeiling(prefix string, validators, count int) {
	cl := b.newCluster("ceiling", validators, newCrowd(2, 1))
	defer cl.remove()
	cl.start()
	b.figures[prefix+"ceiling_per_s"] += b.ceilingRate(cl.urls, count) / 2
}

func (b *bench) oneValidator() {
	count := b.scaled(300_000)
	c := newCrowd(accounts, accounts/2)
	cl := b.newCluster("arcade", 1, c)
	defer cl.remove()
	b.figures["start_ms"] = milliseconds(cl.start())
	time.Sleep(time.Second)
	cl.recordMemory("idle_mib")
	cl.populate(c)
	cl.stop()
	before := cl.diskBytes()
	b.measureHalfOfCeiling("", 1, count*2/3)
	b.figures["restart_ms"] = milliseconds(cl.start())
	cl.compareLatency("", c)
	b.figures["moves_per_s"] = cl.moveRate(c, count)
	cl.stop()
	b.figures["disk_bytes_per_move"] = float64(cl.diskBytes()-before) / float64(c.played)
	b.measureHalfOfCeiling("", 1, count*2/3)
	if !b.quick {
		cl.start()
		b.figures["watched_latency_ms"] = cl.watchedLatency(c)
	}
}

// watchedLatency times moves while each goes to 1,000 streams, and while two
// callers read pages of 1,000 rows without a pause.
func (cl *cluster) watchedLatency(c *crowd) float64 {
	const watchers, readers, pageRows = 1000, 2, 1000
	cl.sender()(parallel(pageRows, func(i int) []byte {
		return c.sign(i+1, &pb.Action_Create{Create: &pb.Create{Game: "gomoku", Host: name(i + 1), Challenger: name(0)}})
	}))
	node := must(client.New(cl.urls[0]))
	ctx, stop := context.WithCancelCause(cl.ctx)
	var connected, running sync.WaitGroup
	defer running.Wait()
	defer stop(nil)
	for range watchers {
		connected.Add(1)
		running.Go(func() {
			first := sync.OnceFunc(connected.Done)
			defer first()
			for _, err := range node.Watch(ctx, client.Topic{}, 0) {
				if first(); err != nil {
					stop(err)
				}
			}
		})
	}
	for range readers {
		running.Go(func() {
			for ctx.Err() == nil {
				if _, err := node.Table(ctx, client.TableQuery{Code: "gomoku", Scope: name(0), Table: "games", Index: 2, Limit: pageRows}); err != nil {
					stop(err)
				}
			}
		})
	}
	connected.Wait()
	latency := cl.idleLatencies(cl.sendingMoves(c))[0]
	check(context.Cause(ctx))
	return latency
}

func (b *bench) fourValidators() {
	count := b.scaled(100_000)
	b.measureHalfOfCeiling("four_", 4, count)

	c := newCrowd(accounts, accounts/2)
	cl := b.newCluster("arcade", 4, c)
	defer cl.remove()
	cl.start()
	cl.populate(c)
	cl.compareLatency("four_", c)
	b.figures["four_moves_per_s"] = cl.moveRate(c, count)
	cl.stop()
	b.measureHalfOfCeiling("four_", 4, count)
}

func (b *bench) memoryUnderLoad() {
	// An account and its key are two rows, and a pair's game is one.
	c := newCrowd(400_000, 200_000)
	cl := b.newCluster("arcade", 1, c)
	defer cl.remove()
	cl.start()
	cl.populate(c)
	// Enough for one of Badger's compactions, which is when the most is mapped.
	cl.moveRate(c, b.scaled(700_000))
	cl.recordMemory("loaded_mib")
	cl.stop()
	b.figures["loaded_restart_ms"] = milliseconds(cl.start())
}
