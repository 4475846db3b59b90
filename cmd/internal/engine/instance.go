package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/arcade/arcade/x/game"
)

// startLimit is how long a new engine may take to say that it is ready.
const startLimit = 30 * time.Second

// Instance is an engine that was started for one match. It is for one goroutine at a time.
type Instance struct {
	command *Command
	mode    *game.BoardMode
	process *process
	// broken is why there is no process, or why it is of no more use.
	broken error
	ready  bool
	// known is the moves that the process has seen.
	known []string
}

// Start starts an engine and does not wait for it, so that it can load while the
// opponent thinks. If it cannot start, Move says so. Call Close afterwards.
func (c *Command) Start(mode *game.BoardMode) *Instance {
	e := &Instance{command: c, mode: mode}
	if mode.Protocol == nil {
		e.broken = errors.New("has no protocol in which to be asked for moves")
	} else if e.process, e.broken = launch(c.Args, mode.Protocol); e.broken == nil {
		e.process.send(mode.Protocol.Start)
	}
	return e
}

// Move returns the engine's move, which is legal. After an error, unless that is
// the end of ctx, the engine has been killed.
func (e *Instance) Move(ctx context.Context, board *game.Board, clock Clock) (string, error) {
	moves := board.Moves()
	// Engines differ in how well they take moves back, so a new one is shown the board.
	rewound := len(e.known) > 0 && (len(moves) != len(e.known)+1 || !slices.Equal(moves[:len(e.known)], e.known))
	if rewound || errors.Is(e.broken, context.Canceled) {
		e.Close(ctx)
		*e = *e.command.Start(e.mode)
	}
	limit := startLimit
	if !clock.Deadline.IsZero() {
		limit = min(limit, time.Until(clock.Deadline)-e.command.Margin/2)
	}
	if err := e.awaitReady(ctx, limit); err != nil {
		return "", err
	}
	if err := e.process.silent(); err != nil {
		return "", e.fail(err)
	}
	budget, limit := e.command.plan(clock, time.Now())
	e.process.send(e.mode.Protocol.Ask(board, len(e.known), budget))
	reply, err := e.process.await(ctx, limit)
	if err != nil {
		return "", e.fail(err)
	}
	if reply.Move == "" {
		return "", e.fail(errors.New("said that it is ready, when it was asked for a move"))
	}
	after := board.Clone()
	if err := after.Play(reply.Move); err != nil {
		return "", e.fail(fmt.Errorf("made an illegal move: %w", err))
	}
	e.known = after.Moves()
	return reply.Move, nil
}

func (e *Instance) awaitReady(ctx context.Context, limit time.Duration) error {
	if e.broken != nil {
		return e.fail(e.broken)
	}
	if e.ready {
		return nil
	}
	reply, err := e.process.await(ctx, limit)
	if err == nil && !reply.Ready {
		err = errors.New("moved before it said that it is ready")
	}
	if e.ready = err == nil; !e.ready {
		return e.fail(err)
	}
	return nil
}

func (e *Instance) fail(cause error) error {
	e.broken = cause
	if e.process != nil {
		e.process.kill()
	}
	return fmt.Errorf("the engine %w", cause)
}

// Close asks the engine to exit, and then kills it and all that it started. Once
// ctx has ended it does not ask.
func (e *Instance) Close(ctx context.Context) {
	if e.process != nil {
		e.process.close(ctx)
		e.process = nil
	}
}
