package term

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/play"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// lowTime is the time left at which a clock turns red.
const lowTime = 10 * time.Second

func (a *app) titleOf(name, mode string) string {
	g, _ := a.Games.Find(name) // A game that this program lacks goes by its name.
	return cmp.Or(g.Title, name) + " · " + mode
}

func describeChallenge(c row.Challenge) string {
	return fmt.Sprintf("%s %s (%s)", c.Game, c.Mode, draw.Terms(c.Terms))
}

func (m *matchScreen) scene() scene {
	s := scene{title: "Arcade", corner: m.me, busy: m.busy()}
	switch c := m.Challenge; {
	case !m.loaded:
		s.status, s.busy = "Finding the game…", true
	case c != nil && m.mayAccept(*c):
		m.challengeScene(&s, *c)
	case c != nil:
		s.title, s.waiting = m.titleOf(c.Game, c.Mode), true
		s.text = []string{fmt.Sprintf("Challenge %d of %s to %s: %s.", c.ID, c.From, cmp.Or(c.To, "anyone"), describeChallenge(*c)), "",
			fmt.Sprintf("It is accepted with: arcade play %s --vs %s", c.Game, c.From)}
		s.status = fmt.Sprintf("Waiting for %s…", cmp.Or(c.To, "an opponent"))
	case m.Match == nil:
		s.text = []string{m.gone()}
	default:
		m.boardScene(&s)
	}
	m.addIncoming(&s)
	if m.lost != nil {
		s.status, s.urgent = reason(m.lost)+" Trying again…", true
	}
	return s
}

// gone says what became of a game or challenge that no longer exists.
func (m *matchScreen) gone() string {
	if m.ref.ID == 0 {
		return m.ref.Host + " closed the game."
	}
	fate := map[string]string{"decline": "was declined", "expire": "has expired", "withdraw": "was withdrawn"}[m.ending]
	return fmt.Sprintf("Challenge %d %s.", m.ref.ID, cmp.Or(fate, "no longer stands"))
}

func (m *matchScreen) boardScene(s *scene) {
	match := *m.Match
	s.title, s.corner, s.view = m.titleOf(match.GameName, match.Mode), "plain game", &m.view
	if match.Terms != nil {
		terms := *match.Terms
		terms.Opening = nil
		s.corner = fmt.Sprintf("match %d · %s", match.ID, draw.Terms(&terms))
	}
	if match.Tournament != 0 {
		s.corner = fmt.Sprintf("%s · %s", draw.Occasion(match), match.Terms.Clock)
	}
	s.players = playersOf(m.board, match.Host, match.Challenger)
	for i := range s.players {
		p := &s.players[i]
		p.toMove = p.toMove && draw.InPlay(match)
		if match.Clocks != nil {
			now := m.withClocksAt(time.Now())
			p.clock, p.lowOnTime = draw.PlayerClock(now, p.name), draw.TimeLeft(now, p.name) < lowTime
		}
		if p.name == m.me {
			p.name += " (you)"
		}
	}
	if moves := m.board.Moves(); len(moves) > 0 {
		s.panels = []game.Panel{{Label: "Moves", Text: strconv.Itoa(len(moves))}, {Label: "Last", Text: moves[len(moves)-1]}}
	}
	switch {
	case match.Ended:
		m.endScene(s, match)
	case !draw.InPlay(match):
		s.status, s.busy = "Waiting for the result…", true
	case m.me == "":
		s.status = draw.Status(match) + ". " + m.news
		for _, offer := range draw.Offers(match) {
			s.banner = append(s.banner, draw.Offer(offer)+".")
		}
	default:
		m.playScene(s, match)
	}
}

// withClocksAt returns the match with its clocks counted down to a moment. A short clock
// is held from when the node was lost, since the chain may have stopped with it.
func (m *matchScreen) withClocksAt(now time.Time) row.Match {
	match := *m.Match
	terms := pb.Terms{Total: match.Terms.TotalMS * 1000, PerMove: match.Terms.PerMoveMS * 1000}
	presumedHeld := m.lost != nil && terms.ShortClock()
	if presumedHeld {
		now = m.lostAt
	}
	match.Clocks = new(match.Clocks.After(match, now.Sub(m.at)))
	match.Clocks.Held = match.Clocks.Held || presumedHeld
	return match
}

