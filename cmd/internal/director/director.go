// Package director plays a whole tournament on one machine, which holds the keys of the
// organiser and of every entrant.
//
// An interruption must decide no game. The tournament's terms therefore ask for a fallen
// flag to be claimed, which nobody does while the director is gone. Whenever it comes
// back, or finds that the node or it itself was away, it aborts the matches that were
// running, and the chain has them played again.
package director

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/bot"
	"github.com/arcade/arcade/cmd/internal/play"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// stopGrace is how long Ctrl-C waits for the running matches to be aborted.
	stopGrace = 10 * time.Second
	// maxSetbacks is how often in a row play may be interrupted with no result in between.
	maxSetbacks = 10
	// abortPause is how soon a match that is being aborted is looked at again.
	abortPause = 50 * time.Millisecond
)

// Director plays the tournament with an ID.
type Director struct {
	ID        uint64
	Organiser *bot.Player
	// Players holds every entrant, by name.
	Players map[string]*bot.Player
	// Finished is told of each match that has a result, one at a time, and how many of
	// the planned ones have been decided with it.
	Finished func(m row.Match, decided, planned int)
}

// interruption is why the running matches cannot be trusted to have been fair.
type interruption struct{ error }

// Run takes the tournament from wherever it stands to its final record. When ctx ends, it
// leaves it paused with no match running, as far as the node lets it.
func (d *Director) Run(ctx context.Context) error {
	err := d.enterAll(ctx)
	for setbacks, decided := 0, 0; err == nil; {
		var t row.Tournament
		if t, err = d.restart(ctx); err != nil || t.Final {
			break
		}
		if setbacks++; t.Decided > decided {
			setbacks, decided = 0, t.Decided
		}
		err = d.play(ctx, t)
		if _, is := errors.AsType[interruption](err); !is || setbacks == maxSetbacks {
			break
		}
		d.say("%s; the running matches will be played again", err)
		err = nil
	}
	if err != nil {
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
		defer cancel()
		if trouble := d.halt(grace); trouble != nil {
			d.say("the tournament could not be paused (%s), but no flag that falls now decides a match", trouble)
		}
	}
	return err
}

func (d *Director) say(format string, args ...any) {
	d.Organiser.Report(bot.Event{Time: time.Now(), Type: "tournament", ID: d.ID, Message: fmt.Sprintf(format, args...)})
}

func (d *Director) node() *client.Client { return d.Organiser.Node }

func (d *Director) read(ctx context.Context) (play.TournamentState, error) {
	return bot.Read(ctx, func() (play.TournamentState, error) { return play.ReadTournament(ctx, d.node(), d.ID) })
}

// enterAll has everyone join a tournament that is still open.
func (d *Director) enterAll(ctx context.Context) error {
	t, err := d.read(ctx)
	if err != nil || t.Status != "open" {
		return err
	}
	var joins []func() error
	for name, player := range d.Players {
		if _, entered := play.PlaceOf(t.Tournament, name); !entered {
			joins = append(joins, func() error { return player.Join(ctx, d.ID) })
		}
	}
	return Together(joins)
}

// Together runs tasks that each wait for a block, many at once, and returns one of their errors.
func Together(tasks []func() error) error {
	var group errgroup.Group
	group.SetLimit(32)
	for _, task := range tasks {
		group.Go(task)
	}
	return group.Wait()
}

// direct uses a power. Whether it took effect shows in the state.
func (d *Director) direct(ctx context.Context, power pb.Power) error {
	_, err := d.Organiser.Signer.Send(ctx, &pb.Action_Direct{Direct: &pb.Direct{Tournament: d.ID, Power: power}})
	if err == nil || bot.Retryable(err) || pb.CodeOf(err) == pb.Code_WRONG_STAGE {
		return wait(ctx, abortPause)
	}
	return err
}

// restart aborts what was left running, and sets the tournament going.
func (d *Director) restart(ctx context.Context) (row.Tournament, error) {
	t, err := d.read(ctx)
	if err == nil && len(t.Matches) > 0 {
		err = d.halt(ctx)
	}
	for err == nil {
		switch t, err = d.read(ctx); {
		case err != nil:
		case t.Status == "open" && t.StartsAt.IsZero():
			err = d.direct(ctx, pb.Power_POWER_START)
		case t.Status == "paused":
			err = d.direct(ctx, pb.Power_POWER_RESUME)
		default:
			return t.Tournament, nil
		}
	}
	return t.Tournament, err
}

// halt pauses the tournament, and has both players abort each running match.
func (d *Director) halt(ctx context.Context) error {
	for {
		t, err := d.read(ctx)
		switch {
		case err != nil:
		case t.Status == "running":
			err = d.direct(ctx, pb.Power_POWER_PAUSE)
		case t.Running == 0:
			return nil
		default:
			err = d.abort(ctx, t.Matches)
		}
		if err != nil {
			return err
		}
	}
}

func (d *Director) abort(ctx context.Context, matches []row.Match) error {
	var aborts []func() error
	for _, m := range matches {
		for _, name := range []string{m.Host, m.Challenger} {
			if m.Winner != "none" || m.Aborted || m.AbortOfferedBy == name {
				continue
			}
			aborts = append(aborts, func() error {
				_, _, err := d.Players[name].Try(ctx, &pb.Action_Abort{Abort: m.Act(name)})
				return err
			})
		}
	}
	return cmp.Or(Together(aborts), wait(ctx, abortPause))
}

func wait(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
