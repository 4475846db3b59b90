package web

import (
	"context"
	"encoding/json"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

const (
	// maxOpeningBytes fits the longest log in base64.
	maxOpeningBytes = 2 * game.MaxLogBytes
	maxRequestBytes = 16 << 10
	// requestsPerSecond is how fast one connection is answered. Faster requests wait.
	requestsPerSecond = 100
	// openingTimeout and idleTimeout free the place of a connection that says nothing.
	openingTimeout = 20 * time.Second
	idleTimeout    = 2 * time.Minute
)

// Player steps runs for browsers, which know no rules. It reads no state and keeps
// nothing: the browser owns the clock and the log.
type Player struct {
	Games game.Set
	// Limit is the most connections at once.
	Limit int

	connections atomic.Int64
}

func (p *Player) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	Upgrade(w, r, func(socket Socket) error {
		defer p.connections.Add(-1)
		if p.connections.Add(1) > int64(p.Limit) {
			return pb.Code_BUSY.Errorf("this node steps %d runs at once, which is its limit: try again soon", p.Limit)
		}
		return p.serve(r.Context(), socket)
	})
}

// serve answers the opening, and then each request with one reply.
func (p *Player) serve(ctx context.Context, socket Socket) error {
	var open opening
	if err := socket.receive(&open, maxOpeningBytes, openingTimeout); err != nil {
		return err
	}
	run, err := open.start(p.Games)
	if err != nil {
		return err
	}
	if err := socket.Send(run.describe()); err != nil {
		return err
	}
	pace := rate.NewLimiter(requestsPerSecond, requestsPerSecond)
	for pace.Wait(ctx) == nil {
		var asked request
		if err := socket.receive(&asked, maxRequestBytes, idleTimeout); err != nil {
			return err
		}
		answer, err := run.answer(asked)
		if err != nil {
			return err
		}
		if err := socket.Send(answer); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s Socket) receive(message any, limit int64, timeout time.Duration) error {
	s.conn.SetReadLimit(limit)
	_ = s.conn.SetReadDeadline(time.Now().Add(timeout))
	_, data, err := s.conn.ReadMessage()
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, message); err != nil {
		return pb.Code_BAD_REQUEST.Errorf("the message is not the JSON that this route reads: %.200s", err)
	}
	return nil
}
