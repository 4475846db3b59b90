package play

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/x/game"
)

// AttemptState is all that the chain has of an attempt, from its first leg on.
type AttemptState struct {
	row.Attempt
	// ReadAt is the moment from which DueMS counts.
	ReadAt time.Time
	// Trouble is why the node cannot be followed or sent to for now, and Failure why this program cannot play on.
	Trouble, Failure error
}

// Log returns the inputs that are committed. The caller may append to it.
func (s AttemptState) Log() game.Log { return game.Log{Ticks: s.Ticks, Inputs: slices.Clip(s.Inputs)} }

// Ended reports whether the attempt has its score.
func (s AttemptState) Ended() bool { return s.Status == "ended" }

// Record starts the attempt's run, whose chance the caller keeps up to date.
func (s AttemptState) Record(games game.Set, chance *[]game.Chance) (g game.Game, mode *game.RunMode, played *game.Recorder, err error) {
	if g, err = games.Version(s.Game, s.Rules); err == nil {
		mode, err = g.Run(s.Mode)
	}
	if err != nil {
		return g, nil, nil, err
	}
	seed, err := game.ParseSeed(s.Seed)
	if err != nil {
		return g, nil, nil, fmt.Errorf("attempt %d has no seed yet: try again", s.ID)
	}
	longest := s.MaxTicks
	if s.Ended() {
		longest = mode.MaxTicks
	}
	mode = mode.Paced(longest, chance)
	return g, mode, mode.Record(seed), nil
}

// EndingNote says why an attempt ended, unless its player ended it.
func EndingNote(ending string, turns bool) string {
	switch {
	case ending == "closed":
		return "It began after the end of the contest, and could not be played."
	case ending == "late" && turns:
		return "The time ran out, so the run counts up to its last move."
	case ending == "late":
		return "A checkpoint came too late and the pauses were spent, so the run counts up to the last one that was in time."
	}
	return ""
}

// Tracker keeps up with an attempt. It is safe for concurrent use.
type Tracker struct {
	node *client.Client
	// reading keeps an older answer from replacing a newer one.
	reading sync.Mutex

	mutex   sync.Mutex
	state   AttemptState
	changed chan struct{}
}

// TrackAttempt reads an attempt once it has its seed. Follow then keeps up with it.
func TrackAttempt(ctx context.Context, node *client.Client, id uint64) (*Tracker, error) {
	t := &Tracker{node: node, changed: make(chan struct{})}
	t.state.ID = id
	for {
		if state, err := t.read(ctx); err != nil || state.Status != "starting" {
			return t, err
		}
		if !pause(ctx) {
			return nil, ctx.Err()
		}
	}
}

// pause waits before something is tried again, and reports whether it should be.
func pause(ctx context.Context) bool {
	select {
	case <-time.After(retryPause / 2):
		return true
	case <-ctx.Done():
		return false
	}
}

// State returns what is known, and a channel that is closed when that changes.
func (t *Tracker) State() (AttemptState, <-chan struct{}) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.state, t.changed
}

// change may append to the state's slices, but not write over what they hold.
func (t *Tracker) change(edit func(*AttemptState)) AttemptState {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	edit(&t.state)
	close(t.changed)
	t.changed = make(chan struct{})
	return t.state
}

// read asks for the legs that are new.
func (t *Tracker) read(ctx context.Context) (AttemptState, error) {
	t.reading.Lock()
	defer t.reading.Unlock()
	known, _ := t.State()
	from := min(known.Legs, uint32(len(known.Chance)))
	if known.Ending != "" {
		// Its last leg may be short, and the replay may have cut it further.
		from = 0
	}
	fresh, err := t.node.Attempt(ctx, known.ID, from)
	if err != nil {
		return t.change(func(s *AttemptState) { s.Trouble = err }), err
	}
	return t.change(func(s *AttemptState) {
		if from > 0 {
			fresh.Inputs = append(s.Inputs, fresh.Inputs...)
		}
		// The stream may have brought chance that this answer is too old for.
		fresh.Chance = append(s.Chance, fresh.Chance[min(len(s.Chance)-int(from), len(fresh.Chance)):]...)
		s.Attempt, s.ReadAt, s.Trouble = fresh, time.Now(), nil
	}), nil
}

// Follow keeps up until the attempt has ended or ctx does. Its player knows the inputs
// already, and needs a request only when the schedule moves.
func (t *Tracker) Follow(ctx context.Context, playing bool) {
	learn := func(update row.Update) (state AttemptState, err error) {
		stale := len(update.Events) == 0
		for _, event := range update.Events {
			switch event.Type {
			case "checkpoint":
			case "chance":
				stale = !t.addChance(event.Detail) || stale
			case "leg":
				stale = stale || !playing
			default:
				stale = true
			}
		}
		if stale {
			return t.read(ctx)
		}
		state, _ = t.State()
		return state, nil
	}
	known, _ := t.State()
	for state, err := range Follow(ctx, t.node, client.Topic{Match: known.ID}, learn) {
		if err != nil {
			t.change(func(s *AttemptState) { s.Trouble = err })
		} else if state.Ended() {
			return
		}
	}
}

// addChance takes the detail of a chance event, and reports whether it left no gap.
func (t *Tracker) addChance(detail string) bool {
	number, digits, _ := strings.Cut(detail, " ")
	var chance game.Chance
	leg, err := strconv.Atoi(number)
	if err != nil || chance.UnmarshalText([]byte(digits)) != nil {
		return false
	}
	return leg < len(t.change(func(s *AttemptState) {
		if leg == len(s.Chance) {
			s.Chance = append(s.Chance, chance)
		}
	}).Chance)
}

// holds reports whether the chain has just these inputs for a leg.
func (s AttemptState) holds(leg uint32, inputs game.Log) bool {
	committed := s.Log().Part(leg*s.LegTicks, s.LegTicks)
	return committed.Ticks == inputs.Ticks && slices.Equal(committed.Inputs, inputs.Inputs)
}
