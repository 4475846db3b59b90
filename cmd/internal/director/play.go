package director

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
)

const (
	// A heartbeat that comes maxStall late shows that this program or its machine was suspended.
	heartbeat = 250 * time.Millisecond
	maxStall  = 3 * time.Second
	// probeLimit is how long a node whose stream has broken may take to show that it is still there.
	probeLimit = 2 * time.Second
)

// session is a stretch of play between interruptions.
type session struct {
	*Director
	stop    context.CancelCauseFunc
	matches sync.WaitGroup
	// due receives when the tournament may have changed.
	due chan struct{}

	mutex            sync.Mutex
	decided, planned int
}

// play plays each match that begins, until the tournament is final or there is an
// interruption. It leaves no engine running.
func (d *Director) play(ctx context.Context, t row.Tournament) error {
	var watchers sync.WaitGroup
	defer watchers.Wait()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s := &session{Director: d, stop: stop, due: make(chan struct{}, 1), decided: t.Decided, planned: t.Planned}
	watchers.Go(func() { stop(s.watch(ctx)) })
	watchers.Go(func() { stop(watchForStalls(ctx)) })
	if err := s.startMatches(ctx, t.Status); err != nil {
		stop(err)
	}
	s.matches.Wait()
	for _, player := range d.Players {
		player.Engine.StopSpares()
	}
	return context.Cause(ctx)
}

func (s *session) startMatches(ctx context.Context, status string) error {
	for started := map[uint64]bool{}; ; {
		select {
		case <-s.due:
		case <-ctx.Done():
			return ctx.Err()
		}
		t, err := s.read(ctx)
		if err != nil || t.Final {
			return err
		}
		if t.Status == "paused" && t.Interventions[len(t.Interventions)-1].Automatic {
			return interruption{errors.New("a flag fell and was not claimed in time")}
		}
		if t.Status != status {
			status = t.Status
			s.say("the tournament is now %s", status)
		}
		for _, m := range t.Matches {
			if !started[m.ID] {
				started[m.ID] = true
				s.matches.Go(func() { s.playMatch(ctx, m) })
			}
		}
	}
}

func (s *session) playMatch(ctx context.Context, m row.Match) {
	var challenger sync.WaitGroup
	defer challenger.Wait()
	challenger.Go(func() {
		if _, err := s.Players[m.Challenger].Play(ctx, m.ID, nil, nil); err != nil {
			s.stop(err)
		}
	})
	record, err := s.Players[m.Host].Play(ctx, m.ID, nil, nil)
	if err != nil {
		s.stop(err)
	} else if !record.Aborted {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.decided++
		s.Finished(record, s.decided, s.planned)
	}
}

// watch wakes the players and the session. One stream serves them all.
func (s *session) watch(ctx context.Context) error {
	var trouble error
	for update, err := range s.node().Watch(ctx, client.Topic{Tournament: s.ID, WithMatches: true}, 0) {
		if trouble = err; err != nil && !s.nodeAnswers(ctx) {
			break
		}
		changed, involved := len(update.Events) == 0, map[string]bool{}
		for _, event := range update.Events {
			changed = changed || event.Id == s.ID
			involved[event.Host], involved[event.Challenger] = true, true
		}
		for name := range involved {
			if player := s.Players[name]; player != nil {
				player.Notice(update)
			}
		}
		if changed {
			select {
			case s.due <- struct{}{}:
			default:
			}
		}
	}
	return interruption{fmt.Errorf("waiting for the node: %w", trouble)}
}

// nodeAnswers tells a stream that a proxy has cut, which loses nothing, from a node that is down.
func (s *session) nodeAnswers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	_, err := s.node().Info(ctx)
	return !errors.Is(err, client.ErrUnreachable)
}

func watchForStalls(ctx context.Context) error {
	for {
		// Only the wall clock goes on while a machine sleeps.
		before := time.Now().Round(0)
		if err := wait(ctx, heartbeat); err != nil {
			return err
		}
		if stall := time.Since(before); stall > maxStall {
			return interruption{fmt.Errorf("this program stood still for %s", stall.Round(time.Second))}
		}
	}
}
