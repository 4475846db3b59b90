package term

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/record"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

const clockRedraw = 100 * time.Millisecond

// reading is a table as it stood at a height, with the challenges to the player.
type reading struct {
	play.State
	incoming []row.Challenge
	height   int64
	at       time.Time
	// ending is the event that removed the table, if it was seen.
	ending string
}

// matchScreen plays a match or a plain game on the chain, or without a player watches it.
type matchScreen struct {
	base
	me    string
	table play.Table
	// find, if set, is the way to the table.
	find func(ctx context.Context) (play.Table, error)

	reading
	loaded bool
	// lost is why the node does not answer, while it does not.
	lost error
	// board is the match's, with the player's move while that is on its way.
	board *game.Board
	view  game.View
	// news is the latest step that the board does not show.
	news string

	// A deed is through once it is sent and the table has been read at its height.
	sending bool
	needed  int64
	redraw  alarmClock
}

func (a *app) meet(wish play.Wish) {
	a.join(func(ctx context.Context) (play.Table, error) { return a.Player.Meet(ctx, wish) })
}

func (a *app) join(find func(context.Context) (play.Table, error)) {
	a.withAccount(func() { a.push(&matchScreen{me: a.Player.Name(), find: find}) })
}

func (m *matchScreen) open() {
	if m.find == nil {
		m.follow()
		return
	}
	// An errand, so that a challenge is never left standing without its sender.
	m.errand(func(ctx context.Context) call {
		table, err := m.find(ctx)
		taken := make(chan struct{})
		m.post(func() {
			close(taken)
			if m.table = table; err != nil {
				m.abandon(err)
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
			m.withdraw(ctx, table)
		}
		return nil
	})
}

func (m *matchScreen) withdraw(ctx context.Context, table play.Table) {
	if !table.Sent {
		return
	}
	switch err := m.Player.Withdraw(ctx, table.ID); {
	case err == nil:
		m.note(fmt.Sprintf("Withdrew challenge %d.", table.ID))
	case pb.CodeOf(err) != pb.Code_NO_CHALLENGE:
		m.note(fmt.Sprintf(`Challenge %d may still stand: "arcade withdraw --match %d" takes it back.`, table.ID, table.ID))
	default:
		if match, err := m.Player.Node.Match(ctx, table.ID); err == nil && !match.Ended {
			m.note(fmt.Sprintf(`Challenge %d was accepted: "arcade play %s --vs %s" plays it.`, table.ID, match.GameName, match.Opponent(m.me)))
		}
	}
}

func (m *matchScreen) follow() {
	node, table, topic := m.Player.Node, m.table, m.table.Topic()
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
			if event.Id == table.ID && slices.Contains([]string{"decline", "expire", "withdraw"}, event.Type) {
				r.ending = event.Type
			}
		}
		r.State, err = table.Read(m.ctx, node)
		r.height, r.at = update.Height, time.Now()
		return r, err
	}
	m.fetch(func() call {
		for r, err := range play.Follow(m.ctx, node, topic, read) {
			m.post(func() {
				if m.lost != nil && err == nil {
					m.notice = "" // It would hide whose move it is, while the clock runs.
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
			if len(change.Moves) <= len(before.Moves) && !change.Ended && len(change.Offers) == 0 {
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
	if m.me == "" && m.Over() {
		m.leave(nil)
		return
	}
	m.runClocks()
}

// leave closes this screen, and any that lie on it.
func (m *matchScreen) leave(err error) {
	for m.top() != screen(m) {
		m.pop()
	}
	m.abandon(err)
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

// act sends a deed, unless one is on its way.
func (m *matchScreen) act(deed pb.ActionKind) {
	if m.busy() {
		return
	}
	m.sending = true
	signer := m.Player.Signer
	m.errand(func(ctx context.Context) call {
		receipt, err := signer.Send(ctx, deed)
		return m.whileOpen(func() {
			if m.sending = false; err == nil {
				m.needed = receipt.Height
				return
			}
			if m.complain(err); m.Match != nil {
				m.complain(m.redrawBoard())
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
		if err := m.board.Play(text); err != nil {
			m.complain(err)
			return
		}
		if m.view = m.board.View(); len(m.view.Last) == 1 {
			m.cursor = m.view.Last[0]
		}
		m.act(m.Match.Move(m.me, text))
	}
}

// switchTo leaves this table for another.
func (m *matchScreen) switchTo(find func(context.Context) (play.Table, error)) {
	m.pop()
	m.join(find)
}

func (m *matchScreen) back() {
	if m.me != "" && m.Match != nil && m.Match.Clocks != nil && m.Match.Winner == "none" {
		m.confirm("The clocks keep running. Leave the match?", m.pop)
		return
	}
	m.pop()
}

func (m *matchScreen) close() {
	if m.Match != nil {
		m.summary.Last = new(record.FromMatch(*m.Match, ""))
		m.summary.Matches = append(slices.DeleteFunc(m.summary.Matches, func(seen row.Match) bool {
			return play.TableOf(seen) == play.TableOf(*m.Match)
		}), *m.Match)
		return
	}
	if m.loaded && m.Challenge == nil {
		m.note(m.gone())
		return
	}
	m.errand(func(ctx context.Context) call {
		m.withdraw(ctx, m.table)
		return nil
	})
}
