package term

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/x/game"
)

const noCell = -1

// scene is what a screen shows, and what can be done in it. Its text is plain.
type scene struct {
	title, corner string

	// A scene has a game's view, or else text and choices.
	view *game.View
	// players are the players of a board game, and panels follow the view's own.
	players []playerPanel
	panels  []game.Panel
	// score is a run's. It is shown unless a panel has it.
	score string
	// banner is a headline and its lines, over a game in real time or beside a board.
	banner []string

	// logo stands above the text where there is a screen.
	logo, text []string
	// heading names the choices' columns. It takes the place of their numbers.
	heading string
	choices []choice

	status string
	// urgent says that the status waits for the player.
	urgent   bool
	controls []control
	// leaving says what Esc does, if it does not just go back.
	leaving string
	// enter takes a typed move or answer, or the move of a chosen cell.
	enter func(text string)

	// followsKeys asks the terminal to report every key's repeats and release, if it can.
	followsKeys bool

	// busy says that the player's last action is still on its way, and waiting that it is
	// the opponent's turn. Typed lines are held back meanwhile.
	busy, waiting bool
}

type playerPanel struct {
	tile        game.Tile
	name, clock string
	toMove      bool
	// lowOnTime is set when the clock is about to run out.
	lowOnTime bool
}

// choice is a row of a menu. Tabs part its columns.
type choice struct {
	label string
	do    func()
}

// control is something that the player can do, by pressing its key or typing its word.
// A control with no do function only lists keys that the screen handles itself.
type control struct {
	key, word, label string
	do               func()
}

type screen interface {
	state() *base
	scene() scene
	open()
	// press is offered every key first, and reports whether it took it.
	press(key string) bool
	// pause is called when the player cannot see the screen.
	pause()
	// back is Esc.
	back()
	close()
}

// base holds the state that all screens have, and their default methods.
type base struct {
	*app
	// ctx ends when the screen closes.
	ctx    context.Context
	cancel context.CancelFunc

	cursor, selected, scrolled int
	typed                      string
	// chosen holds the cells of a move that is begun, and button is the one in focus, from 1.
	chosen []int
	button int
	// wordRest is the rest of a control's word, after its first letter has triggered the
	// control as a key. A player who types the whole word must not trigger others.
	wordRest string
	// notice is an error that is shown until the next key.
	notice string
	// question is shown until it is answered. A yes calls agreed.
	question string
	agreed   func()
}

func (b *base) state() *base      { return b }
func (b *base) open()             {}
func (b *base) press(string) bool { return false }
func (b *base) pause()            {}
func (b *base) back()             { b.pop() }
func (b *base) close()            {}

// alone reports whether leaving the screen ends the program.
func (b *base) alone() bool { return len(b.stack) == 1 }

// fetch does slow work on another goroutine. It then runs the callback that the work
// returns, unless the screen has closed.
func (b *base) fetch(work func() callback) {
	b.queued = append(b.queued, func() tea.Msg { return b.whileOpen(work()) })
}

// post runs then on the screens' goroutine. It is called from another.
func (b *base) post(then callback) { b.program.Send(b.whileOpen(then)) }

func (b *base) whileOpen(then callback) callback {
	return func() {
		if then != nil && b.ctx.Err() == nil {
			then()
		}
	}
}

func (b *base) after(wait time.Duration, then callback) {
	b.fetch(func() callback {
		time.Sleep(wait)
		return then
	})
}

// confirm asks before something that a mistyped key must not do, such as resigning.
func (b *base) confirm(question string, agreed func()) {
	if b.Lines {
		agreed()
		return
	}
	b.question, b.agreed = question, agreed
}

// showError shows an error until the next key.
func (b *base) showError(err error) {
	if err != nil {
		b.notice = reason(err)
	}
}

// closeWithError closes a screen that cannot go on, and says why on the one below.
func (b *base) closeWithError(err error) {
	if b.pop(); len(b.stack) == 0 {
		b.failure = err
		return
	}
	b.top().state().showError(err)
}

// reason words an error for one line of a screen.
func reason(err error) string {
	if errors.Is(err, client.ErrUnreachable) {
		return "The node cannot be reached."
	}
	return strings.TrimSuffix(err.Error(), ".") + "."
}

// scene returns the top screen's scene, with what every screen has.
func (a *app) scene() scene {
	s, b := a.top().scene(), a.top().state()
	leave := control{key: "esc", word: "back", label: "back", do: a.top().back}
	if b.alone() {
		leave.word, leave.label = "quit", "quit"
	} else if s.leaving != "" {
		leave.label = s.leaving
	}
	a.addSummons(&s)
	s.controls = append(s.controls, leave)
	if b.question != "" {
		s.status, s.urgent, s.enter = b.question, true, nil
		s.controls = []control{{key: "y", label: "yes"}, {key: "n", label: "no"}}
	}
	return s
}

// clean keeps the text of a node or a file from steering the terminal.
func clean(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return ' '
		}
		return r
	}, text)
}

// sentence starts a game's status with a capital.
func sentence(text string) string {
	for _, first := range text {
		return string(unicode.ToUpper(first)) + strings.TrimPrefix(text, string(first))
	}
	return ""
}
