package term

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/play"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// resultPause is how long the end of a tournament's match stays on the screen. The next
// one may have begun meanwhile, so it is well under the usual time for a first move.
const resultPause = 2500 * time.Millisecond

// Tournament plays the player's games in a tournament that they have joined, with the standings between, until it ends.
func (s Session) Tournament(ctx context.Context, id uint64) (Summary, error) {
	return s.run(ctx, func(a *app) {
		a.withAccount(func() { a.push(&tournamentScreen{id: id, joining: true}) })
	})
}

// WatchTournament shows a tournament until it ends.
func (s Session) WatchTournament(ctx context.Context, id uint64) (Summary, error) {
	return s.run(ctx, func(a *app) { a.push(&tournamentScreen{id: id}) })
}

// tournamentScreen shows live standings, and opens each of the player's matches as it begins.
type tournamentScreen struct {
	base
	id uint64
	// joining is set if the player is to be entered first.
	joining bool

	play.TournamentState
	loaded, sending bool
	lost            error
	// opened is the last of the player's matches that was put on the screen.
	opened uint64
}

func (t *tournamentScreen) open() {
	player := t.Player
	t.fetch(func() callback {
		if t.joining {
			if _, err := play.Join(t.ctx, player.Node, player.Signer, t.id); err != nil && !playsOn(t.ctx, player, t.id) {
				return func() { t.closeWithError(err) }
			}
		}
		for state, err := range play.FollowTournament(t.ctx, player.Node, t.id) {
			t.post(func() {
				if t.lost = err; err == nil {
					t.update(state)
					t.advance()
				}
			})
		}
		return nil
	})
}

// update keeps the cursor on the same entrant as the standings shift. It starts on the player, or else at the top.
func (t *tournamentScreen) update(state play.TournamentState) {
	followed := t.Player.Name()
	if t.loaded && t.Status != "open" && t.selected < len(t.Standings) && (t.selected > 0 || t.Standings[0].Player == followed) {
		followed = t.Standings[t.selected].Player
	} else if t.loaded && t.Status != "open" {
		followed = "" // Whoever is looking at the leaders goes on seeing them.
	}
	t.selected = max(slices.IndexFunc(state.Standings, func(p row.Place) bool { return p.Player == followed }), 0)
	t.TournamentState, t.loaded = state, true
}

// playsOn reports whether a player who cannot join has a match all the same, as one who left during it has.
func playsOn(ctx context.Context, player play.Player, id uint64) bool {
	t, _ := player.Node.Tournament(ctx, id) // The refusal to join is reported instead.
	place, _ := play.PlaceOf(t, player.Name())
	return place.Playing != 0
}

// ownMatch returns the ID of the player's match in play, or 0.
func (t *tournamentScreen) ownMatch() uint64 {
	me := t.Player.Name()
	if i := slices.IndexFunc(t.Matches, func(m row.Match) bool { return m.Host == me || m.Challenger == me }); i >= 0 {
		return t.Matches[i].ID
	}
	return 0
}

func (t *tournamentScreen) advance() {
	switch id := t.ownMatch(); {
	case t.covered():
	case t.Contest != nil && t.joining:
		t.joining = false
		t.brief()
	case id > t.opened:
		t.ring()
		t.playMatch(id)
	case t.Final && t.stack[0] == screen(t):
		t.quit()
	}
}

// covered reports whether the player is busy on a screen above this one, and not just looking at the tournament.
func (t *tournamentScreen) covered() bool {
	return slices.ContainsFunc(t.stack[slices.Index(t.stack, screen(t))+1:], func(s screen) bool {
		_, isPage := s.(*tournamentPage)
		match, isMatch := s.(*matchScreen)
		return !isPage && (!isMatch || match.me != "")
	})
}

func (t *tournamentScreen) playMatch(id uint64) {
	for t.top() != screen(t) {
		t.pop()
	}
	t.opened = id
	t.push(&matchScreen{me: t.Player.Name(), ref: play.MatchRef{ID: id}, tournament: t})
}

// matchClosed is called while the match's screen is being taken away, so the next step waits until that is done.
func (t *tournamentScreen) matchClosed() { t.after(0, t.advance) }

func (t *tournamentScreen) close() {
	if t.loaded {
		t.summary.Tournament = &t.TournamentState
	}
}

func (t *tournamentScreen) back() {
	if place, entered := play.PlaceOf(t.Tournament, t.Player.Name()); entered && place.Withdrawn == "" && t.Pairings != nil && t.Status == "running" && t.alone() {
		t.confirm("Your games will begin without you, and their clocks run. Quit?", t.pop)
		return
	}
	t.pop()
}

func (t *tournamentScreen) textWidth() int { return min(t.look.width, pageWidth) - 6 }

func (t *tournamentScreen) scene() scene {
	s := scene{title: fmt.Sprintf("Tournament %d", t.id), corner: t.Player.Name(), waiting: t.Pairings != nil && !t.Final, busy: !t.loaded || t.sending}
	if s.status = "Asking the node…"; t.loaded {
		s.title = draw.TournamentTitle(t.Tournament)
		t.addStandings(&s)
		s.status = strings.TrimSpace(t.ownStanding() + " " + draw.TournamentStatus(t.Tournament))
		s.controls = append(s.controls, t.controls()...)
	}
	if t.lost != nil {
		s.status, s.urgent = reason(t.lost)+" Trying again…", true
	}
	return s
}

