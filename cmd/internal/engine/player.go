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

// Player is an engine in one match. It is for one goroutine at a time.
type Player struct {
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
func (c *Command) Start(mode *game.BoardMode) *Player {
	p := &Player{command: c, mode: mode}
	if mode.Protocol == nil {
		p.broken = errors.New("has no protocol in which to be asked for moves")
	} else if p.process, p.broken = launch(c.Args, mode.Protocol); p.broken == nil {
		p.process.send(mode.Protocol.Start)
	}
	return p
}

// Move returns the engine's move, which is legal. After an error, unless that is
// the end of ctx, the engine has been killed.
func (p *Player) Move(ctx context.Context, board *game.Board, clock Clock) (string, error) {
	moves := board.Moves()
	// Engines differ in how well they take moves back, so a new one is shown the board.
	rewound := len(p.known) > 0 && (len(moves) != len(p.known)+1 || !slices.Equal(moves[:len(p.known)], p.known))
	if rewound || errors.Is(p.broken, context.Canceled) {
		p.Close(ctx)
		*p = *p.command.Start(p.mode)
	}
	limit := startLimit
	if !clock.Deadline.IsZero() {
		limit = min(limit, time.Until(clock.Deadline)-p.command.Margin/2)
	}
	if err := p.awaitReady(ctx, limit); err != nil {
		return "", err
	}
	if err := p.process.silent(); err != nil {
		return "", p.fail(err)
	}
	budget, limit := p.command.plan(clock, time.Now())
	p.process.send(p.mode.Protocol.Ask(board, len(p.known), budget))
	reply, err := p.process.await(ctx, limit)
	if err != nil {
		return "", p.fail(err)
	}
	if reply.Move == "" {
		return "", p.fail(errors.New("said that it is ready, when it was asked for a move"))
	}
	after := board.Clone()
	if err := after.Play(reply.Move); err != nil {
		return "", p.fail(fmt.Errorf("made an illegal move: %w", err))
	}
	p.known = after.Moves()
	return reply.Move, nil
}

func (p *Player) awaitReady(ctx context.Context, limit time.Duration) error {
	if p.broken != nil {
		return p.fail(p.broken)
	}
	if p.ready {
		return nil
	}
	reply, err := p.process.await(ctx, limit)
	if err == nil && !reply.Ready {
		err = errors.New("moved before it said that it is ready")
	}
	if p.ready = err == nil; !p.ready {
		return p.fail(err)
	}
	return nil
}

func (p *Player) fail(cause error) error {
	p.broken = cause
	if p.process != nil {
		p.process.kill()
	}
	return fmt.Errorf("the engine %w", cause)
}

// Close asks the engine to exit, and then kills it and all that it started. Once
// ctx has ended it does not ask.
func (p *Player) Close(ctx context.Context) {
	if p.process != nil {
		p.process.close(ctx)
		p.process = nil
	}
}
