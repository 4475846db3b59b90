package web

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/internal/stepper"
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

// Play is the route that steps runs for browsers that do not have the rules.
func Play(games game.Set, logger *slog.Logger) route.Route {
	return route.Route{
		Pattern: "GET /v1/play", ID: "play", Summary: "Step a run over a WebSocket",
		Details: "The client sends an Opening and gets a Description. Then each PlayRequest gets one PlayReply, in order, at up to 100 a " +
			"second. A Refusal is the last message of a connection. The node reads no state here and keeps nothing; the client owns " +
			"the clock and the log. The setting http.max_runs bounds the connections, of which watchers and replays get half. One that is silent for two minutes is closed.",
		Socket: true, Mentions: []any{stepper.Opening{}, stepper.Description{}, stepper.PlayRequest{}, stepper.PlayReply{}},
		Serve: func(w http.ResponseWriter, r *route.Request) error {
			return Upgrade(w, r.Request, logger, func(socket Socket) error {
				// The place is free again before any refusal is sent.
				ctx, release := budget.Scope(r.Context())
				defer release()
				if err := budget.Occupy(ctx, budget.Run); err != nil {
					return err
				}
				return coded(play(ctx, games, socket))
			})
		},
	}
}

// play answers the opening, and then each request with one reply.
func play(ctx context.Context, games game.Set, socket Socket) error {
	var open stepper.Opening
	budget.Idle(ctx) // The opening ends this.
	if err := socket.receive(ctx, &open, maxOpeningBytes, openingTimeout); err != nil {
		return err
	}
	if open.Watch || open.Replay {
		if err := budget.Occupy(ctx, budget.Spectator); err != nil {
			return err
		}
	}
	if err := budget.Reserve(ctx, memoryOf(open)); err != nil {
		return err
	}
	run, err := open.Start(games)
	if err != nil {
		return err
	}
	if err := socket.Send(run.Describe()); err != nil {
		return err
	}
	pace := rate.NewLimiter(requestsPerSecond, requestsPerSecond)
	for pace.Wait(ctx) == nil {
		var asked stepper.PlayRequest
		scope, release := budget.Scope(ctx)
		err := socket.receive(scope, &asked, maxRequestBytes, idleTimeout)
		if release(); err != nil {
			return err
		}
		answer, err := run.Answer(asked)
		if err != nil {
			return err
		}
		if err := socket.Send(answer); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// coded turns a stepper's refusal into the node's.
func coded(err error) error {
	if refusal, ok := errors.AsType[*stepper.Refusal](err); ok {
		return &pb.Error{Code: pb.Code(pb.Code_value[string(refusal.Code)]), Message: refusal.Message}
	}
	return err
}

// memoryOf estimates the memory of a run: its decoded inputs, and for a replay its checkpoints.
func memoryOf(o stepper.Opening) int {
	size := 128<<10 + 16*len(o.Log)
	if o.Replay {
		size += 512 << 10
	}
	return size
}

func (s Socket) receive(ctx context.Context, message any, limit int64, timeout time.Duration) error {
	data, err := s.Receive(ctx, limit, timeout)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, message); err != nil {
		return pb.Code_BAD_REQUEST.Errorf("the message is not the JSON that this route reads: %.200s", err)
	}
	return nil
}
