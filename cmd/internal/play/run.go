// Package play does what a player's program must do apart from drawing: it takes a
// run from its ticket to the chain, finds or opens a match, and follows one.
package play

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/outbox"
	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/x/game"
)

// maxRivals is how much of a leaderboard is searched for the score to beat.
const maxRivals = 100

// Player is who plays, and what becomes of their runs.
type Player struct {
	// Without a Signer runs have no ticket and are only saved. Node may then be nil.
	outbox.Sender
	// Seed, if set, stands in for a ticket.
	Seed *game.Seed
	// Hold saves runs without sending them.
	Hold bool
}

// Name returns the player's account, or "".
func (p Player) Name() string {
	if p.Signer == nil {
		return ""
	}
	return p.Signer.Account()
}

// Run is a run that is being played, and its file.
type Run struct {
	*game.Recorder
	Game game.Game
	Mode *game.RunMode

	player Player
	start  record.Record
	// rivals are the scores to beat, lowest first.
	rivals []row.Score

	saving   sync.Mutex
	file     *outbox.RunFile
	saved    uint32
	finished bool
}

// Begin reserves a run's file and draws its ticket. Finish must follow.
func (p Player) Begin(ctx context.Context, g game.Game, mode *game.RunMode) (*Run, error) {
	file, err := p.Box.Open(g, mode, p.Hold)
	if err != nil {
		return nil, err
	}
	r := &Run{Game: g, Mode: mode, player: p, file: file}
	if err := r.chooseSeed(ctx); err != nil {
		file.Close()
		return nil, err
	}
	r.Recorder = r.Mode.Record(r.start.Run.Seed)
	return r, nil
}

func (r *Run) chooseSeed(ctx context.Context) (err error) {
	p := r.player
	r.start = record.Record{Game: r.Game.Name, Mode: r.Mode.Name, Rules: r.Game.Rules, Run: &record.Run{Player: p.Name()}}
	if p.Seed != nil {
		r.start.Run.Seed = *p.Seed
		return nil
	}
	if p.Signer == nil {
		_, err = rand.Read(r.start.Run.Seed[:])
		return err
	}
	if err := r.file.ClaimTicket(ctx, p.Name(), r.Game, r.Mode); err != nil {
		return err
	}
	if r.start, err = p.Draw(ctx, r.Game, r.Mode); err != nil {
		return err
	}
	// The chain may not have switched to this program's newest rules.
	if r.Game, err = p.Box.Games.Version(r.Game.Name, r.start.Rules); err != nil {
		return err
	}
	r.Mode, err = r.Game.Run(r.Mode.Name)
	return err
}

// Ticketed reports whether the run can be ranked.
func (r *Run) Ticketed() bool { return r.start.Run.Ticket != 0 }

// FindRivals reads the scores to beat: the player's best and those above it on the
// leaderboard, or for a run without a ticket the best that the home has saved.
func (r *Run) FindRivals(ctx context.Context) {
	p := r.player
	if !r.Ticketed() {
		if best := p.Box.Best(r.Game, r.Mode); best > 0 {
			r.rivals = []row.Score{{Player: p.Name(), Score: best}}
		}
		return
	}
	// A run can be played without them.
	scores, _ := p.Node.Scores(ctx, client.RankQuery{Game: r.Game.Name, Mode: r.Mode.Name, Player: p.Name(), Limit: maxRivals})
	r.rivals = scores.Rows
	if own := scores.Own; own != nil {
		r.rivals = append(slices.DeleteFunc(r.rivals, func(s row.Score) bool { return s.Rank >= own.Rank }), *own)
	}
	slices.Reverse(r.rivals)
}

// ToBeat returns the lowest score that the run has yet to pass.
func (r *Run) ToBeat() (rival row.Score, found bool) {
	for _, rival := range r.rivals {
		if rival.Score >= r.Run().Score() {
			return rival, true
		}
	}
	return rival, false
}

// Program plays in place of a person: given a tick and the run before it, it answers with that tick's inputs.
type Program func(tick uint32, run game.Run) ([]game.Input, error)

// PlayBy lets a program play the whole run, without waiting between ticks, and marks it as a bot's.
func (r *Run) PlayBy(program Program) error {
	for r.start.Run.Bot = true; !r.Over(); {
		tick := r.Log().Ticks
		inputs, err := program(tick, r.Run())
		if err == nil {
			err = r.Step(inputs)
		}
		if err != nil {
			return fmt.Errorf("tick %d: %w", tick, err)
		}
	}
	return nil
}

// Saver returns a function that saves the run as it stands now. Any goroutine
// may call it, so that a slow disk does not hold up the game.
func (r *Run) Saver() func() error {
	now := r.start.With(r.Mode, r.Recorder)
	return func() error {
		r.saving.Lock()
		defer r.saving.Unlock()
		if r.finished || now.Run.Ticks <= r.saved {
			return nil
		}
		r.saved = now.Run.Ticks
		return r.file.Save(now)
	}
}

// Result is what became of a finished run.
type Result struct {
	record.Record
	// File is where it is saved, unless Unsaved says why not.
	File    string
	Unsaved error
	// Sent is the chain's verdict. If sending failed, Unsent says why.
	Sent   *outbox.Sent
	Unsent error
}

// Finish saves the run for good. It returns nil if no tick was played.
func (r *Run) Finish() *Result {
	r.saving.Lock()
	defer r.saving.Unlock()
	defer r.file.Close()
	r.finished = true
	if r.Log().Ticks == 0 {
		return nil
	}
	result := &Result{Record: r.start.With(r.Mode, r.Recorder), File: r.file.Path}
	result.Unsaved = r.file.Save(result.Record)
	return result
}

// Sends reports whether the run goes to the chain once it is finished.
func (r *Run) Sends() bool { return r.player.Signer != nil && !r.player.Hold }

// Send hands the finished run to the chain, and notes the answer in its result.
func (r *Run) Send(ctx context.Context, result *Result) {
	sent, err := r.player.Send(ctx, result.Record)
	if result.Unsent = err; err == nil {
		result.Sent = &sent
	}
}
