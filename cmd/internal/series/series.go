// Package series plays a number of matches between two accounts, and scores them.
package series

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/bot"
	"github.com/arcade/arcade/cmd/internal/engine"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// Series is the matches that one player challenges an opponent to.
type Series struct {
	Player *bot.Player
	// Opponent is set if this program plays the other side too.
	Opponent *bot.Player
	// Invite names the opponent and the terms, but for the opening and who starts.
	Invite *pb.Invite
	Mode   *game.BoardMode
	// Openings are played in turn, each twice, with the sides changed.
	Openings           []string
	Games, Concurrency int
	// Wait is how long the opponent may leave all challenges unanswered.
	Wait time.Duration
	// SPRT, if set, ends the series as soon as it has a verdict.
	SPRT *SPRT
	// Earlier are the matches of a series that is resumed. Those that still run are played on.
	Earlier []row.Match
	// Finished is told of each new record, one at a time, and of the result with it.
	Finished func(sofar Result, m row.Match)
}

// Result is what a series came to.
type Result struct {
	// Matches are the records in the order of their IDs.
	Matches []row.Match
	// First is the ID of the first match that began, by which the series can be resumed.
	First uint64
	Tally Tally
	Pairs Pairs
	SPRT  *SPRT
	// Unfinished are the matches that were left running, and Aborted those that both sides gave up.
	Unfinished, Aborted []uint64
}

type running struct {
	Series
	// inviting ends when no more matches are to start. Those that run are played out.
	inviting context.Context
	giveUp   context.CancelCauseFunc
	// stopping is closed when the running matches are to be aborted.
	stopping chan struct{}
	// begun is closed by the first match.
	begun chan struct{}
	begin func()

	mutex  sync.Mutex
	result Result
	// halves holds the half points of each pair that has one match so far.
	halves  map[int]int
	playing int
	// idle is since when no match has run.
	idle      time.Time
	mentioned bool
}

var errDecided = errors.New("the test has its verdict")

// Run plays the series. With an error it also returns what was played until then,
// and has withdrawn its challenges. When interrupt ends, it aborts its running matches.
func (s Series) Run(interrupt context.Context) (Result, error) {
	info, err := bot.WhileBusy(interrupt, s.Player.Node.Info)
	if err != nil {
		return Result{}, err
	}
	ctx, fail := context.WithCancelCause(context.WithoutCancel(interrupt))
	var watchers sync.WaitGroup
	defer watchers.Wait()
	defer fail(nil)
	defer s.Player.Engine.StopSpares()
	var opponents []*bot.Player
	if s.Opponent != nil {
		opponents = append(opponents, s.Opponent)
		defer s.Opponent.Engine.StopSpares()
	}
	watchers.Go(func() { fail(s.Player.Watch(ctx, nil, opponents...)) })
	r := &running{Series: s, stopping: make(chan struct{}), begun: make(chan struct{}), halves: map[int]int{}, idle: time.Now()}
	r.result.SPRT, r.begin = s.SPRT, sync.OnceFunc(func() { close(r.begun) })
	if len(s.Earlier) > 0 {
		r.result.First = s.Earlier[0].ID
	}
	r.inviting, r.giveUp = context.WithCancelCause(ctx)
	defer r.giveUp(nil)
	watchers.Go(func() {
		select {
		case <-interrupt.Done():
			r.stop(ctx, info.Protocol)
			fail(interrupt.Err())
		case <-ctx.Done():
		}
	})

	r.playAll(ctx, fail, min(s.Concurrency, int(info.Limits.Challenges), int(info.Limits.RunningMatches)))
	slices.SortFunc(r.result.Matches, func(a, b row.Match) int { return cmp.Compare(a.ID, b.ID) })
	slices.Sort(r.result.Unfinished)
	slices.Sort(r.result.Aborted)
	if cause := context.Cause(r.inviting); len(r.result.Matches) < s.Games && !errors.Is(cause, errDecided) {
		return r.result, cause
	}
	return r.result, nil
}

