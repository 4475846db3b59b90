package term

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/arcade/arcade/cmd/internal/controls"
	"github.com/arcade/arcade/x/game"
)

// maxTyped is the most characters of a typed move or name.
const maxTyped = game.MaxMoveLength

func (a *app) press(message tea.KeyPressMsg) {
	key := controls.Latin(message.String())
	top, b := a.top(), a.top().state()
	switch a.stroke = message.Key(); {
	case message.Code >= tea.KeyLeftShift && message.Code <= tea.KeyIsoLevel5Shift || message.Code == tea.KeyCapsLock:
	case key == "esc" && message.IsRepeat:
	case key == "ctrl+c":
		a.quit()
	case key == "ctrl+z":
		a.held = controls.Held{}
		top.pause()
		a.queued = append(a.queued, tea.Suspend)
	case key == summonsKey:
		a.followSummons()
	case key == "ctrl+l":
		a.queued = append(a.queued, tea.ClearScreen)
	case key == "alt+esc":
		// That is how two quick presses of Esc arrive.
		a.press(tea.KeyPressMsg{Code: tea.KeyEscape})
		if len(a.stack) > 0 {
			a.press(tea.KeyPressMsg{Code: tea.KeyEscape})
		}
	case b.question != "":
		if b.question = ""; key == "y" {
			b.agreed()
		}
	case key == "esc" && b.typed != "":
		b.typed = ""
	case key == "esc" && len(b.offered(a.scene()).chosen) > 0:
		b.chosen, b.button, b.notice = nil, 0, ""
	case key == "esc":
		top.back()
	case a.placed.cramped:
	default:
		if b.notice = ""; !top.press(key) {
			b.pressIn(a.scene(), key, latinText(message.Text))
		}
	}
}

// latinText returns what a key types. Moves and names are in Latin letters, whatever the layout.
func latinText(text string) string {
	if latin := controls.Latin(text); latin != strings.ToLower(text) {
		return latin
	}
	return text
}

// idleKeys belong to controls that a board offers only at times. While they are not
// offered they are ignored, or they would become the start of the next typed move.
var idleKeys = map[string]string{
	"u": "This game allows no takebacks.", "y": "Nothing is offered.", "x": "Nothing is offered.",
	"=": "Only a challenged match has draw offers.", "!": "Esc leaves this game.",
}

func (b *base) pressIn(s scene, key, text string) {
	if b.typed == "" && !startsMove(s, key) {
		if i := slices.IndexFunc(s.controls, func(do control) bool { return do.key == key && do.do != nil }); i >= 0 {
			b.wordRest = strings.TrimPrefix(s.controls[i].word, key)
			s.controls[i].do()
			return
		}
		if refusal, ok := idleKeys[key]; ok && s.enter != nil && s.view != nil {
			b.notice = refusal
			return
		}
	}
	switch {
	case s.enter != nil:
		b.edit(s, key, text)
	case key == "q":
		b.top().back()
	case len(s.choices) > 0:
		b.choose(s, key)
	default:
		b.scrolled += map[string]int{"up": -1, "down": 1, "pgup": -10, "pgdown": 10, "space": 10}[key]
	}
}

// startsMove reports whether a key is the letter of a column that may be played in, or the first of another move.
func startsMove(s scene, key string) bool {
	if s.enter == nil || s.view == nil || len(key) != 1 {
		return false
	}
	return key[0] >= 'a' && int(key[0]-'a') < s.view.Grid.Columns ||
		slices.ContainsFunc(s.view.Choices, func(c game.Choice) bool { return strings.HasPrefix(strings.ToLower(c.Move), key) })
}

func (b *base) choose(s scene, key string) {
	count := len(s.choices)
	b.selected = min(b.selected, count-1)
	switch number, _ := strconv.Atoi(key); {
	case key == "up" || key == "k":
		b.selected = (b.selected + count - 1) % count
	case key == "down" || key == "j" || key == "tab":
		b.selected = (b.selected + 1) % count
	case key == "pgup" || key == "pgdown":
		b.selected = min(max(b.selected+map[string]int{"pgup": -15, "pgdown": 15}[key], 0), count-1)
	case key == "enter" || key == "space":
		s.choices[b.selected].do()
	case number >= 1 && number <= count && s.heading == "":
		b.selected = number - 1
		s.choices[b.selected].do()
	}
}

var arrows = map[string]game.Point{"up": {Row: -1}, "down": {Row: 1}, "left": {Column: -1}, "right": {Column: 1}}

