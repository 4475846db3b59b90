package play

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/outbox"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// Attempt is a paced run that is being played. It saves each tick, and sends each leg in
// the background. Only Tracker, Result and Close are for other goroutines than the player's.
type Attempt struct {
	Played  *game.Recorder
	Game    game.Game
	Mode    *game.RunMode
	Tracker *Tracker
	// State is as of the last Update.
	State AttemptState
	// Stopped is set once this program plays no more of it.
	Stopped bool

	player  Player
	journal *outbox.Journal
	chance  []game.Chance
	// log is ahead of Played by a turn that waits for its chance.
	log game.Log
	// queued counts the legs that were handed to the sender, and closed is set once the last was.
	queued uint32
	closed bool

	queue    chan checkpoint
	flushing chan struct{}
	sending  sync.WaitGroup
	unfollow context.CancelFunc
}

// Attempt goes on with the player's attempt that has an ID. With 0 it goes on with any that is
// running in the contest, or else begins one. It is sent and followed until ctx ends. Close must follow.
func (p Player) Attempt(ctx context.Context, contest, id uint64, bot bool) (*Attempt, error) {
	journal, err := p.Box.OpenJournal(p.Name(), contest)
	if err != nil {
		return nil, err
	}
	a := &Attempt{player: p, journal: journal, queue: make(chan checkpoint, game.MaxLegs+1), flushing: make(chan struct{})}
	if err := a.open(ctx, contest, id, bot); err != nil {
		journal.Close(true)
		return nil, err
	}
	following, unfollow := context.WithCancel(ctx)
	a.unfollow = unfollow
	go a.Tracker.Follow(following, true)
	a.sending.Go(func() { a.sendAll(ctx) })
	a.Update()
	return a, nil
}

func (a *Attempt) open(ctx context.Context, contest, id uint64, bot bool) (err error) {
	if id == 0 {
		if id, err = a.player.attemptID(ctx, contest, bot); err != nil {
			return err
		}
	}
	if a.Tracker, err = TrackAttempt(ctx, a.player.Node, id); err != nil {
		return fmt.Errorf("attempt %d has begun, and playing the tournament again goes on with it: %w", id, err)
	}
	state, _ := a.Tracker.State()
	if bot && !state.Bot {
		return fmt.Errorf("attempt %d was begun by a person, so no program may go on with it", id)
	}
	if a.Game, a.Mode, a.Played, err = state.Record(a.player.Box.Games, &a.chance); err != nil {
		return err
	}
	seed, _ := game.ParseSeed(state.Seed) // Record has read it.
	a.queued = state.Legs
	a.log, a.Stopped, err = a.journal.Resume(seed, state.Log())
	return err
}

// AboutToStart reports whether a contest is worth waiting for, as one created with "--starts now" is.
func AboutToStart(t row.Tournament) bool {
	const soon = 5 * time.Second
	return t.Status == "open" && !t.StartsAt.IsZero() && time.Until(t.StartsAt) < soon
}

func (p Player) attemptID(ctx context.Context, contest uint64, bot bool) (uint64, error) {
	running := func() (uint64, error) {
		t, err := p.Node.Tournament(ctx, contest)
		for err == nil && AboutToStart(t) && pause(ctx) {
			t, err = p.Node.Tournament(ctx, contest)
		}
		place, _ := PlaceOf(t, p.Name())
		return place.Playing, err
	}
	if id, err := running(); id != 0 || err != nil {
		return id, err
	}
	receipt, err := p.Signer.Send(ctx, &pb.Action_Attempt{Attempt: &pb.BeginAttempt{Tournament: contest, Bot: bot}})
	if pb.CodeOf(err) == pb.Code_OUTCOME_UNKNOWN {
		if id, _ := running(); id != 0 {
			return id, nil
		}
	}
	if err != nil {
		return 0, err
	}
	if len(receipt.IDs) == 0 {
		return 0, fmt.Errorf("%s began the attempt, but gave it no ID", p.Node.URL())
	}
	return receipt.IDs[0], nil
}

// Update takes in what the chain has said, and returns a channel that is closed when it says more.
func (a *Attempt) Update() (changed <-chan struct{}) {
	a.State, changed = a.Tracker.State()
	a.chance = a.State.Chance
	refusal := a.Played.Follow(a.log)
	a.Stopped = a.Stopped || a.Played.Over() || a.State.Ending != "" || a.State.Failure != nil || refusal != nil && !errors.Is(refusal, game.ErrNoChance)
	a.queueLegs()
	return changed
}

