package term

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/internal/text"
)

// maxLineBytes is the longest typed line.
const maxLineBytes = 4 << 10

// lineReader is the state of play by typed lines.
type lineReader struct {
	scanner *bufio.Scanner
	// words are read and wait for their turn. A line may hold several.
	words          []string
	reading, ended bool
	// body and prompt are what was printed last.
	body, prompt string
}

// stepLines prints what has changed, and hands over the words that the screen is ready for.
func (a *app) stepLines() {
	r := &a.reader
	for len(a.stack) > 0 {
		s, b := a.scene(), a.top().state()
		if s.busy {
			return
		}
		a.printScene(s, b)
		switch {
		case len(r.words) > 0 && s.waiting && b.named(s, r.words[0]) == nil:
			return
		case len(r.words) > 0:
			word := r.words[0]
			r.words = r.words[1:]
			b.say(s, word)
		case r.ended:
			a.quit()
		default:
			a.readLine()
			return
		}
	}
}

func (a *app) readLine() {
	r := &a.reader
	if r.reading {
		return
	}
	if r.reading = true; r.scanner == nil {
		r.scanner = bufio.NewScanner(a.In)
		r.scanner.Buffer(nil, maxLineBytes)
	}
	a.queued = append(a.queued, func() tea.Msg {
		more := r.scanner.Scan()
		line, _, _ := strings.Cut(string(text.Decode(r.scanner.Bytes())), "#")
		err := r.scanner.Err()
		if errors.Is(err, bufio.ErrTooLong) {
			err = fmt.Errorf("a typed line has at most %d bytes", maxLineBytes)
		}
		return callback(func() {
			r.words = strings.Fields(strings.ReplaceAll(line, ",", " "))
			r.reading, r.ended, a.failure = false, !more, err
		})
	})
}

func (a *app) printScene(s scene, b *base) {
	r := &a.reader
	body := []string{"", s.title}
	if s.view != nil {
		body = append(body, strings.Split(strings.TrimRight(draw.View(*s.view), "\n"), "\n")...)
	}
	body = append(body, columns(s.text)...)
	body = append(body, menuRows(s, true)...)
	if text := plainLines(body); text != r.body {
		r.body, r.prompt = text, ""
		fmt.Fprint(a.Out, text, plainLines([]string{figures(s)}))
	}
	var words []string
	for _, do := range s.controls {
		if do.word != "" {
			words = append(words, do.word)
		}
	}
	switch {
	case s.enter != nil && s.view == nil:
		words = []string{"a name"}
	case s.enter != nil && len(s.view.Choices) > 0:
		words = append([]string{"a move"}, words...)
	case s.enter != nil:
		words = append([]string{"a cell"}, words...)
	case len(s.choices) > 0:
		words = append([]string{"a number"}, words...)
	}
	if s.view != nil && s.enter != nil && !s.waiting {
		s.status = strings.TrimSpace(strings.TrimSpace(s.status) + " " + draw.Advice(*s.view))
	}
	prompt := plainLines(append(s.banner, strings.TrimSpace(s.status+" Type "+strings.Join(words, ", ")+".")))
	if b.notice != "" {
		fmt.Fprint(a.Out, plainLines([]string{b.notice}))
		b.notice = ""
	}
	if prompt != r.prompt {
		r.prompt = prompt
		fmt.Fprint(a.Out, prompt)
	}
}

// figures puts a scene's players and panels on one line.
func figures(s scene) string {
	var parts []string
	for _, p := range s.players {
		parts = append(parts, strings.TrimSpace(draw.Symbol(p.tile)+" "+p.name+" "+p.clock))
	}
	for _, p := range s.allPanels() {
		if p.Text != "" {
			parts = append(parts, strings.TrimSpace(p.Label+" "+p.Text))
		}
	}
	return strings.Join(parts, "   ")
}

func plainLines(lines []string) string {
	if len(lines) == 1 && lines[0] == "" {
		return ""
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimRight(clean(line), " ") + "\n")
	}
	return text.String()
}
