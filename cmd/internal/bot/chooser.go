package bot

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/engine"
	"github.com/arcade/arcade/x/game"
)

// leastOutageCharge is what an outage may cost a clock, if that is more than a quarter of it.
const leastOutageCharge = 1500 * time.Millisecond

// moveChooser chooses the moves of one game.
type moveChooser struct {
	*Player
	instance *engine.Instance
	// A game with a slot keeps its own engine running. A slotless game, which is a plain
	// game or a parked match, starts an engine for each move and then stops it. All such
	// games take turns at spareSlot, so that they add at most one engine process.
	slotless  bool
	spareSlot chan struct{}
	// board is the position of the last search, after moves.
	board *game.Board
	moves []string
}

// startEngine starts the game's own engine, unless it has one or is slotless.
func (m *moveChooser) startEngine(match row.Match) {
	if m.instance != nil {
		m.instance.Revive()
	} else if board, err := match.Replay(m.Games); err == nil && m.Engine != nil && !m.slotless {
		m.instance = m.Engine.Start(board.Mode)
	} else {
		return
	}
	m.instance.LogAs(logName(match))
}

func logName(m row.Match) string {
	if m.ID == 0 {
		return "plain-" + m.Host + "-" + m.Challenger
	}
	return fmt.Sprint("match-", m.ID)
}

// finishEngine tells the engine how its match has ended, and stops it.
func (m *moveChooser) finishEngine(ctx context.Context, match row.Match) {
	if m.instance != nil {
		result := map[string]string{m.Name(): "win", match.Opponent(m.Name()): "loss", "draw": "draw", "none": "aborted"}[match.Winner]
		m.instance.Finish(ctx, engine.Result{Result: result, Reason: match.Reason, Moves: match.Moves})
		m.instance = nil
	}
}

func (m *moveChooser) stopEngine(ctx context.Context) {
	if m.instance != nil {
		m.instance.Close(ctx)
		m.instance = nil
	}
}

func (m *moveChooser) choose(ctx context.Context, match row.Match) (string, error) {
	clock := clockOf(match.Terms)
	if match.Clocks != nil {
		clock.Deadline = time.Now().Add(thinkingTime(match, m.Name()))
		clock.TotalLeft = totalLeft(match, m.Name())
	}
	board, err := m.boardOf(match)
	if err != nil {
		return "", err
	}
	if m.Engine == nil {
		var seed game.Seed
		_, _ = rand.Read(seed[:])
		board = board.Clone()
		move := board.Suggest(new(game.NewRand(seed)))
		if board.Play(move) != nil {
			return "", errors.New("the built-in bot found no legal move")
		}
		return move, nil
	}
	if m.slotless {
		select {
		case m.spareSlot <- struct{}{}:
			defer func() { <-m.spareSlot }()
		case <-ctx.Done():
			return "", ctx.Err()
		}
		m.instance = m.Engine.Start(board.Mode)
		m.instance.LogAs(logName(match))
		defer m.stopEngine(ctx)
	}
	return m.instance.Move(ctx, board, clock)
}

// boardOf plays only the moves since the last search, unless some were taken back.
func (m *moveChooser) boardOf(match row.Match) (board *game.Board, err error) {
	board, known := m.board, m.moves
	m.board = nil
	if board == nil || len(match.Moves) < len(known) || !slices.Equal(match.Moves[:len(known)], known) {
		board, err = match.Replay(m.Games)
		known = match.Moves
	}
	for _, move := range match.Moves[len(known):] {
		err = cmp.Or(err, board.Play(move))
	}
	if err == nil {
		m.board, m.moves = board, match.Moves
	}
	return board, err
}

// search is the choosing of a move. It runs on its own goroutine, so that the match is
// still watched meanwhile.
type search struct {
	done   chan struct{}
	cancel context.CancelFunc
	// taken is set by whoever saw done close, and may then read move and err.
	taken bool
	move  string
	err   error
}

func (m *moveChooser) startSearch(ctx context.Context, match row.Match) *search {
	t := &search{done: make(chan struct{})}
	ctx, t.cancel = context.WithCancel(ctx)
	go func() {
		defer close(t.done)
		t.move, t.err = m.choose(ctx, match)
	}()
	return t
}

func (t *search) stop() {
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

// totalLeft is zero where the total is simply the time until the flag falls.
func totalLeft(m row.Match, player string) time.Duration {
	if player == m.Host {
		return milliseconds(m.Clocks.HostTotalMS)
	}
	return milliseconds(m.Clocks.ChallengerTotalMS)
}

// thinkingTime returns how long a player can think without losing on time. A held clock
// may start again at any moment, and is then charged for the outage, so that is kept back.
func thinkingTime(m row.Match, player string) time.Duration {
	left := draw.TimeLeft(m, player)
	if !m.Clocks.Held {
		return left
	}
	// With less than the charge on the clock, a quick move is still the best chance.
	return max(left-max(left/4, leastOutageCharge), left/4)
}
