package game_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/internal/testkit"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/game/gametest"
)

func columns(moves string) *game.Board {
	return must(connectFour().Boards[0].Replay(strings.Fields(moves)))
}

func TestOutsideGameConforms(t *testing.T) { gametest.Run(t, connectFour()) }

func TestDefaultsServeAGameOfColumns(t *testing.T) {
	b := columns("a a a a a a d")
	if got := strings.Join(b.Legal(), ""); got != "bcdefg" {
		t.Errorf("the legal moves are %s", got)
	}
	if v := b.View(); v.Moves[0] != "" || v.Moves[3] != "d" || v.Moves[38] != "d" || !slices.Equal(v.Last, []int{38}) {
		t.Errorf("the view has the moves %q and marks %v", v.Moves, v.Last)
	}
}

func TestDefaultBot(t *testing.T) {
	for n := range 40 {
		chance := game.NewRand(game.Seed{byte(n)})
		if got := columns("a b a b a b").Suggest(&chance); got != "a" {
			t.Fatalf("it plays %s and does not win", got)
		}
		if got := columns("a b a b a").Suggest(&chance); got != "a" {
			t.Fatalf("it plays %s and does not block", got)
		}
		if got := columns("a b c a g b g c").Suggest(&chance); got == "d" {
			t.Fatal("it plays under the opponent's winning cell")
		}
	}
}

func TestUndoAfterAWin(t *testing.T) {
	b := columns("a b a b a b a")
	testkit.WantError(t, b.Play("c"), "the game has ended")
	if err := b.Undo(); err != nil || b.Outcome != game.Open || b.Log != "a b a b a b" || b.Line != nil {
		t.Errorf("got %+v, %v", b, err)
	}
	testkit.WantError(t, columns("").Undo(), "no move to undo")
}

func TestVersusScores(t *testing.T) {
	const undo = 42
	// This opponent fills the columns from the right.
	m := connectFour().Boards[0].Versus(game.Opponent{Work: 1000, Move: func(b *game.Board, _ *game.Rand) string {
		return b.Legal()[len(b.Legal())-1]
	}})
	win := []game.Input{0, 7, 14, 35}
	for name, c := range map[string]struct {
		inputs []game.Input
		score  uint64
		over   bool
	}{
		"a win":           {win, 996, true},
		"a win with undo": {append([]game.Input{1, undo}, win...), 995, true},
		"a loss":          {[]game.Input{0, 1, 0, 1}, 0, true},
		"quitting":        {win[:3], 0, false},
	} {
		r := m.Record(game.Seed{})
		for _, input := range c.inputs {
			if err := r.Step([]game.Input{input}); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		}
		if r.Run().Score() != c.score || r.Over() != c.over {
			t.Errorf("%s scores %d, over %v, after %q", name, r.Run().Score(), r.Over(), game.BoardOf(r.Run()).Log)
		}
	}
	run := m.Start(game.Seed{})
	testkit.WantError(t, run.Step([]game.Input{undo}), "no move to undo")
	for _, input := range append(slices.Repeat([]game.Input{1, undo}, 900), win...) {
		if err := run.Step([]game.Input{input}); err != nil {
			t.Fatal(err)
		}
	}
	if run.Score() != 200 {
		t.Errorf("a win after 900 undos scores %d", run.Score())
	}
}

func TestValidate(t *testing.T) {
	for words, spoil := range map[string]func(g *game.Game){
		"1 to 32 of a-z":  func(g *game.Game) { g.Name = "Connect 4" },
		"set Rules":       func(g *game.Game) { g.Rules = 0 },
		"has no mode":     func(g *game.Game) { g.Boards, g.Runs = nil, nil },
		"used twice":      func(g *game.Game) { g.Boards = append(g.Boards, g.Boards[0]) },
		"1 to 26 rows":    func(g *game.Game) { g.Boards[0].Columns = 27 },
		"set Play":        func(g *game.Game) { g.Boards[0].Play = nil },
		"only colour":     func(g *game.Game) { g.Boards[0].Pieces = slices.Repeat(g.Boards[0].Tiles()[1:2], 2) },
		"set InputWork":   func(g *game.Game) { g.Runs[0].InputWork = 0 },
		"pass MaxWork":    func(g *game.Game) { g.Runs[0].TickWork = game.MaxWork },
		"not an arrow":    func(g *game.Game) { g.Runs[0].Keys[0].Names = []string{" "} },
		"set Detect":      func(g *game.Game) { g.Formats = []game.Format{{Name: "pgn"}} },
		"listed twice":    func(g *game.Game) { g.Rules = 1 },
		`"connect4" name`: func(g *game.Game) { g.Name, g.Aliases = "four", []string{"connect4"} },
	} {
		second := connectFour()
		second.Rules = 2
		if err := (game.Set{connectFour(), second}).Validate(); err != nil {
			t.Fatal(err)
		}
		spoil(&second)
		testkit.WantError(t, game.Set{connectFour(), second}.Validate(), words)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("G6")
	f.Fuzz(func(t *testing.T, text string) {
		b := columns("")
		if p, err := b.Parse(text); err == nil && (!b.Holds(p) || must(b.Parse(p.String())) != p) {
			t.Errorf("%q is read as %v", text, p)
		}
	})
}
