package term

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/cmd/internal/transact"
	"github.com/arcade/arcade/cmd/internal/typed"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

const clockRedraw = 100 * time.Millisecond

// reading is a match or challenge as it stood at a height, with the challenges to the player.
type reading struct {
	play.State
	incoming []row.Challenge
	height   int64
	at       time.Time
	// ending is the event that removed the challenge, if it was seen.
	ending string
}

// matchScreen plays a match or a plain game on the chain, or without a player watches it.
type matchScreen struct {
	base
	me  string
	ref play.MatchRef
	// find, if set, finds or opens the game, and so gives ref.
	find func(ctx context.Context) (play.MatchRef, error)
	// tournament, if set, is the screen below, to which this one returns when the match has ended.
	tournament *tournamentScreen

	reading
	loaded bool
	// lost is why the node does not answer, since lostAt.
	lost   error
	lostAt time.Time
	// board is the match's, with the player's move while that is on its way.
	board *game.Board
	view  game.View
	// news is the latest step that the board does not show.
	news string

	// An action is done once it was sent, and the match was read again at the height
	// that committed it, which is needed.
	sending bool
	needed  int64
	redraw  alarmClock
}

func (a *app) meet(request play.Request) {
	a.join(func(ctx context.Context) (play.MatchRef, error) { return a.Player.Meet(ctx, request) })
}

func (a *app) join(find func(context.Context) (play.MatchRef, error)) {
	a.withAccount(func() { a.push(&matchScreen{me: a.Player.Name(), find: find}) })
}

func (m *matchScreen) open() {
	if m.find == nil {
		m.follow()
		return
	}
	// As a background task, so that a challenge is withdrawn even if the player leaves
	// while it is being sent.
	m.backgroundTask(func(ctx context.Context) callback {
		ref, err := m.find(ctx)
		taken := make(chan struct{})
		m.post(func() {
			close(taken)
			if m.ref = ref; err != nil {
				m.closeWithError(err)
				return
			}
			m.follow()
		})
		select {
		case <-taken:
		case <-m.ctx.Done():
		}
		select {
		case <-taken:
		default:
			m.withdraw(ctx, ref)
		}
		return nil
	})
}

func (m *matchScreen) withdraw(ctx context.Context, ref play.MatchRef) {
	if !ref.Sent {
		return
	}
	switch err := m.Player.Withdraw(ctx, ref.ID); {
	case err == nil:
		m.note(fmt.Sprintf("Withdrew challenge %d.", ref.ID))
	case pb.CodeOf(err) != pb.Code_NO_CHALLENGE:
		m.note(fmt.Sprintf(`Challenge %d may still stand: "arcade withdraw --match %d" takes it back.`, ref.ID, ref.ID))
	default:
		if match, err := m.Player.Node.Match(ctx, ref.ID); err == nil && !match.Ended {
			m.note(fmt.Sprintf(`Challenge %d was accepted: "arcade play %s --vs %s" plays it.`, ref.ID, match.GameName, match.Opponent(m.me)))
		}
	}
}

func (m *matchScreen) follow() {
	node, ref, topic := m.Player.Node, m.ref, m.ref.Topic()
	if m.me != "" {
		topic = client.Topic{Account: m.me}
	}
	read := func(update row.Update) (r reading, err error) {
		if m.me != "" {
			incoming, err := node.Challenges(m.ctx, client.ChallengeQuery{To: m.me})
			if err != nil {
				return r, err
			}
			r.incoming = incoming.Rows
		}
		for _, event := range update.Events {
			if event.Id == ref.ID && slices.Contains([]string{"decline", "expire", "withdraw"}, event.Type) {
				r.ending = event.Type
			}
		}
		r.State, err = ref.Read(m.ctx, node)
		r.height, r.at = update.Height, time.Now()
		return r, err
	}
	m.fetch(func() callback {
		for r, err := range play.Follow(m.ctx, node, topic, read) {
			m.post(func() {
				if m.lost != nil && err == nil {
					m.notice = "" // It would hide whose move it is, while the clock runs.
				}
				if m.lost == nil {
					m.lostAt = time.Now()
				}
				if m.lost = err; err == nil {
					m.show(r)
				}
			})
		}
		return nil
	})
}

