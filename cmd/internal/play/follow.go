package play

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// retryPause is the wait before a node that failed is asked again.
const retryPause = 500 * time.Millisecond

// MatchRef identifies a game on the chain. A challenge and the match that it becomes
// share an ID. A plain game has none, and is identified by its players.
type MatchRef struct {
	ID                     uint64
	Game, Host, Challenger string
	// Sent is set if this program sent the challenge.
	Sent bool
}

// RefOf returns the reference to a match.
func RefOf(m row.Match) MatchRef {
	if m.ID != 0 {
		return MatchRef{ID: m.ID}
	}
	return MatchRef{Game: m.GameName, Host: m.Host, Challenger: m.Challenger}
}

// Topic returns events that include the match's.
func (ref MatchRef) Topic() client.Topic { return client.Topic{Match: ref.ID, Account: ref.Host} }

// State is what a MatchRef refers to at one moment. With neither field set, the game was closed or the
// challenge came to nothing.
type State struct {
	Match     *row.Match
	Challenge *row.Challenge
}

// Over reports whether nothing more is to be played.
func (s State) Over() bool { return s.Challenge == nil && (s.Match == nil || s.Match.Ended) }

// Read asks the node for the current state.
func (ref MatchRef) Read(ctx context.Context, node *client.Client) (State, error) {
	if ref.ID == 0 {
		games, err := node.Between(ctx, ref.Game, ref.Host, ref.Challenger)
		if i := slices.IndexFunc(games, func(m row.Match) bool { return RefOf(m) == ref }); i >= 0 {
			return State{Match: &games[i]}, nil
		}
		return State{}, err
	}
	m, err := node.Match(ctx, ref.ID)
	if pb.CodeOf(err) == pb.Code_NO_GAME {
		var challenge row.Challenge
		if challenge, err = node.Challenge(ctx, ref.ID); pb.CodeOf(err) != pb.Code_NO_CHALLENGE {
			return State{Challenge: &challenge}, err
		}
		// It may have been accepted between the two questions.
		if m, err = node.Match(ctx, ref.ID); pb.CodeOf(err) == pb.Code_NO_GAME {
			return State{}, nil
		}
	}
	return State{Match: &m}, err
}

// Follow yields what read returns: at once, and after every update on the topic. It
// yields the errors of a node that is lost, and keeps trying until ctx ends.
func Follow[T any](ctx context.Context, node *client.Client, topic client.Topic, read func(row.Update) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for ctx.Err() == nil {
			for update, err := range node.Watch(ctx, topic, 0) {
				var value T
				if err == nil {
					value, err = read(update)
				}
				if ctx.Err() != nil || !yield(value, err) {
					return
				}
				if err != nil {
					break
				}
			}
			select {
			case <-time.After(retryPause):
			case <-ctx.Done():
			}
		}
	}
}

// Change is one step of a match, and the match after it.
type Change struct {
	row.Match
	Text string `json:"change"`
}

// Changes returns the steps from one reading of a match to a later one, each move
// by itself. Time that has passed on a clock is not a step.
func Changes(before, after row.Match, games game.Set) ([]Change, error) {
	var changes []Change
	shared := 0
	for shared < min(len(before.Moves), len(after.Moves)) && before.Moves[shared] == after.Moves[shared] {
		shared++
	}
	step := func(plies int, text string) error {
		m := after
		m.Moves, m.Movers = after.Moves[:plies], after.Movers[:min(plies, len(after.Movers))]
		board, err := m.Replay(games)
		if err != nil {
			return err
		}
		if plies < len(after.Moves) || board.Outcome == game.Open {
			m.Turn, m.Winner, m.Reason, m.Ended, m.Ratings, m.EndedAt = after.Mover(plies), "none", "", false, nil, time.Time{}
			m.Aborted, m.Score = false, nil
			m.Board = make([]int, len(board.Cells))
			for i, cell := range board.Cells {
				m.Board[i] = int(cell)
			}
		}
		changes = append(changes, Change{m, text})
		return nil
	}
	if undone := len(before.Moves) - shared; undone > 0 {
		if err := step(shared, draw.Count(undone, "move")+" taken back"); err != nil {
			return nil, err
		}
	}
	for i := shared; i < len(after.Moves); i++ {
		if err := step(i+1, fmt.Sprintf("%d. %s plays %s", i+1, after.Mover(i), after.Moves[i])); err != nil {
			return nil, err
		}
	}
	for _, offer := range draw.Offers(before) {
		if after.Revision == before.Revision && !slices.Contains(draw.Offers(after), offer) {
			changes = append(changes, Change{after, fmt.Sprintf("%s declines the %s", after.Opponent(offer.By), offer.Kind)})
		}
	}
	for _, offer := range draw.Offers(after) {
		if !slices.Contains(draw.Offers(before), offer) {
			changes = append(changes, Change{after, draw.Offer(offer)})
		}
	}
	switch wasHeld, isHeld := held(before), held(after); {
	case isHeld && !wasHeld:
		changes = append(changes, Change{after, "the chain has stopped, and the clock is held"})
	case wasHeld && !isHeld && !after.Ended:
		changes = append(changes, Change{after, "the clock runs again"})
	}
	if after.Ended && after.Revision != before.Revision {
		changes = append(changes, Change{after, draw.Status(after)})
	}
	return changes, nil
}

func held(m row.Match) bool { return m.Clocks != nil && m.Clocks.Held }