func (m *matchScreen) playScene(s *scene, match row.Match) {
	s.enter, s.waiting = m.move, match.Turn != m.me
	switch {
	case m.busy():
		s.status = "Sending…"
	case s.waiting:
		s.status = "Waiting for " + match.Turn + ". " + m.news
	default:
		s.status, s.urgent = "Your move. "+m.news, true
	}
	act := match.Act(m.me)
	actions := map[string]pb.ActionKind{
		"draw": &pb.Action_Draw{Draw: act}, "takeback": &pb.Action_Undo{Undo: act}, "restart": &pb.Action_Restart{Restart: act},
		"abort": &pb.Action_Abort{Abort: act},
	}
	do := func(action pb.ActionKind) func() { return func() { m.act(action) } }
	s.controls = slices.Clone(boardKeys)
	if match.Terms == nil {
		s.controls = append(s.controls, control{"u", "undo", "undo", do(actions["takeback"])},
			control{"!", "restart", "restart", func() { m.confirm("Empty the board?", do(actions["restart"])) }})
		return
	}
	if match.Terms.Takebacks {
		s.controls = append(s.controls, control{"u", "undo", "takeback", do(actions["takeback"])})
	}
	// Whoever resigns means it whatever the opponent has played meanwhile.
	resignation := match.Act(m.me)
	resignation.Revision = 0
	s.controls = append(s.controls, control{"=", "draw", "draw", do(actions["draw"])},
		control{"!", "resign", "resign", func() { m.confirm("Resign this match?", do(&pb.Action_Resign{Resign: resignation})) }})
	s.controls = append(s.controls, control{"~", "abort", "abort", do(actions["abort"])})
	var answers []control
	if note := draw.ClockNote(match); note != "" {
		s.banner = append(s.banner, note)
	}
	if match.Clocks != nil && match.Clocks.Fallen == match.Opponent(m.me) {
		answers = []control{{"y", "claim", "claim the win", do(&pb.Action_Claim{Claim: act})}}
	}
	for _, offer := range draw.Offers(match) {
		if offer.By == m.me {
			s.banner = append(s.banner, fmt.Sprintf("You have offered %s.", draw.Offered(offer)))
		} else if action := actions[offer.Kind]; action != nil && answers == nil {
			s.banner = append([]string{draw.Offer(offer) + ".", "y accepts, x declines."}, s.banner...)
			answers = []control{{"y", "accept", "accept", do(action)}, {"x", "decline", "decline", func() { m.decline(match, offer.Kind) }}}
		}
	}
	s.controls = append(s.controls, answers...)
}

func (m *matchScreen) endScene(s *scene, match row.Match) {
	headline := "You lose"
	switch match.Winner {
	case m.me:
		headline = "You win"
	case "draw":
		headline = "A draw"
	case "none":
		headline = "No result"
	}
	if m.me == "" {
		headline = "Game over"
	}
	s.banner = []string{headline, draw.Status(match) + "."}
	for _, change := range match.Ratings {
		s.banner = append(s.banner, fmt.Sprintf("%s is rated %.0f (%+.0f).", change.Player, change.After, change.After-change.Before))
	}
	if m.tournament != nil {
		s.status, s.leaving = "Back to the standings in a moment.", "standings"
		// Typed lines are kept for the next match, and this scene is printed though the last move's answer may still be on its way.
		s.waiting, s.busy = true, false
		return
	}
	act := match.Act(m.me)
	if match.Terms == nil {
		s.controls = []control{
			{"u", "undo", "undo", func() { m.act(&pb.Action_Undo{Undo: act}) }},
			{"r", "again", "play again", func() { m.act(&pb.Action_Restart{Restart: act}) }},
		}
		return
	}
	request := play.Rematch(match, m.me)
	s.controls = []control{
		{"r", "rematch", "rematch", func() {
			m.switchTo(func(ctx context.Context) (play.MatchRef, error) { return m.Player.Meet(ctx, request) })
		}},
		{"l", "leaderboard", "leaderboard", func() { m.push(&rankScreen{game: m.gameOf(match), mode: match.Mode, ratings: true}) }},
	}
}

func (a *app) gameOf(match row.Match) game.Game {
	g, _ := a.Games.Version(match.GameName, match.Rules) // Its board has been drawn.
	return g
}

// addIncoming tells of a challenge to the player, the opponent's first. It can be
// answered unless a match is being played here, whose offers take the same keys.
func (m *matchScreen) addIncoming(s *scene) {
	if len(m.incoming) == 0 || m.Challenge != nil && m.mayAccept(*m.Challenge) || m.tournament != nil {
		return
	}
	c := m.incoming[max(0, slices.IndexFunc(m.incoming, func(c row.Challenge) bool {
		return m.Match != nil && c.From == m.Match.Opponent(m.me)
	}))]
	lines := []string{"", fmt.Sprintf("%s challenges you: %s.", c.From, describeChallenge(c))}
	if more := len(m.incoming) - 1; more > 0 {
		lines = append(lines, fmt.Sprintf(`%d more in "arcade inbox".`, more))
	}
	if m.Match == nil || m.Match.Ended || m.Match.ID == 0 {
		yes := control{"y", "accept", "accept", func() {
			m.switchTo(func(ctx context.Context) (play.MatchRef, error) { return m.Player.Accept(ctx, c.ID) })
		}}
		if len(c.Terms.Opening) > 0 {
			yes = control{"y", "show", "show", func() {
				m.switchTo(func(context.Context) (play.MatchRef, error) { return play.MatchRef{ID: c.ID}, nil })
			}}
		}
		lines = append(lines, "y "+yes.label+"s, x declines.")
		s.controls = append(s.controls, yes,
			control{"x", "decline", "decline", func() { m.act(&pb.Action_Decline{Decline: &pb.Answer{Id: c.ID}}) }})
	}
	if s.view == nil {
		s.text = append(s.text, lines...)
	} else {
		s.banner = append(s.banner, lines...)
	}
}