// edit types a move or an answer, or steers the cursor.
func (b *base) edit(s scene, key, text string) {
	step, isArrow := arrows[key]
	switch o := b.offered(s); {
	case key == "tab" || isArrow && o.buttons != nil && !o.onBoard:
		b.moveFocus(o, cmp.Or(step.Row+step.Column, 1))
	case key == "shift+tab":
		b.moveFocus(o, -1)
	case (key == "enter" || key == "space") && b.typed == "" && b.focused(o) != noCell:
		b.makeMove(s, o.buttons[b.focused(o)])
	case key == "backspace" && b.typed == "" && len(o.chosen) > 0:
		b.chosen = o.chosen[:len(o.chosen)-1]
	case isArrow && s.view != nil:
		grid, at := s.view.Grid, b.cursorOn(s.view)
		r := min(max(at/grid.Columns+step.Row, 0), grid.Rows-1)
		c := min(max(at%grid.Columns+step.Column, 0), grid.Columns-1)
		b.cursor, b.typed, b.button = r*grid.Columns+c, "", 0
	case key == "backspace":
		letters := []rune(b.typed)
		b.setTyped(s, string(letters[:max(len(letters)-1, 0)]))
	case (key == "enter" || key == "space") && b.typed == "" && s.view != nil:
		b.chooseCell(s, b.cursorOn(s.view))
	case key == "enter" || key == "space" && s.view != nil:
		typed, wordRest := b.typed, b.wordRest
		if b.typed, b.wordRest = "", ""; typed == "" || !strings.EqualFold(typed, wordRest) {
			b.say(s, typed)
		}
	default:
		b.setTyped(s, b.typed+text)
	}
}

func (b *base) setTyped(s scene, text string) {
	if text = strings.TrimSpace(clean(text)); len(text) > maxTyped {
		return
	}
	if b.typed = text; s.view == nil {
		b.typed = strings.ToLower(text)
	} else if cell := slices.Index(s.view.Moves, strings.ToLower(text)); cell >= 0 && text != "" {
		b.cursor = cell
	}
}

func (a *app) paste(text string) {
	if s, b := a.scene(), a.top().state(); s.enter != nil {
		b.setTyped(s, b.typed+text)
	}
}

// cursorOn returns the cell of the cursor, which starts in the middle.
func (b *base) cursorOn(view *game.View) int {
	if grid := view.Grid; b.cursor == noCell || b.cursor >= len(grid.Cells) {
		return (grid.Rows-1)/2*grid.Columns + (grid.Columns-1)/2
	}
	return b.cursor
}

// named returns the control that a typed word means, or nil.
func (b *base) named(s scene, text string) func() {
	if s.view != nil && s.enter != nil && slices.ContainsFunc(s.view.Choices, func(c game.Choice) bool { return c.Move == text }) {
		return nil
	}
	switch text = strings.ToLower(text); {
	case text == "quit" && !b.alone():
		return b.quit
	case text == "back" || text == "q":
		return b.top().back
	}
	for _, do := range s.controls {
		// Where a name is asked for, any word may be one.
		if do.do != nil && text != "" && (s.enter == nil || s.view != nil) && (text == do.word || text == do.key) {
			return do.do
		}
	}
	return nil
}

// say does what a typed line means.
func (b *base) say(s scene, text string) {
	if do := b.named(s, text); do != nil {
		do()
		return
	}
	if s.enter != nil && s.view != nil {
		b.sayMove(s, text)
		return
	}
	if text = strings.ToLower(text); s.enter != nil {
		s.enter(text)
		return
	}
	for i, c := range s.choices {
		label, _, _ := strings.Cut(strings.ToLower(c.label), "\t")
		if text == strconv.Itoa(i+1) || text == label {
			c.do()
			return
		}
	}
	b.notice = strconv.Quote(text) + " is none of the choices."
}

func (a *app) point(message tea.MouseMsg) {
	mouse, b := message.Mouse(), a.top().state()
	if _, wheel := message.(tea.MouseWheelMsg); wheel && a.scene().view == nil {
		b.pressIn(a.scene(), map[tea.MouseButton]string{tea.MouseWheelUp: "up", tea.MouseWheelDown: "down"}[mouse.Button], "")
		return
	}
	if _, click := message.(tea.MouseClickMsg); !click || mouse.Button != tea.MouseLeft || b.question != "" {
		return
	}
	s := a.scene()
	if button, o := a.placed.buttons.at(mouse.X, mouse.Y), b.offered(s); button != noCell && button < len(o.buttons) {
		b.makeMove(s, o.buttons[button])
		return
	}
	switch target := a.placed.targets.at(mouse.X, mouse.Y); {
	case target == noCell:
	case s.view != nil && s.enter != nil:
		b.notice = ""
		b.chooseCell(s, target)
	case target < len(s.choices):
		b.notice, b.selected = "", target
		s.choices[target].do()
	}
}