// Ready reports whether the next tick or turn can be played. If not, and the attempt has
// not stopped, it waits for chance.
func (a *Attempt) Ready() bool {
	ticks := a.Played.Log().Ticks
	return !a.Stopped && ticks == a.log.Ticks && (a.Mode.Tick == 0 || int(ticks/a.State.LegTicks) < len(a.chance))
}

// Step plays a tick, or commits a turn that Update plays once its chance has come. An
// input that is refused changes nothing. If only saving fails, play goes on.
func (a *Attempt) Step(inputs []game.Input) error {
	inputs = inputs[:min(len(inputs), game.MaxInputsPerTick)]
	var refusal error
	switch {
	case !a.Ready():
		refusal = game.ErrNoChance
	case a.Mode.Tick != 0:
		refusal = a.Played.Step(inputs)
	case len(inputs) != 1:
		refusal = fmt.Errorf("a turn takes one input, not %d", len(inputs))
	default:
		refusal = game.CheckTurn(a.Played.Run(), inputs[0])
	}
	if refusal != nil {
		return refusal
	}
	tick := game.Log{Ticks: 1}
	for _, input := range inputs {
		tick.Inputs = append(tick.Inputs, game.TimedInput{Input: input})
	}
	a.log.Append(tick)
	unsaved := a.journal.Add(inputs)
	if a.Update(); unsaved != nil {
		return fmt.Errorf("%w: %w", ErrUnsaved, unsaved)
	}
	return nil
}

// ErrUnsaved is wrapped by the error of a step that was played, but not saved.
var ErrUnsaved = errors.New("the attempt goes on, but cannot be saved")

// Stop ends the attempt here.
func (a *Attempt) Stop() {
	if !a.Stopped {
		_ = a.journal.Stop() // The last checkpoint says the same.
		a.Stopped = true
		a.queueLegs()
	}
}

func (a *Attempt) queueLegs() {
	for legTicks := a.State.LegTicks; !a.closed && a.State.Ending == ""; a.queued++ {
		rest := a.log.Ticks - min(a.queued*legTicks, a.log.Ticks)
		if a.closed = a.Stopped && rest <= legTicks; rest < legTicks && !a.closed {
			return
		}
		a.queue <- checkpoint{a.queued, a.log.Part(a.queued*legTicks, legTicks), a.closed}
	}
}

// Due returns how long it is until the next tick should have been played, or in a game
// of turns the whole attempt. While the chain has stopped, that stands still.
func (a *Attempt) Due() time.Duration {
	s := a.State
	due := time.Duration(s.DueMS)*time.Millisecond + time.Duration(int64(a.log.Ticks)-int64((s.Legs+1)*s.LegTicks))*a.Mode.Tick
	if s.Held {
		return due
	}
	return due - time.Since(s.ReadAt)
}

// PauseLeft returns how much longer the player may pause. The slack comes on top, and
// covers the countdown and the way to the node. While the game runs, a delay within it is free.
func (a *Attempt) PauseLeft(paused bool) time.Duration {
	left, late := time.Duration(a.State.PauseLeftMS)*time.Millisecond, -a.Due()
	if paused || late > time.Duration(a.State.SlackMS)*time.Millisecond {
		left -= max(late, 0)
	}
	return max(left, 0)
}

// PlayBy lets a program play to the end, as fast as the chain gives chance. If the
// program fails, the attempt ends with what it has.
func (a *Attempt) PlayBy(ctx context.Context, program Program) error {
	for changed := a.Update(); !a.Stopped; changed = a.Update() {
		for a.Ready() {
			inputs, err := program(a.log.Ticks, a.Played.Run())
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if err == nil && a.Ready() {
				err = a.Step(inputs)
			}
			if err != nil && !errors.Is(err, ErrUnsaved) {
				a.Stop()
				return fmt.Errorf("tick %d: %w", a.log.Ticks, err)
			}
		}
		if a.Stopped {
			break
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Close waits until the legs that were played are sent. An attempt that has not stopped
// stays open on the chain, and the journal lets a later program go on with it.
func (a *Attempt) Close() {
	close(a.flushing)
	a.sending.Wait()
	a.unfollow()
	state, _ := a.Tracker.State()
	a.journal.Close(state.Ending == "")
}
