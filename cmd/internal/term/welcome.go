package term

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/play"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

var logo = []string{
	"┏━┓┏━┓┏━╸┏━┓╺┳┓┏━╸",
	"┣━┫┣┳┛┃  ┣━┫ ┃┃┣╸ ",
	"╹ ╹╹┗╸┗━╸╹ ╹╺┻┛┗━╸",
}

// welcomeScreen is the first menu. It follows the player's inbox for the screens on it.
type welcomeScreen struct {
	base
	following, loaded bool
	lost              error
	inbox             row.Inbox
}

func (a *app) welcome() { a.push(new(welcomeScreen)) }

func (w *welcomeScreen) open() {
	if w.Player.Signer == nil || w.following {
		return
	}
	w.following = true
	node, me := w.Player.Node, w.Player.Name()
	read := func(row.Update) (row.Inbox, error) { return node.Inbox(w.ctx, me) }
	w.fetch(func() callback {
		for inbox, err := range play.Follow(w.ctx, node, client.Topic{Account: me}, read) {
			w.post(func() { w.inbox, w.loaded, w.lost = inbox, true, err })
		}
		return nil
	})
}

func (w *welcomeScreen) scene() scene {
	s := scene{title: "Welcome to Arcade", corner: w.Player.Name(), logo: logo, status: w.Guest, controls: menuKeys}
	if w.lost != nil {
		s.status = reason(w.lost) + " Unranked and local games can still be played."
	}
	s.choices = []choice{
		{"Play", w.pickGame("Play · which game?", w.pickOpponent)},
		{"Rules", w.pickGame("Rules · which game?", w.showRules)},
		{"Keys", w.showKeys},
		{"Leaderboards", func() {
			if w.Player.Node == nil {
				w.notice = "Leaderboards are on the chain: play without --offline to see them."
				return
			}
			w.pickGame("Leaderboards · which game?", w.pickLeaderboard)()
		}},
		{"Your games\t" + w.waiting(), w.list(false)},
		{"Challenges\t" + countOf(len(w.inbox.Received.Rows), "for you"), w.list(true)},
		{"Tournaments\t" + countOf(len(w.inbox.Tournaments), "entered"), func() {
			if w.Player.Node == nil {
				w.notice = "Tournaments are on the chain: play without --offline to see them."
				return
			}
			w.push(new(tournamentList))
		}},
		{"Quit", w.quit},
	}
	return s
}

func countOf(n int, what string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%d %s", n, what)
}

func (w *welcomeScreen) waiting() string {
	turns := 0
	for _, m := range w.inbox.Matches {
		if draw.InPlay(m) && m.Turn == w.Player.Name() {
			turns++
		}
	}
	return countOf(turns, "at your turn")
}

func (w *welcomeScreen) list(challenges bool) func() {
	return func() {
		w.withAccount(func() {
			w.open()
			w.push(&inboxScreen{welcome: w, challenges: challenges})
		})
	}
}

// inboxScreen lists the player's games, or the challenges that they could answer.
type inboxScreen struct {
	base
	welcome    *welcomeScreen
	challenges bool
	lobby      []row.Challenge
	lobbyRead  bool
	lost       error
}

func (l *inboxScreen) open() {
	if l.lobbyRead = !l.challenges; l.lobbyRead {
		return
	}
	node := l.Player.Node
	read := func(row.Update) (row.Page[row.Challenge], error) {
		return node.Challenges(l.ctx, client.ChallengeQuery{})
	}
	l.fetch(func() callback {
		for page, err := range play.Follow(l.ctx, node, client.Topic{Lobby: true}, read) {
			l.post(func() { l.lobby, l.lobbyRead, l.lost = page.Rows, true, err })
		}
		return nil
	})
}

func (l *inboxScreen) scene() scene {
	s := scene{title: "Your games", corner: l.Player.Name(), choices: l.games(), controls: menuKeys}
	if l.challenges {
		s.title, s.choices = "Challenges", l.offers()
	}
	switch lost := cmp.Or(l.welcome.lost, l.lost); {
	case !l.welcome.loaded || !l.lobbyRead:
		s.status, s.busy = "Asking the node…", true
	case lost != nil:
		s.status = reason(lost) + " Trying again…"
	case len(s.choices) == 0:
		s.status, s.controls = "There are none. Play, then Online, starts one.", nil
	}
	return s
}

func (l *inboxScreen) opener(ref play.MatchRef) func() {
	return func() { l.join(func(context.Context) (play.MatchRef, error) { return ref, nil }) }
}

func (l *inboxScreen) games() []choice {
	me := l.Player.Name()
	var mine, others []choice
	for _, m := range l.welcome.inbox.Matches {
		list, status, kind := &others, draw.Status(m), "plain"
		if draw.InPlay(m) && m.Turn == me {
			list, status = &mine, "your turn"
		}
		if m.ID != 0 {
			kind = fmt.Sprintf("match %d", m.ID)
		}
		open := l.opener(play.RefOf(m))
		if m.Tournament != 0 {
			kind, open = draw.Occasion(m), func() { l.push(&tournamentScreen{id: m.Tournament}) }
		}
		*list = append(*list, choice{fmt.Sprintf("%s\t%s %s\t%s\t%s", m.Opponent(me), m.GameName, m.Mode, kind, status), open})
	}
	return append(mine, others...)
}

func (l *inboxScreen) offers() []choice {
	me, inbox := l.Player.Name(), l.welcome.inbox
	var choices []choice
	for _, c := range slices.Concat(inbox.Received.Rows, inbox.Sent, slices.DeleteFunc(slices.Clone(l.lobby), func(c row.Challenge) bool { return c.From == me })) {
		choices = append(choices, choice{fmt.Sprintf("%s to %s\t%s", c.From, cmp.Or(c.To, "anyone"), describeChallenge(c)), func() { l.answer(c) }})
	}
	return choices
}

// answer shows one challenge. The list may shift under the player's finger, so none is
// accepted straight from it.
func (l *inboxScreen) answer(c row.Challenge) {
	player := l.Player
	send := func(action pb.ActionKind) func() {
		return func() {
			l.pop()
			l.backgroundTask(func(ctx context.Context) callback {
				_, err := player.Signer.Send(ctx, action)
				return func() { l.showError(err) }
			})
		}
	}
	choices := []choice{{"Accept", func() {
		l.pop()
		l.join(func(ctx context.Context) (play.MatchRef, error) { return player.Accept(ctx, c.ID) })
	}}}
	if len(c.Terms.Opening) > 0 {
		choices[0] = choice{"See the opening", func() {
			l.pop()
			l.opener(play.MatchRef{ID: c.ID})()
		}}
	}
	switch player.Name() {
	case c.From:
		choices = []choice{{"Wait for it", func() {
			l.pop()
			l.opener(play.MatchRef{ID: c.ID})()
		}}, {"Withdraw", send(&pb.Action_Withdraw{Withdraw: &pb.Answer{Id: c.ID}})}}
	case c.To:
		choices = append(choices, choice{"Decline", send(&pb.Action_Decline{Decline: &pb.Answer{Id: c.ID}})})
	}
	first := map[string]string{"sender": c.From, "receiver": cmp.Or(c.To, "Whoever accepts"), "random": "Chance decides who"}[c.Starter]
	l.show(scene{
		title: fmt.Sprintf("Challenge %d", c.ID), choices: choices,
		text: []string{fmt.Sprintf("%s challenges %s: %s.", c.From, cmp.Or(c.To, "anyone"), describeChallenge(c)), first + " moves first."},
	})
}
