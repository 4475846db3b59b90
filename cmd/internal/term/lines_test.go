package term

import (
	"strings"
	"testing"

	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/tictactoe"
)

func FuzzTypedLines(f *testing.F) {
	f.Add("\ufeffB2, a1 # a comment\r\nundo\nc3 z9\n")
	f.Add("a1 b1 a2 b2 a3 again b2 \x1b[2J quit")
	f.Fuzz(func(t *testing.T, typed string) {
		var shown strings.Builder
		g := tictactoe.Game()
		session := Session{Games: game.Set{g}, In: strings.NewReader(typed), Out: &shown, Lines: true}
		summary, err := session.Local(t.Context(), g, &g.Boards[0])
		if err != nil && len(typed) < maxLineBytes {
			t.Fatal(err)
		}
		if strings.ContainsAny(shown.String(), "\x1b\a\r") {
			t.Fatalf("typed text reached the terminal as a command: %q", shown.String())
		}
		for _, played := range summary.Local {
			if _, err := g.Boards[0].Replay(played.Moves); err != nil {
				t.Fatalf("it kept an illegal game: %v", err)
			}
		}
	})
}
