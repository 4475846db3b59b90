package term

import (
	"cmp"
	"errors"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/play"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

var menuKeys = []control{{key: "1-9", label: "or"}, {key: "↑↓ enter", label: "choose"}}

// fixedScreen shows a scene that does not change.
type fixedScreen struct {
	base
	shown scene
}

func (f *fixedScreen) scene() scene {
	s := f.shown
	if s.corner = f.Player.Name(); len(s.choices) > 0 {
		s.controls = menuKeys
	}
	return s
}

func (a *app) show(s scene) { a.push(&fixedScreen{shown: s}) }

// menu asks for a choice, unless there is only one.
func (a *app) menu(title string, choices []choice) {
	if len(choices) == 1 {
		choices[0].do()
		return
	}
	a.show(scene{title: title, choices: choices})
}

// signIn asks who plays, if the home has several accounts and none is chosen yet.
func (a *app) signIn(then func()) {
	if a.Player.Signer != nil || len(a.Accounts) == 0 {
		then()
		return
	}
	var choices []choice
	for _, signer := range a.Accounts {
		choices = append(choices, choice{signer.Account(), func() {
			a.Player.Signer = signer
			a.pop()
			then()
		}})
	}
	a.show(scene{title: "Who plays?", choices: choices})
}

// withAccount goes on only if there is an account to sign with.
func (a *app) withAccount(then func()) {
	a.signIn(func() {
		if a.Player.Signer == nil {
			a.top().state().showError(errors.New("That takes an account. " + a.Guest))
			return
		}
		then()
	})
}

func (a *app) pickGame(title string, then func(game.Game)) func() {
	return func() {
		var choices []choice
		for _, g := range a.Games.Newest() {
			choices = append(choices, choice{g.Title, func() { then(g) }})
		}
		a.menu(title, choices)
	}
}

func (a *app) pickOpponent(g game.Game) {
	var choices []choice
	if len(g.Runs) > 0 {
		choices = append(choices, choice{"Computer\ta run for the leaderboard", func() { a.pickRunMode(g) }})
	}
	if len(g.Boards) > 0 {
		choices = append(choices,
			choice{"Local\ta second player at this keyboard", func() {
				a.pickBoardMode(g, func(mode *game.BoardMode) { a.playLocal(g, mode) })
			}},
			choice{"Online\tanother account, live", func() {
				a.withAccount(func() { a.pickBoardMode(g, func(mode *game.BoardMode) { a.askOpponent(g, mode) }) })
			}})
	}
	a.menu(g.Title+" · against whom?", choices)
}

func (a *app) pickRunMode(g game.Game) {
	var choices []choice
	for i, mode := range g.Runs {
		choices = append(choices, choice{mode.Name + "\t" + mode.Summary, func() { a.playRun(g, &g.Runs[i]) }})
	}
	a.menu(g.Title+" · which mode?", choices)
}

func (a *app) pickBoardMode(g game.Game, then func(*game.BoardMode)) {
	var choices []choice
	for i, mode := range g.Boards {
		choices = append(choices, choice{mode.Name + "\t" + mode.Summary, func() { then(&g.Boards[i]) }})
	}
	a.menu(g.Title+" · which mode?", choices)
}

func (a *app) askOpponent(g game.Game, mode *game.BoardMode) {
	a.show(scene{
		title: g.Title + " · against whom?",
		text:  []string{`Type your opponent's name, or "*" to challenge anyone.`},
		enter: func(name string) {
			if name == "*" {
				name = ""
			} else if err := pb.CheckName(name); err != nil {
				a.top().state().showError(err)
				return
			}
			a.pop()
			a.pickTerms(play.Request{Game: g.Name, Mode: mode.Name, Opponent: name})
		},
	})
}

func (a *app) pickTerms(request play.Request) {
	var choices []choice
	if request.Opponent != "" {
		choices = append(choices, choice{"Plain\tno clock and no rating; either may undo", func() { a.meet(request) }})
	}
	for _, preset := range []struct {
		label, clock string
		rated        bool
	}{
		{"Casual\tunrated, no clock, takebacks by consent", "none", false},
		{"Blitz\trated, 5 minutes and 3 seconds a move", "5m+3s", true},
		{"Rapid\trated, 15 minutes and 10 seconds a move", "15m+10s", true},
	} {
		terms, _ := row.ParseClock(preset.clock)
		terms.Rated, terms.Takebacks = preset.rated, !preset.rated
		challenge := request
		challenge.Invite = &pb.Invite{
			Game: request.Game, Mode: request.Mode, To: request.Opponent, Terms: terms, Starter: pb.Starter_RANDOM, Lifetime: play.ShortLifetime.Microseconds(),
		}
		choices = append(choices, choice{preset.label, func() { a.meet(challenge) }})
	}
	a.menu("Against "+cmp.Or(request.Opponent, "anyone")+" · on what terms?", choices)
}

func (a *app) pickLeaderboard(g game.Game) {
	var choices []choice
	for _, mode := range g.Runs {
		choices = append(choices, choice{mode.Name + "\tbest scores", func() { a.push(&rankScreen{game: g, mode: mode.Name}) }})
	}
	for _, mode := range g.Boards {
		choices = append(choices, choice{mode.Name + "\tratings", func() { a.push(&rankScreen{game: g, mode: mode.Name, ratings: true}) }})
	}
	a.menu("Leaderboards · "+g.Title, choices)
}

func (a *app) showRules(g game.Game) {
	text := []string{g.Help}
	if len(g.Runs) > 0 {
		text = append(text, "", "For one player:")
	}
	for _, mode := range g.Runs {
		text = append(text, "  "+mode.Name+"\t"+mode.Summary)
	}
	if len(g.Boards) > 0 {
		text = append(text, "", "For two:")
	}
	for _, mode := range g.Boards {
		text = append(text, "  "+mode.Name+"\t"+mode.Summary)
	}
	a.show(scene{title: "Rules · " + g.Title, text: text})
}
