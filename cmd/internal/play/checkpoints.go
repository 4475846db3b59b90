package play

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/record"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// passingCodes are the refusals that say nothing against a checkpoint itself. Signing it
// again is safe whatever became of the first, since the chain takes each leg once.
var passingCodes = []pb.Code{pb.Code_BUSY, pb.Code_BLOCK_FULL, pb.Code_RATE_LIMITED, pb.Code_OUTCOME_UNKNOWN, pb.Code_EXPIRED, pb.Code_NONCE_USED}

type checkpoint struct {
	leg  uint32
	log  game.Log
	last bool
}

func (a *Attempt) sendAll(ctx context.Context) {
	for {
		var next checkpoint
		select {
		case next = <-a.queue:
		case <-a.flushing:
			if len(a.queue) == 0 {
				return
			}
			continue
		}
		if err := a.deliver(ctx, next); err != nil {
			a.Tracker.change(func(s *AttemptState) { s.Failure = err })
			return
		}
	}
}

// deliver returns once the chain has a leg, or has ended the attempt without it.
func (a *Attempt) deliver(ctx context.Context, c checkpoint) error {
	for {
		state, _ := a.Tracker.State()
		if state.Ending != "" {
			return nil
		}
		_, err := a.player.Signer.Send(ctx, &pb.Action_Checkpoint{Checkpoint: &pb.Checkpoint{Attempt: state.ID, Leg: c.leg, Inputs: a.Mode.Encode(c.log), Last: c.last}})
		switch code := pb.CodeOf(err); {
		case err == nil:
			if state, _ = a.Tracker.State(); state.Trouble != nil || len(state.Chance) < a.earned(c.leg) {
				_, _ = a.Tracker.read(ctx) // The stream is behind. If this fails too, it reads on reconnecting.
			}
			return nil
		case code == pb.Code_WRONG_LEG || code == pb.Code_ATTEMPT_ENDED:
			state, _ = a.Tracker.read(ctx) // A failure is noted as trouble, and the leg is sent again.
			if state.Ending != "" || state.Legs > c.leg && state.holds(c.leg, c.log) {
				return nil
			}
			if state.Legs > c.leg {
				return fmt.Errorf("attempt %d is being played on another device, which has committed other inputs", state.ID)
			}
		case errors.Is(err, client.ErrUnreachable) || slices.Contains(passingCodes, code):
			a.Tracker.change(func(s *AttemptState) { s.Trouble = err })
		default:
			return err
		}
		if !pause(ctx) {
			return err
		}
	}
}

// earned returns how many legs have their chance once a leg is committed.
func (a *Attempt) earned(leg uint32) int {
	if a.Mode.Tick == 0 {
		return int(leg) + 1
	}
	return int(leg) + 3
}

// AttemptResult is an attempt's run, and where it leaves its player.
type AttemptResult struct {
	row.Run
	Tournament   uint64 `json:"tournament"`
	Rank         int    `json:"rank"`
	Entrants     int    `json:"entrants"`
	AttemptsLeft int    `json:"attempts_left"`
	// Total is the player's score in the contest.
	Total uint64 `json:"total"`
	// Note says why the attempt ended, unless its player ended it.
	Note string `json:"note,omitempty"`

	Record record.Record `json:"-"`
}

// Verdict says where the player stands.
func (r AttemptResult) Verdict() string {
	return fmt.Sprintf("you hold rank %d of %d with %d, and have %s left", r.Rank, r.Entrants, r.Total, draw.Count(r.AttemptsLeft, "attempt"))
}

// Result waits until the chain has scored the attempt, and counted it in the standings.
func (a *Attempt) Result(ctx context.Context) (*AttemptResult, error) {
	state, changed := a.Tracker.State()
	for ; !state.Ended(); state, changed = a.Tracker.State() {
		if state.Failure != nil {
			return nil, state.Failure
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, errors.Join(fmt.Errorf("attempt %d has no score yet, and counts with what the chain has of it", state.ID), state.Trouble)
		}
	}
	for {
		result, err := a.readResult(ctx, state)
		if result != nil || err != nil && !errors.Is(err, client.ErrUnreachable) && pb.CodeOf(err) != pb.Code_BUSY {
			return result, err
		}
		if !pause(ctx) {
			return nil, fmt.Errorf("attempt %d scored %d, but its rank could not be read: %w", state.ID, state.Score, ctx.Err())
		}
	}
}

// readResult returns nil while the standings lack the attempt.
func (a *Attempt) readResult(ctx context.Context, state AttemptState) (*AttemptResult, error) {
	node := a.player.Node
	t, err := node.Tournament(ctx, state.Tournament)
	place, _ := PlaceOf(t, state.Player)
	if err != nil || place.Playing == state.ID || t.Contest == nil {
		return nil, err
	}
	run, err := node.Run(ctx, state.ID)
	if err != nil {
		return nil, err
	}
	chainID, err := node.ChainID(ctx)
	if err != nil {
		return nil, err
	}
	result := &AttemptResult{
		Run: run, Tournament: t.ID, Rank: place.Rank, Entrants: len(t.Standings), AttemptsLeft: t.Contest.Attempts - place.Attempts,
		Total: place.Score, Note: EndingNote(state.Ending, a.Mode.Tick == 0),
	}
	if result.Record, err = record.FromRunRow(run, chainID); err != nil {
		return nil, err
	}
	if run.Paced != nil {
		run.Paced.Inputs, run.Paced.Chance = nil, nil
	}
	return result, nil
}
