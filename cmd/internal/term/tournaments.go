package term

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// How many tournaments the list has of those that are not over, and of the latest.
const liveListed, latestListed = 100, 20

// tournamentList lists the player's own tournaments, then the others that are not over, then the latest.
type tournamentList struct {
	base
	listed []row.Tournament
	loaded bool
}

func (l *tournamentList) open() {
	node, queries := l.Player.Node, []client.TournamentQuery{
		{Player: l.Player.Name(), Live: true, Paging: client.Paging{Limit: rulebook.MaxEntered}},
		{Live: true, Paging: client.Paging{Limit: liveListed}},
		{Paging: client.Paging{Limit: latestListed}},
	}
	l.fetch(func() callback {
		var listed []row.Tournament
		for _, query := range queries {
			page, err := node.Tournaments(l.ctx, query)
			if err != nil {
				return func() { l.closeWithError(err) }
			}
			listed = append(listed, slices.DeleteFunc(page.Rows, func(t row.Tournament) bool {
				return slices.ContainsFunc(listed, func(seen row.Tournament) bool { return seen.ID == t.ID })
			})...)
		}
		return func() { l.listed, l.loaded = listed, true }
	})
}

func (l *tournamentList) scene() scene {
	s := scene{title: "Tournaments", corner: l.Player.Name(), busy: !l.loaded}
	switch {
	case !l.loaded:
		s.status = "Asking the node…"
	case len(l.listed) == 0:
		s.status = `There is none. "arcade tournament create" makes one.`
	default:
		lines := strings.Split(draw.Tournaments(l.listed, min(l.look.width, pageWidth)-9), "\n")
		s.text, s.controls = []string{"   " + lines[0]}, menuKeys
		for i, t := range l.listed {
			s.choices = append(s.choices, choice{lines[i+1], func() { l.push(&tournamentScreen{id: t.ID}) }})
		}
	}
	return s
}

// summons tells a player on any screen that a match of theirs has begun in a tournament.
type summons struct {
	stop    context.CancelFunc
	matches []row.Match
}

// awaitSummons follows the player's tournament matches, from when it is known who plays.
func (a *app) awaitSummons() {
	if a.summons.stop != nil || a.Player.Signer == nil || a.Lines {
		return
	}
	ctx, stop := context.WithCancel(a.backgroundCtx)
	a.summons.stop = stop
	node, me := a.Player.Node, a.Player.Name()
	var matches []row.Match
	read := func(update row.Update) ([]row.Match, error) {
		if len(update.Events) > 0 && !slices.ContainsFunc(update.Events, func(e *pb.Event) bool { return e.Type == "begin" || e.Type == "finish" }) {
			return matches, nil
		}
		inbox, err := node.Inbox(ctx, me)
		matches = slices.DeleteFunc(inbox.Matches, func(m row.Match) bool { return m.Tournament == 0 })
		return matches, err
	}
	a.queued = append(a.queued, func() tea.Msg {
		for matches, err := range play.Follow(ctx, node, client.Topic{Account: me}, read) {
			if err != nil {
				continue // The screens that need the node say that it is lost.
			}
			a.program.Send(callback(func() {
				before, _ := a.summoned()
				a.summons.matches = matches
				if now, _ := a.summoned(); now.ID > before.ID {
					a.ring()
				}
			}))
		}
		return nil
	})
}

// summoned returns a tournament's match of the player that no open screen leads to.
func (a *app) summoned() (row.Match, bool) {
	for _, m := range a.summons.matches {
		if !slices.ContainsFunc(a.stack, func(s screen) bool {
			t, isTournament := s.(*tournamentScreen)
			match, isMatch := s.(*matchScreen)
			return isTournament && t.id == m.Tournament && !t.covered() ||
				isMatch && (match.ref.ID == m.ID || match.tournament != nil && match.tournament.id == m.Tournament && s == a.top())
		}) {
			return m, true
		}
	}
	return row.Match{}, false
}

func (a *app) addSummons(s *scene) {
	m, summoned := a.summoned()
	if !summoned {
		return
	}
	call := fmt.Sprintf("Your match in tournament %d has begun: %s leads to it.", m.Tournament, summonsKey)
	if s.view != nil && isBoard(s.view) {
		s.banner = append([]string{call}, s.banner...)
	} else {
		s.status, s.urgent = call+" "+s.status, true
	}
}

const summonsKey = "ctrl+t"

func (a *app) followSummons() {
	if m, summoned := a.summoned(); summoned {
		a.top().pause()
		a.push(&tournamentScreen{id: m.Tournament})
	}
}

// ring sounds the terminal's bell, for a player who is looking elsewhere.
func (a *app) ring() {
	if !a.Lines {
		a.queued = append(a.queued, tea.Raw("\a"))
	}
}
