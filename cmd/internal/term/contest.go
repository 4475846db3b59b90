package term

import (
	"fmt"
	"strings"
	"time"

	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/x/game"
)

// briefingScreen stands before each attempt in a contest, which starts only when the player says so here.
type briefingScreen struct {
	base
	of      *tournamentScreen
	game    game.Game
	mode    *game.RunMode
	refresh alarmClock
}

// brief opens the briefing, and over it the player's attempt if one is running, since its time is.
func (t *tournamentScreen) brief() {
	b := &briefingScreen{of: t}
	var err error
	if b.game, err = t.Games.Version(t.Game, t.Rules); err == nil {
		b.mode, err = b.game.Run(t.Mode)
	}
	if err == nil && t.Lines && b.mode.Tick != 0 {
		err = ErrNoTerminal
	}
	if t.showError(err); err != nil {
		return
	}
	t.push(b)
	if place, _ := play.PlaceOf(t.Tournament, t.Player.Name()); place.Playing != 0 {
		b.attempt()
	}
}

func (b *briefingScreen) open() {
	if !b.Lines {
		b.refresh.ring(&b.base, time.Second, b.open)
	}
}

// attempt does what the screen offers. If that is to go on, it begins none, even if the standings are out of date.
func (b *briefingScreen) attempt() {
	place, _ := play.PlaceOf(b.of.Tournament, b.Player.Name())
	b.push(&attemptScreen{contest: b.of.ID, running: place.Playing})
}

func (b *briefingScreen) scene() scene {
	t := b.of.Tournament
	s := scene{title: draw.TournamentTitle(t), corner: b.Player.Name(), busy: play.AboutToStart(t)}
	pacing := "An attempt counts from its start, even if you give it up. It begins after a countdown. Space pauses, and hides the field."
	if b.mode.Tick == 0 {
		pacing = "An attempt counts from its start, even if you give it up. No move can be taken back."
	}
	s.text = strings.Split(draw.Wrap(draw.Paragraphs(b.game.Help, draw.TournamentTerms(t), pacing), b.of.textWidth()), "\n")

	place, _ := play.PlaceOf(t, b.Player.Name())
	left := t.Contest.Attempts - place.Attempts
	s.status = fmt.Sprintf("%s left.", draw.Count(left, "attempt"))
	switch until := time.Until(t.Contest.EndsAt); {
	case place.Playing != 0:
		s.choices = []choice{{"Go on with the attempt that is running", b.attempt}}
	case t.Status != "running" || place.Withdrawn != "" || left <= 0:
		s.status += " " + draw.TournamentStatus(t)
	case !t.EntryOpen:
		s.status = "The contest is closed to new attempts."
	default:
		if !b.Lines {
			s.status += fmt.Sprintf(" The contest closes in %s.", draw.Clock(max(until, 0).Truncate(time.Second).Milliseconds()))
		}
		s.choices = []choice{{fmt.Sprintf("Start attempt %d of %d", place.Attempts+1, t.Contest.Attempts), b.attempt}}
	}
	if len(s.choices) > 0 {
		s.controls = []control{{"s", "start", "start", b.attempt}}
	}
	if place.Attempts > 0 && len(place.Runs) > 0 {
		s.status = fmt.Sprintf("Rank %d with %d. %s", place.Rank, place.Score, s.status)
	}
	s.controls, s.leaving = append(s.controls, control{"l", "standings", "standings", b.pop}), "standings"
	return s
}

// replayRun shows a run that the chain keeps.
func (t *tournamentScreen) replayRun(id uint64) {
	node := t.Player.Node
	t.fetch(func() callback {
		run, err := node.Run(t.ctx, id)
		var r record.Record
		if err == nil {
			r, err = record.FromRunRow(run, "")
		}
		return func() {
			if t.showError(err); err == nil {
				t.replay(r)
			}
		}
	})
}