func (t *tournamentScreen) addStandings(s *scene) {
	if t.Status == "open" || len(t.Standings) == 0 {
		s.text = strings.Split(draw.Wrap(draw.TournamentTerms(t.Tournament)+"\n\n"+draw.Standings(t.Tournament, t.textWidth()), t.textWidth()), "\n")
		return
	}
	playing := map[string]row.Match{}
	for _, m := range t.Matches {
		playing[m.Host], playing[m.Challenger] = m, m
	}
	lines := strings.Split(draw.StandingsTable(t.Tournament, t.textWidth(), func(p row.Place) string {
		switch m, found := playing[p.Player]; {
		case found && t.Lines:
			return "v " + m.Opponent(p.Player) // The table is printed whenever it changes.
		case found:
			return fmt.Sprintf("v %s, %s", m.Opponent(p.Player), draw.Count(len(m.Moves), "move"))
		case p.Playing != 0:
			return "playing"
		}
		return ""
	}), "\n")
	s.heading = lines[0] + "\t"
	for i, place := range t.Standings {
		s.choices = append(s.choices, choice{lines[i+1], func() { t.watch(place, playing[place.Player]) }})
	}
	if t.Running > 0 {
		s.controls = []control{{key: "↑↓ enter", label: "watch a game"}}
	}
}

// watch shows what an entrant is playing.
func (t *tournamentScreen) watch(place row.Place, m row.Match) {
	switch {
	case t.Contest != nil && place.Playing != 0 && t.Lines:
		t.notice = fmt.Sprintf(`"arcade watch %d" follows that attempt.`, place.Playing)
	case t.Contest != nil && place.Playing != 0:
		t.push(&spectatorScreen{id: place.Playing})
	case t.Contest != nil && len(place.Runs) > 0 && !t.Lines:
		t.replayRun(place.Runs[0])
	case m.ID == 0:
		t.notice = place.Player + " has no game in play."
	case m.ID == t.ownMatch():
		t.playMatch(m.ID)
	default:
		t.push(&matchScreen{ref: play.RefOf(m), tournament: t})
	}
}

// ownStanding says where the player stands, or nothing to somebody who only watches.
func (t *tournamentScreen) ownStanding() string {
	place, entered := play.PlaceOf(t.Tournament, t.Player.Name())
	switch {
	case !entered:
		return ""
	case t.ownMatch() != 0:
		return "Your match is in play, and its clocks run."
	case place.Withdrawn != "":
		return fmt.Sprintf("You are out (%s).", place.Withdrawn)
	case t.Status == "open" && t.Pairings != nil:
		return "You are in, and each of your games will open here."
	case t.Status == "open":
		return "You are in."
	}
	return fmt.Sprintf("You hold rank %d of %d.", place.Rank, len(t.Standings))
}

func (t *tournamentScreen) controls() []control {
	var controls []control
	if t.Pairings != nil && t.Decided > 0 {
		controls = append(controls, control{"c", "crosstable", "crosstable", func() { t.push(&tournamentPage{of: t, text: draw.Crosstable}) }})
	}
	controls = append(controls, control{"t", "terms", "terms", func() {
		t.push(&tournamentPage{of: t, text: func(of row.Tournament, width int) string {
			return draw.Paragraphs(draw.Wrap(draw.TournamentTerms(of), width), draw.Interventions(of, width))
		}})
	}})
	entry := &pb.Entry{Tournament: t.id}
	switch place, entered := play.PlaceOf(t.Tournament, t.Player.Name()); {
	case t.Player.Signer == nil && len(t.Accounts) == 0 || t.Final:
	case !entered && t.EntryOpen:
		controls = append(controls, control{"+", "join", "join", func() { t.withAccount(func() { t.send(&pb.Action_Join{Join: entry}) }) }})
	case entered && place.Withdrawn == "":
		controls = append(controls, control{"!", "leave", "leave", func() {
			t.confirm("Leave the tournament? After its start there is no way back in.", func() { t.send(&pb.Action_Leave{Leave: entry}) })
		}})
	}
	if _, entered := play.PlaceOf(t.Tournament, t.Player.Name()); entered && t.Contest != nil && !t.Final {
		controls = append(controls, control{"a", "attempt", "your attempts", t.brief})
	}
	if id := t.ownMatch(); id != 0 {
		controls = append(controls, control{"m", "match", "your match", func() { t.playMatch(id) }})
	}
	return controls
}

func (t *tournamentScreen) send(action pb.ActionKind) {
	if t.sending {
		return
	}
	t.sending = true
	signer := t.Player.Signer
	t.backgroundTask(func(ctx context.Context) callback {
		_, err := signer.Send(ctx, action)
		return t.whileOpen(func() {
			if t.sending = false; pb.CodeOf(err) != pb.Code_ALREADY_ENTERED {
				t.showError(err)
			}
		})
	})
}

// tournamentPage is a text about a tournament, which keeps up with it.
type tournamentPage struct {
	base
	of   *tournamentScreen
	text func(t row.Tournament, width int) string
}

func (p *tournamentPage) scene() scene {
	return scene{title: draw.TournamentTitle(p.of.Tournament), corner: p.Player.Name(), text: strings.Split(p.text(p.of.Tournament, p.of.textWidth()), "\n")}
}