func (m *matchScreen) show(r reading) {
	before := m.Match
	r.ending = cmp.Or(r.ending, m.ending)
	m.reading, m.loaded = r, true
	if m.Match != nil && before != nil {
		if m.Match.Revision != before.Revision {
			m.news, m.notice = "", ""
		}
		changes, _ := play.Changes(*before, *m.Match, m.Games) // A bad board is reported below.
		for _, change := range changes {
			isOffer := slices.ContainsFunc(draw.Offers(change.Match), func(offer row.Offer) bool { return draw.Offer(offer) == change.Text })
			if len(change.Moves) <= len(before.Moves) && !change.Ended && !isOffer {
				m.news = change.Text + "."
			}
		}
	}
	if m.Match != nil && (before == nil || before.Revision != m.Match.Revision) {
		if err := m.redrawBoard(); err != nil {
			// What cannot be drawn is not played on.
			m.Match = nil
			m.leave(err)
			return
		}
	}
	if m.me == "" && m.Over() && m.tournament == nil {
		m.leave(nil)
		return
	}
	if m.tournament != nil && m.Over() && (before == nil || !before.Ended) {
		m.returnToTournament()
	}
	m.runClocks()
}

func (m *matchScreen) returnToTournament() {
	pause := resultPause
	if m.Lines {
		pause = 0
	}
	m.after(pause, func() { m.leave(nil) })
}

// leave closes this screen, and any that lie on it.
func (m *matchScreen) leave(err error) {
	for m.top() != screen(m) {
		m.pop()
	}
	m.closeWithError(err)
}

func (m *matchScreen) redrawBoard() (err error) {
	if m.board, err = m.Match.Replay(m.Games); err == nil {
		m.view = m.board.View()
	}
	return err
}

func (m *matchScreen) runClocks() {
	if m.Match != nil && m.Match.Clocks != nil && m.Match.Clocks.Running != "" && !m.Lines {
		m.redraw.ring(&m.base, clockRedraw, m.runClocks)
	}
}

func (m *matchScreen) busy() bool { return m.sending || m.height < m.needed }

// act sends an action, unless one is on its way.
func (m *matchScreen) act(action pb.ActionKind) {
	m.send(func(ctx context.Context, signer *transact.Signer) (row.Receipt, error) {
		return signer.Send(ctx, action)
	})
}

func (m *matchScreen) decline(match row.Match, kind string) {
	m.send(func(ctx context.Context, signer *transact.Signer) (row.Receipt, error) {
		return signer.Decline(ctx, match, kind)
	})
}

func (m *matchScreen) send(with func(context.Context, *transact.Signer) (row.Receipt, error)) {
	if m.busy() {
		return
	}
	m.sending = true
	signer := m.Player.Signer
	m.backgroundTask(func(ctx context.Context) callback {
		receipt, err := with(ctx, signer)
		return m.whileOpen(func() {
			if m.sending = false; err == nil {
				m.needed = receipt.Height
				return
			}
			if m.showError(err); m.Match != nil {
				m.showError(m.redrawBoard())
			}
		})
	})
}

func (m *matchScreen) move(text string) {
	switch {
	case m.busy():
	case m.Match.Turn != m.me:
		m.notice = "It is not your turn yet."
	default:
		text = typed.Move(m.board, text)
		if err := m.board.Play(text); err != nil {
			m.showError(err)
			return
		}
		if m.view = m.board.View(); len(m.view.Last) == 1 {
			m.cursor = m.view.Last[0]
		}
		m.act(m.Match.Move(m.me, text))
	}
}

// switchTo leaves this game for another.
func (m *matchScreen) switchTo(find func(context.Context) (play.MatchRef, error)) {
	m.pop()
	m.join(find)
}

func (m *matchScreen) back() {
	if m.me != "" && m.Match != nil && m.Match.Clocks != nil && draw.InPlay(*m.Match) {
		m.confirm("The clocks keep running. Leave the match?", m.pop)
		return
	}
	m.pop()
}

func (m *matchScreen) close() {
	if m.tournament != nil {
		m.tournament.matchClosed()
		if m.me == "" {
			return
		}
	}
	if m.Match != nil {
		m.summary.Last = new(record.FromMatch(*m.Match, ""))
		m.summary.Matches = append(slices.DeleteFunc(m.summary.Matches, func(seen row.Match) bool {
			return play.RefOf(seen) == play.RefOf(*m.Match)
		}), *m.Match)
		return
	}
	if m.loaded && m.Challenge == nil {
		m.note(m.gone())
		return
	}
	m.backgroundTask(func(ctx context.Context) callback {
		m.withdraw(ctx, m.ref)
		return nil
	})
}
