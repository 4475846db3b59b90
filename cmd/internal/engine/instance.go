package engine

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/arcade/arcade/x/game"
)

// Instance is the engine of one match. It is for one goroutine at a time.
type Instance struct {
	command  *Command
	mode     *game.BoardMode
	protocol *game.Protocol
	log      *transcript
	process  *process
	loaded   chan struct{}
	// broken is why there is no process, or why it is of no more use.
	broken error
	// seen is the board after the engine's last answer, of which Move has yet to hand out unplayed.
	seen     *game.Board
	unplayed []string
}

// Start starts an engine and does not wait for it, so that it can load before its clock
// runs. If it cannot start, Move says so. Call Close or Finish afterwards.
func (c *Command) Start(mode *game.BoardMode) *Instance {
	e := &Instance{command: c, mode: mode, protocol: c.Protocol(mode), log: c.newTranscript(), loaded: make(chan struct{})}
	if e.process = c.spares.take(mode); e.process != nil {
		e.process.log.Store(e.log)
		e.log.add(noted, "the process goes on from an earlier match")
		close(e.loaded)
		return e
	}
	e.launch()
	go func(p *process) {
		defer close(e.loaded)
		if p != nil {
			_ = p.awaitReady(context.Background(), StartLimit) // Move reports it.
		}
	}(e.process)
	return e
}

func (e *Instance) launch() {
	e.seen, e.unplayed = nil, nil
	e.process, e.broken = launch(e.command, e.protocol, e.log)
}

// Loaded is closed once the engine is ready, or there is no use in waiting for that.
func (e *Instance) Loaded() <-chan struct{} { return e.loaded }

// LogAs names the match's transcript, which also gets all that was said before.
func (e *Instance) LogAs(name string) { e.log.open(name) }

// Revive starts the engine again if it has exited while it waited for its match.
func (e *Instance) Revive() {
	if e.process != nil && closed(e.process.gone) {
		e.launch()
	}
}

// Move returns the engine's move, which is legal. Its error is the end of ctx or a
// [Failure], and the engine has then been killed.
func (e *Instance) Move(ctx context.Context, board *game.Board, clock Clock) (string, error) {
	if len(e.unplayed) == 0 || !slices.Equal(append(board.Moves(), e.unplayed...), e.seen.Moves()) {
		// Engines differ in how well they take moves back, so a new one is shown the board.
		if !e.follows(board) || errors.Is(e.broken, context.Canceled) {
			e.stop(ctx, e.protocol.End)
			e.launch()
		}
		if err := e.think(ctx, board, clock); err != nil {
			return "", e.fail(err)
		}
	}
	move := e.unplayed[0]
	e.unplayed = e.unplayed[1:]
	return move, nil
}

// follows reports whether only the opponent has moved since the engine's last answer.
func (e *Instance) follows(board *game.Board) bool {
	if e.seen == nil {
		return true
	}
	added, extends := strings.CutPrefix(board.Log+" ", e.seen.Log+" ")
	if !extends {
		return false
	}
	since := e.seen.Clone()
	for move := range strings.FieldsSeq(added) {
		if since.Turn() == board.Turn() || since.Play(move) != nil {
			return false
		}
	}
	return true
}

// think has the engine answer a board, and sets unplayed.
func (e *Instance) think(ctx context.Context, board *game.Board, clock Clock) error {
	limit := StartLimit
	if !clock.Deadline.IsZero() {
		limit = min(limit, time.Until(clock.Deadline)-e.command.Margin/2)
	}
	if err := e.awaitReady(ctx, limit); err != nil {
		return err
	}
	known := 0
	if e.seen != nil {
		known = e.seen.Plies
	}
	budget, limit := e.command.plan(clock, time.Now())
	answer, err := e.process.answer(ctx, e.protocol.Ask(board, known, budget), limit)
	if err != nil {
		return err
	}
	moves := []string{answer}
	if e.protocol.Moves != nil {
		if moves, err = e.protocol.Moves(board, answer); err != nil {
			return failf(IllegalMove, "%w", err)
		}
	}
	after := board.Clone()
	for _, move := range moves {
		if after.Turn() != board.Turn() {
			return failf(IllegalMove, "went on to move for its opponent")
		}
		if err := after.Play(move); err != nil {
			return failf(IllegalMove, "made an illegal move: %w", err)
		}
	}
	if len(moves) == 0 {
		return failf(IllegalMove, "answered %.80q, which is no move", answer)
	}
	e.seen, e.unplayed = after, strings.Fields(after.Log[len(board.Log):])
	return nil
}

func (e *Instance) awaitReady(ctx context.Context, limit time.Duration) error {
	if e.broken != nil {
		return e.broken
	}
	return e.process.awaitReady(ctx, limit)
}

func (e *Instance) fail(cause error) error {
	e.broken, e.unplayed = cause, nil
	if !errors.Is(cause, context.Canceled) {
		e.log.add(noted, cause.Error())
	}
	if e.process != nil {
		e.process.kill()
	}
	return cause
}

// Close asks the engine to exit, and then kills it and all that it started. Once
// ctx has ended it does not wait in between. A nil Instance needs no closing.
func (e *Instance) Close(ctx context.Context) {
	if e != nil {
		e.stop(ctx, e.protocol.End)
		e.log.close()
	}
}

// Finish is Close for a match that has ended. It tells the result, if the protocol can,
// and keeps an engine that can play another match for the next call of Start.
func (e *Instance) Finish(ctx context.Context, result Result) {
	defer e.log.close()
	farewell := e.protocol.End
	if restart := e.restartLines(result); restart != nil {
		if e.keepAsSpare(ctx, restart) {
			return
		}
	} else if e.protocol.Name == JSON {
		farewell = jsonEnd(result)
	}
	e.stop(ctx, farewell)
}

func (e *Instance) stop(ctx context.Context, farewell []string) {
	if e.process != nil {
		e.process.close(ctx, farewell)
		e.process = nil
	}
}
