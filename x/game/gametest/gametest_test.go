package gametest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/game/gametest"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tictactoe"
)

// report collects what the suite would tell an author.
type report struct {
	testing.TB
	text string
}

func (r *report) Errorf(format string, args ...any) { r.text += fmt.Sprintf(format, args...) + "\n" }

func wantReport(t *testing.T, g game.Game, words string) {
	t.Helper()
	r := &report{TB: t}
	if gametest.Run(r, g); !strings.Contains(r.text, words) {
		t.Errorf("the suite reported %q, want %q", r.text, words)
	}
}

func TestBrokenBoardGamesAreCaught(t *testing.T) {
	sound := tictactoe.Game().Boards[0].Play
	after := func(spoil func(b *game.Board, logged string, err error) string) func(*game.BoardMode) {
		return func(m *game.BoardMode) {
			m.Play = func(b *game.Board, move string) (string, error) {
				logged, err := sound(b, move)
				return spoil(b, logged, err), err
			}
		}
	}
	calls := 0
	for words, spoil := range map[string]func(*game.BoardMode){
		"1 to 32 of a-z": func(m *game.BoardMode) { m.Name = "Big" },
		`the move "": panic`: func(m *game.BoardMode) {
			m.Play = func(b *game.Board, move string) (string, error) { return sound(b, move[:1]+move[1:]) }
		},
		"refused, but changed the board": after(func(b *game.Board, logged string, err error) string {
			if err != nil {
				b.Cells[0] = game.Second
			}
			return logged
		}),
		"call Win or Tie": after(func(b *game.Board, logged string, _ error) string {
			b.Outcome = game.Open
			return logged
		}),
		"one word of ASCII": func(m *game.BoardMode) {
			after(func(_ *game.Board, logged string, _ error) string { return logged + " !" })(m)
			m.Legal = func(*game.Board) []string { return []string{"a1"} }
		},
		"Legal does not list it":  func(m *game.BoardMode) { m.Legal = func(*game.Board) []string { return []string{"a1"} } },
		"from the bot or":         func(m *game.BoardMode) { m.Bot = func(*game.Board, *game.Rand) string { return "b2" } },
		`opening "a1 a1": move 2`: func(m *game.BoardMode) { m.Openings = []string{"a1 a1"} },
		"two results": func(m *game.BoardMode) {
			m.Bot = func(b *game.Board, _ *game.Rand) string {
				calls++
				return b.Legal()[calls%len(b.Legal())]
			}
		},
		"names none of the 3 tiles": func(m *game.BoardMode) { m.Setup = func(b *game.Board) { b.Cells[0] = 3 } },
	} {
		g := tictactoe.Game()
		spoil(&g.Boards[0])
		wantReport(t, g, words)
	}
}

type (
	sharing   struct{ game.Run }
	refusing  struct{ game.Run }
	shapeless struct{ game.Run }
)

func (s sharing) Clone() game.Run { return s }

func (r refusing) Step([]game.Input) error { return errors.New("no") }

func (s shapeless) View() game.View { return game.View{} }

func TestBrokenRunsAreCaught(t *testing.T) {
	start := snake.Game().Runs[0].Start
	var starts byte
	for words, broken := range map[string]func(game.Seed) game.Run{
		"changed the original": func(s game.Seed) game.Run { return sharing{start(s)} },
		"ignores an input":     func(s game.Seed) game.Run { return refusing{start(s)} },
		"a grid of 0 rows":     func(s game.Seed) game.Run { return shapeless{start(s)} },
		"panic":                func(game.Seed) game.Run { return sharing{} },
		"two results": func(game.Seed) game.Run {
			starts++
			return start(game.Seed{starts})
		},
	} {
		g := snake.Game()
		g.Runs = g.Runs[:1]
		g.Runs[0].Start, g.Runs[0].Bot = broken, nil
		wantReport(t, g, words)
	}
	g := tictactoe.Game()
	g.Runs[0].Bot = func() func(game.Run) []game.Input {
		return func(game.Run) []game.Input { return []game.Input{0} }
	}
	wantReport(t, g, "the bot failed at tick 1")
}
