package gomoku

import (
	"strings"
	"testing"

	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/game/gametest"
)

func TestConformance(t *testing.T) { gametest.Run(t, Game()) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// position sets up stones without judging them.
func position(mode, blacks, whites string, turn game.Side) *game.Board {
	b := must(Game().Board(mode)).Start()
	for side, cells := range []string{black: blacks, white: whites} {
		for _, cell := range strings.Fields(cells) {
			b.Set(must(b.Parse(cell)), game.Side(side))
		}
	}
	b.Plies = 1 + int(turn)
	return b
}

func TestVerdicts(t *testing.T) {
	const (
		open      = "none"
		blackFive = "first five in a row"
	)
	for _, c := range []struct {
		mode, blacks, whites string
		turn                 game.Side
		move, want           string
	}{
		{"freestyle", "a1 b1 c1 e1 f1", "", black, "d1", "first six or more in a row"},
		{"freestyle15", "", "a1 b1 c1 e1 f1", white, "d1", "second six or more in a row"},
		{"standard", "a1 b1 c1 e1 f1", "", black, "d1", open},
		{"standard", "", "a1 b1 c1 e1 f1", white, "d1", open},
		{"standard", "a1 b1 c1 e1 f1 d2 d3 d4 d5", "", black, "d1", blackFive},
		{"freestyle", "p16 q17 r18 s19", "", black, "t20", blackFive},
		{"standard", "d2 c3 b4 a5", "", black, "e1", blackFive},
		{"freestyle", "r1 s1 t1 b2", "", black, "a2", open},
		{"renju", "m1 n1 o1 b2", "", black, "a2", open},
		{"renju", "", "c8 d8 e8 g8 h8", white, "f8", "second six or more in a row"},
		{"renju", "", "f8 g8 h6 h7", white, "h8", open},
		{"renju", "f8 g8 h6 h7", "", black, "h8", "second black's foul of two threes"},
		{"renju", "f8 g8 h6 h7", "d8 j8", black, "h8", open},
		{"renju", "e8 g8 i8 k8", "", black, "h8", "second black's foul of two fours"},
		{"renju", "c8 d8 e8 g8 h8", "", black, "f8", "second black's foul of six or more in a row"},
		{"renju", "c8 d8 e8 g8 h8 f4 f5 f6 f7", "", black, "f8", blackFive},
		{"renju", "f8 i8 h9 h10", "", black, "h8", "second black's foul of two threes"},
		{"renju", "f8 i8 h9 h10 g5 g6 g7 g9 g10", "", black, "h8", open},
		{"renju", "f8 i8 h9 h10 g4 g5 g6 g7", "", black, "h8", open},
		{"renju", "e8 f8 g8", "", black, "h8", open},
		{"renju", "e8 f8 g8 h6 h7", "", black, "h8", open},
	} {
		b := position(c.mode, c.blacks, c.whites, c.turn)
		if err := b.Play(c.move); err != nil {
			t.Fatal(err)
		}
		if got := strings.TrimSpace(b.Outcome.String() + " " + b.Reason); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAnUndoneStoneIsGone(t *testing.T) {
	b := must(Game().Boards[0].Replay([]string{"h8"}))
	if err := b.Undo(); err != nil {
		t.Fatal(err)
	}
	for _, move := range strings.Fields("f8 a1 g8 a3 i8 a5 j8") {
		if err := b.Play(move); err != nil || b.Outcome != game.Open {
			t.Fatalf("%s: the winner is %s, %v", move, b.Outcome, err)
		}
	}
}

// drawn fills a board in a pattern that has no line of three.
func drawn(m *game.BoardMode) (moves []string) {
	var stones [2][]string
	for i, b := 0, m.Start(); i < len(b.Cells); i++ {
		p := b.PointAt(i)
		side := (p.Column/2 + p.Row) % 2
		stones[side] = append(stones[side], p.String())
	}
	for i := range m.Rows * m.Columns {
		moves = append(moves, stones[i%2][i/2])
	}
	return moves
}

func TestAFullBoardIsADraw(t *testing.T) {
	for _, m := range Game().Boards {
		if b := must(m.Replay(drawn(&m))); b.Outcome != game.Draw {
			t.Errorf("%s: the winner is %s", m.Name, b.Outcome)
		}
	}
}

func TestEachModeHasTwelveOpenings(t *testing.T) {
	for _, m := range Game().Boards {
		if len(m.Openings) < 12 {
			t.Errorf("%s has %d", m.Name, len(m.Openings))
		}
	}
}

func BenchmarkReplayAFullBoard(b *testing.B) {
	for _, m := range Game().Boards {
		moves := drawn(&m)
		b.Run(m.Name, func(b *testing.B) {
			for b.Loop() {
				must(m.Replay(moves))
			}
		})
	}
}

// BenchmarkMove includes the copy of the stored board, as on a chain.
func BenchmarkMove(b *testing.B) {
	renju, freestyle := must(Game().Board("renju")), must(Game().Board("freestyle"))
	for _, c := range []struct {
		name  string
		board *game.Board
		move  string
	}{
		{"freestyle/first", freestyle.Start(), "h8"},
		{"freestyle/399th", must(freestyle.Replay(drawn(freestyle)[:398])), drawn(freestyle)[398]},
		{"renju/first", renju.Start(), "h8"},
		{"renju/223rd", must(renju.Replay(drawn(renju)[:222])), drawn(renju)[222]},
		{"renju/tangle", position("renju", tangle, "", black), tangleMove},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if err := c.board.Clone().Play(c.move); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
