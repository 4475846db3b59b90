package bot

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
)

const plainPage = 100

// plainGames answers in the plain games that others host. Anyone can open one
// unasked, so they take turns, a move at a time, and hold no slot.
type plainGames struct {
	*running
	due signal

	mutex sync.Mutex
	// waiting holds the hosts to look at. The empty name stands for all.
	waiting map[string]bool
}

func (p *plainGames) notice(host string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.waiting[host] = true
	p.due.raise()
}

func (p *plainGames) serve(ctx context.Context) error {
	for {
		select {
		case <-p.due:
		case <-ctx.Done():
			return ctx.Err()
		}
		p.mutex.Lock()
		hosts := p.waiting
		p.waiting = map[string]bool{}
		p.mutex.Unlock()
		for host := range hosts {
			if err := p.answer(ctx, host); err != nil {
				return err
			}
		}
	}
}

func (p *plainGames) noticeAll(ctx context.Context) error {
	query := client.TableQuery{Code: p.Game.Name, Scope: p.Name(), Table: "games", Index: 2, Limit: plainPage}
	for {
		page, err := Read(ctx, func() (row.Page[json.RawMessage], error) { return p.Node.Table(ctx, query) })
		for _, raw := range page.Rows {
			if g := new(row.Game); json.Unmarshal(raw, g) == nil && g.Turn == p.Name() && g.Winner == "none" {
				p.notice(g.Host)
			}
		}
		if query.Lower = page.NextKey; err != nil || !page.More {
			return err
		}
	}
}

// awaiting returns a host's plain game if it waits for the bot, or one with no revision.
func (p *plainGames) awaiting(ctx context.Context, host string) (row.Match, error) {
	games, err := Read(ctx, func() ([]row.Match, error) { return p.Node.Between(ctx, p.Game.Name, host, p.Name()) })
	for _, m := range games {
		if m.ID == 0 && m.Host == host && m.Turn == p.Name() && !m.Ended && p.Filter.whyNot(host, m.Mode, nil) == "" {
			return m, nil
		}
	}
	return row.Match{}, err
}

func (p *plainGames) answer(ctx context.Context, host string) error {
	if host == "" {
		return p.noticeAll(ctx)
	}
	m, err := p.awaiting(ctx, host)
	if m.Revision == 0 {
		return err
	}
	move, failure := (&moveChooser{Player: p.Player, slotless: true, spareSlot: p.spareSlot}).choose(ctx, m)
	// The host may have taken the move back meanwhile.
	if now, err := p.awaiting(ctx, host); now.Revision != m.Revision {
		return err
	}
	if failure != nil {
		p.log("engine", 0, host, "plain game of %s: no move, because %s", host, failure)
		return nil
	}
	_, acted, err := p.Try(ctx, m.Move(p.Name(), move))
	if acted {
		p.log("answer", 0, host, "plain game of %s: played %s", host, move)
	} else {
		p.notice(host)
	}
	return err
}
