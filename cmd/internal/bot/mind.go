package bot

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/engine"
	"github.com/arcade/arcade/x/game"
)

// mind chooses the moves of one game.
type mind struct {
	*Seat
	player *engine.Player
	// A game without a slot borrows: it queues for the one spare place, and runs an
	// engine there for a single move.
	borrows bool
	spare   chan struct{}
}

// wake starts the game's own engine, if it is to have one.
func (m *mind) wake(match row.Match) {
	if board, err := match.Replay(m.Games); err == nil && m.Engine != nil && !m.borrows {
		m.player = m.Engine.Start(board.Mode)
	}
}

func (m *mind) rest(ctx context.Context) {
	if m.player != nil {
		m.player.Close(ctx)
		m.player = nil
	}
}

func (m *mind) choose(ctx context.Context, match row.Match) (string, error) {
	clock := clockOf(match.Terms)
	if match.Clocks != nil {
		clock.Deadline = time.Now().Add(timeLeft(match, m.Name()))
	}
	board, err := match.Replay(m.Games)
	if err != nil {
		return "", err
	}
	if m.Engine == nil {
		var seed game.Seed
		_, _ = rand.Read(seed[:])
		move := board.Suggest(new(game.NewRand(seed)))
		if board.Play(move) != nil {
			return "", errors.New("the built-in bot found no legal move")
		}
		return move, nil
	}
	if m.borrows {
		select {
		case m.spare <- struct{}{}:
			defer func() { <-m.spare }()
		case <-ctx.Done():
			return "", ctx.Err()
		}
		m.player = m.Engine.Start(board.Mode)
		defer m.rest(ctx)
	}
	return m.player.Move(ctx, board, clock)
}

// thought is a move that is being chosen, while the match is still watched.
type thought struct {
	done   chan struct{}
	cancel context.CancelFunc
	// taken is set by whoever saw done close, and may then read move and err.
	taken bool
	move  string
	err   error
}

func (m *mind) think(ctx context.Context, match row.Match) *thought {
	t := &thought{done: make(chan struct{})}
	ctx, t.cancel = context.WithCancel(ctx)
	go func() {
		defer close(t.done)
		t.move, t.err = m.choose(ctx, match)
	}()
	return t
}

func (t *thought) stop() {
	t.cancel()
	<-t.done
}

func milliseconds(count int64) time.Duration { return time.Duration(count) * time.Millisecond }

func clockOf(terms *row.Terms) engine.Clock {
	if terms == nil {
		return engine.Clock{}
	}
	return engine.Clock{Total: milliseconds(terms.TotalMS), Increment: milliseconds(terms.IncrementMS), PerMove: milliseconds(terms.PerMoveMS)}
}

func timeLeft(m row.Match, player string) time.Duration {
	if player == m.Host {
		return milliseconds(m.Clocks.HostMS)
	}
	return milliseconds(m.Clocks.ChallengerMS)
}
