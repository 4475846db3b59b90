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
	// seats are the players of a board game, and panels follow the view's own.
	seats  []seat
	panels []game.Panel
	// banner is a headline and its lines, over a game in real time or beside a board.
	banner []string

	// logo stands above the text where there is a screen.
	logo, text []string
	// heading names the choices' columns. It takes the place of their numbers.
	heading string
	choices []choice

	status string
	// urgent says that the status waits for the player.
	urgent  bool
	actions []action
	// leaving says what Esc does, if it does not just go back.
	leaving string
	// enter takes a typed move or answer, or the move of a chosen cell.
	enter func(text string)

	// busy says that the last deed is not through yet, and waiting that it is the
	// opponent's turn. Typed lines wait for these to pass.
	busy, waiting bool
}

type seat struct {
	tile        game.Tile
	name, clock string
	toMove      bool
	// hurry is set when the clock is about to run out.
	hurry bool
}

// choice is a row of a menu. Tabs part its columns.
type choice struct {
	label string
	do    func()
}

// action is a deed that a key does, or its word if that is typed. One without do
// only tells of keys that the screen reads itself.
type action struct {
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

// base is what all screens have, and what they do unless they say otherwise.
type base struct {
	*app
	// ctx ends when the screen closes.
	ctx    context.Context
	cancel context.CancelFunc

	cursor, selected, scrolled int
	typed                      string
	// unspoken is the rest of the word of an action that its first letter has set off.
	unspoken string
	// notice is a complaint that stands until the next key.
	notice string
	// question waits for a yes, which does agreed.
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

// fetch does slow work aside, and then runs what it returns unless the screen has closed.
func (b *base) fetch(work func() call) {
	b.queued = append(b.queued, func() tea.Msg { return b.whileOpen(work()) })
}

// post runs then on the screens' goroutine. It is called from another.
func (b *base) post(then call) { b.program.Send(b.whileOpen(then)) }

func (b *base) whileOpen(then call) call {
	return func() {
		if then != nil && b.ctx.Err() == nil {
			then()
		}
	}
}

func (b *base) after(wait time.Duration, then call) {
	b.fetch(func() call {
		time.Sleep(wait)
		return then
	})
}

// confirm asks before a deed that a slip of the finger should not do.
func (b *base) confirm(question string, agreed func()) {
	if b.Lines {
		agreed()
		return
	}
	b.question, b.agreed = question, agreed
}

// complain shows an error until the next key.
func (b *base) complain(err error) {
	if err != nil {
		b.notice = reason(err)
	}
}

// abandon closes a screen that cannot go on, and says why on the one below.
func (b *base) abandon(err error) {
	if b.pop(); len(b.stack) == 0 {
		b.failure = err
		return
	}
	b.top().state().complain(err)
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
	leave := action{key: "esc", word: "back", label: "back", do: a.top().back}
	if b.alone() {
		leave.word, leave.label = "quit", "quit"
	} else if s.leaving != "" {
		leave.label = s.leaving
	}
	s.actions = append(s.actions, leave)
	if b.question != "" {
		s.status, s.urgent, s.enter = b.question, true, nil
		s.actions = []action{{key: "y", label: "yes"}, {key: "n", label: "no"}}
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
