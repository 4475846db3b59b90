package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// maxFloodConnections bounds the connections of a flood to one node. It is more than a node accepts.
const maxFloodConnections = 10_000

// request is a part of a flood, already written out. The sender shares its cores with
// the nodes, and an http.Client would take as much of them as they do.
type request struct {
	host string
	text []byte
}

func newRequest(url string, body any) request {
	post := must(http.NewRequest(http.MethodPost, url, bytes.NewReader(must(json.Marshal(body)))))
	var text bytes.Buffer
	check(post.Write(&text))
	return request{post.Host, text.Bytes()}
}

// pour sends requests at an even pace, without waiting for answers, and returns the part that went out.
func pour(ctx context.Context, flood []request) float64 {
	queues, open := map[string]chan request{}, map[string]*atomic.Int64{}
	var senders sync.WaitGroup
	var sent atomic.Int64
	began := time.Now()
	for i, r := range flood {
		if time.Sleep(time.Until(began.Add(floodLength * time.Duration(i) / time.Duration(len(flood))))); ctx.Err() != nil {
			break
		}
		if queues[r.host] == nil {
			queues[r.host], open[r.host] = make(chan request), new(atomic.Int64)
		}
		queue, connections := queues[r.host], open[r.host]
		select {
		case queue <- r:
		default:
			if connections.Load() < maxFloodConnections {
				connections.Add(1)
				senders.Go(func() {
					defer connections.Add(-1)
					sendAll(ctx, r, queue, &sent)
				})
			}
		}
	}
	senders.Wait()
	return float64(sent.Load()) / float64(len(flood))
}

// sendAll sends over one connection until that or ctx ends. Whatever the answers say, a flood goes on.
func sendAll(ctx context.Context, r request, more <-chan request, sent *atomic.Int64) {
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", r.host)
	if err != nil {
		return
	}
	defer connection.Close()
	defer context.AfterFunc(ctx, func() { _ = connection.Close() })()
	for answers := bufio.NewReader(connection); ; {
		if _, err := connection.Write(r.text); err != nil {
			return
		}
		sent.Add(1)
		answer, err := http.ReadResponse(answers, nil)
		if err != nil {
			return
		}
		_, _ = io.Copy(io.Discard, answer.Body)
		if answer.Body.Close() != nil || answer.Close {
			return
		}
		select {
		case r = <-more:
		case <-ctx.Done():
			return
		}
	}
}