// stop has the running matches aborted, and returns when what remains of them may be left.
func (r *running) stop(ctx context.Context, protocol uint32) {
	r.giveUp(context.Canceled)
	if protocol < 2 {
		return
	}
	close(r.stopping)
	select {
	case <-time.After(bot.AbortWindow):
	case <-ctx.Done():
		return
	}
	// To leave a short clock running would lose the match.
	if r.Invite.Terms.ShortClock() {
		r.Player.Report(bot.Event{Time: time.Now(), Type: "stop", Message: "playing out what could not be aborted; Ctrl-C again leaves it to be lost on time"})
		<-ctx.Done()
	}
}

func (r *running) playAll(ctx context.Context, fail context.CancelCauseFunc, concurrency int) {
	var matches sync.WaitGroup
	defer matches.Wait()
	slots, earlier := make(chan struct{}, concurrency), r.numberEarlier()
	for _, number := range slices.Sorted(maps.Keys(earlier)) {
		if m := earlier[number]; m.Ended {
			r.count(number, m)
		}
	}
	for number, m := range earlier {
		if m.Ended {
			continue
		}
		// A clock cannot wait, so the match is played even without a slot.
		release := func() {}
		if len(slots) < concurrency {
			slots <- struct{}{}
			release = func() { <-slots }
		}
		matches.Go(func() {
			defer release()
			r.play(ctx, fail, number, m.ID, loadedEngines{})
		})
	}
	for number := 0; number < r.Games && r.inviting.Err() == nil; number++ {
		if _, played := earlier[number]; played {
			continue
		}
		select {
		case slots <- struct{}{}:
		case <-r.inviting.Done():
			return
		}
		matches.Go(func() {
			defer func() { <-slots }()
			engines := r.load()
			if id, err := r.arrange(number); id == 0 {
				r.giveUp(err)
				engines.player.Close(ctx)
				engines.opponent.Close(ctx)
			} else {
				r.play(ctx, fail, number, id, engines)
			}
		})
		// One challenge is enough to learn that the opponent will not play.
		select {
		case <-r.begun:
		case <-r.inviting.Done():
		}
	}
}

// loadedEngines are those of a coming match, which have started before its clock does. Either may be nil.
type loadedEngines struct{ player, opponent *engine.Instance }

func (r *running) load() loadedEngines {
	engines := loadedEngines{player: r.Player.StartEngine(r.Mode)}
	if r.Opponent != nil {
		engines.opponent = r.Opponent.StartEngine(r.Mode)
	}
	for _, instance := range []*engine.Instance{engines.player, engines.opponent} {
		if instance != nil {
			select {
			case <-instance.Loaded():
			case <-r.inviting.Done():
			}
		}
	}
	return engines
}

func (r *running) play(ctx context.Context, fail context.CancelCauseFunc, number int, id uint64, engines loadedEngines) {
	r.mutex.Lock()
	r.playing++
	r.result.First = min(id, cmp.Or(r.result.First, id))
	r.mutex.Unlock()
	r.begin()

	var other sync.WaitGroup
	if r.Opponent != nil {
		other.Go(func() {
			if _, err := r.Opponent.Play(ctx, id, engines.opponent, r.stopping); err != nil {
				fail(err)
			}
		})
	}
	m, err := r.Player.Play(ctx, id, engines.player, r.stopping)
	if err != nil {
		fail(err)
	}
	other.Wait()

	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.playing, r.idle, r.mentioned = r.playing-1, time.Now(), false
	switch {
	case err != nil:
		r.result.Unfinished = append(r.result.Unfinished, id)
	case m.Aborted:
		r.result.Aborted = append(r.result.Aborted, id)
		r.giveUp(fmt.Errorf("match %d was aborted", id))
	default:
		r.count(number, m)
		r.Finished(r.result, m)
	}
}

// count adds a record to the result, and ends the series if that gives its test a verdict.
func (r *running) count(number int, m row.Match) {
	r.result.Matches = append(r.result.Matches, m)
	r.result.Tally.Add(r.Player.Name(), m)
	halves := halvesOf(r.Player.Name(), m)
	other, paired := r.halves[number/2]
	if !paired {
		r.halves[number/2] = halves
		return
	}
	delete(r.halves, number/2)
	if r.result.Pairs[halves+other]++; r.SPRT == nil {
		return
	}
	if r.SPRT.judge(r.result.Pairs); r.SPRT.Accepted != "" {
		r.giveUp(errDecided)
	}
}
