package gomoku

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/arcade/arcade/x/game"
)

func TestOpponentTactics(t *testing.T) {
	for name, c := range map[string]struct {
		mode, blacks, whites string
		turn                 game.Side
		want                 string
	}{
		"wins before it blocks":      {"freestyle", "a1 b1 c1 d1", "h8 h9 h11 h12", white, "h10"},
		"blocks a four":              {"freestyle", "a1 b1 d1 e1", "h8 h9 h10", white, "c1"},
		"makes an open four":         {"freestyle", "c3 d3 e3", "h8 h9 h10", white, "h7 h11"},
		"blocks an open three":       {"freestyle", "g8 h8 i8", "g10 h10 k12 k13", white, "f8 j8"},
		"blocks a broken three":      {"standard", "f8 g8 i8", "a1 o1", white, "e8 h8 j8"},
		"makes an open three":        {"standard", "a1 o1 a15", "g8 h8", white, "e8 f8 i8 j8"},
		"wins by a four and a three": {"standard", "d8 a1 a3", "e8 f8 g8 h6 h7", white, "h8"},
		"knows that six is no win":   {"standard", "k1 l1 m1 n1", "a8 b8 c8 e8 f8 j1", white, "o1"},
		"forces black to foul":       {"renju", "c8 f6 f7 g9 h10 e5 f5 g5 i5 j5 h1", "h2 h3 h4", white, "h6"},
	} {
		for n := range 10 {
			got := position(c.mode, c.blacks, c.whites, c.turn).Suggest(new(game.NewRand(game.Seed{byte(n)})))
			if !strings.Contains(" "+c.want+" ", " "+got+" ") {
				t.Errorf("%s: it plays %s, want one of %s", name, got, c.want)
				break
			}
		}
	}
}

func TestOpponentBeatsTheDefaultBot(t *testing.T) {
	m := must(Game().Board("renju"))
	plain := *m
	plain.Bot = nil
	for _, side := range []game.Side{black, white} {
		b, chance := m.Start(), game.NewRand(game.Seed{})
		for b.Outcome == game.Open {
			if b.Mode = &plain; b.Turn() == side {
				b.Mode = m
			}
			if err := b.Play(b.Suggest(&chance)); err != nil {
				t.Fatal(err)
			}
		}
		if b.Outcome != game.Outcome(side) {
			t.Errorf("as side %d it does not win %s", side, b.Log)
		}
	}
}

// Runs on a chain replay the opponent's choices, so not one may ever change.
func TestOpponentIsFrozen(t *testing.T) {
	sum := sha256.New()
	for _, m := range Game().Boards {
		for n := range 12 {
			b, chance := m.Start(), game.NewRand(game.Seed{byte(n)})
			for b.Outcome == game.Open {
				if err := b.Play(b.Suggest(&chance)); err != nil {
					t.Fatal(err)
				}
			}
			if strings.Contains(b.Reason, "foul") {
				t.Errorf("black loses by a foul in %s", b.Log)
			}
			fmt.Fprintln(sum, b.Log, b.Outcome)
		}
	}
	if got := fmt.Sprintf("%.12x", sum.Sum(nil)); got != "9e8329b36399df65d09240c1" {
		t.Errorf("its games against itself now hash to %s", got)
	}
}

// BenchmarkOpponent is a crowded board on which it spends its fours, a cost that
// turnWork must cover.
func BenchmarkOpponent(b *testing.B) {
	board := position("renju",
		"a1 c1 d1 f1 g1 h1 k1 b2 c2 g2 h2 j2 l2 m2 a3 e3 n3 f4 j4 o4 f5 k5 o5 d6 f6 g6 j6 k6 l6 m6 n6 o6 a7 e7 "+
			"i7 k7 c8 d8 e8 h8 m8 b9 g9 h9 l9 n9 a10 b10 f10 i10 m10 n10 d11 e11 g11 l11 n11 o11 c12 j12 m12 "+
			"b13 g13 h13 j13 k13 l13 d14 e14 f14 i14 l14 h15 j15",
		"b1 i1 n1 d2 f2 i2 o2 d3 h3 o3 d4 h4 k4 a5 c5 m5 b6 c6 e6 d7 f7 g7 j7 m7 o7 a8 b8 f8 g8 n8 o8 a9 c9 f9 "+
			"c10 o10 a11 b11 i11 k11 b12 k12 l12 c13 d13 f13 i13 n13 o13 a14 g14 h14 j14 k14 a15 f15 i15", white)
	for b.Loop() {
		board.Suggest(new(game.NewRand(game.Seed{})))
	}
}
