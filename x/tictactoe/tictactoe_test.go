package tictactoe

import (
	"strings"
	"testing"

	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/game/gametest"
)

func TestConformance(t *testing.T) { gametest.Run(t, Game()) }

func replay(t testing.TB, moves string) *game.Board {
	t.Helper()
	b, err := Game().Boards[0].Replay(strings.Fields(moves))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestEveryGame(t *testing.T) {
	var games [4]int
	positions := map[[9]game.Side]game.Outcome{}
	var walk func(b *game.Board)
	walk = func(b *game.Board) {
		positions[[9]game.Side(b.Cells)] = b.Outcome
		if b.Outcome != game.Open {
			games[b.Outcome]++
			return
		}
		for i, side := range b.Cells {
			if side == game.Empty {
				next := b.Clone()
				if err := next.Play(b.PointAt(i).String()); err != nil {
					t.Fatal(err)
				}
				walk(next)
			}
		}
	}
	walk(replay(t, ""))
	if want := [4]int{game.FirstWins: 131_184, game.SecondWins: 77_904, game.Draw: 46_080}; games != want {
		t.Errorf("the games end %v, want %v", games, want)
	}
	final := 0
	for _, outcome := range positions {
		if outcome != game.Open {
			final++
		}
	}
	if len(positions) != 5478 || final != 958 {
		t.Errorf("there are %d positions, %d of them final", len(positions), final)
	}
}

func TestFullBoard(t *testing.T) {
	for moves, want := range map[string]game.Outcome{"1 2 3 5 4 6 8 7 9": game.Draw, "1 2 3 4 5 6 8 7 9": game.FirstWins} {
		if got := replay(t, moves).Outcome; got != want {
			t.Errorf("%s: the winner is %s, want %s", moves, got, want)
		}
	}
}

func TestCellsOffTheBoardAreRefused(t *testing.T) {
	for _, p := range []game.Point{{Column: 5}, {Row: 65536}, {Row: -1}, {Row: 3}, {Column: -1}} {
		if replay(t, "").Play(p.String()) == nil {
			t.Errorf("%+v is accepted", p)
		}
	}
}

// outcomes plays every line open to the other side against every choice of the opponent.
func outcomes(b *game.Board, side game.Side, opponent func(*game.Board, *game.Rand) string, seen map[[9]game.Side]bool) (found [4]bool) {
	if seen[[9]game.Side(b.Cells)] {
		return found
	}
	seen[[9]game.Side(b.Cells)], found[b.Outcome] = true, true
	moves := b.Legal()
	if b.Turn() == side && moves != nil {
		moves = nil
		for n := range 64 {
			moves = append(moves, opponent(b, new(game.NewRand(game.Seed{byte(n)}))))
		}
	}
	for _, move := range moves {
		next := b.Clone()
		if err := next.Play(move); err != nil {
			panic(err)
		}
		for outcome, reached := range outcomes(next, side, opponent, seen) {
			found[outcome] = found[outcome] || reached
		}
	}
	return found
}

func TestPerfectNeverLoses(t *testing.T) {
	for _, side := range []game.Side{game.First, game.Second} {
		if found := outcomes(replay(t, ""), side, perfect, map[[9]game.Side]bool{}); found[side.Other()] || !found[side] {
			t.Errorf("as side %d it reaches the outcomes %v", side, found)
		}
	}
}

func TestClassicCanBeBeatenButNotFromTheCentre(t *testing.T) {
	for _, opening := range strings.Split("123456789", "") {
		found := outcomes(replay(t, opening), game.Second, classic, map[[9]game.Side]bool{})
		if found[game.FirstWins] != (opening != "5") {
			t.Errorf("after %s, whether X can win is %v", opening, found[game.FirstWins])
		}
	}
}

func TestClassicPreferences(t *testing.T) {
	for moves, want := range map[string]string{
		"1 4 2 5 9":     "c2",          // wins before it blocks
		"1 9 3":         "b1",          // blocks
		"5":             "a1 c1 a3 c3", // a corner
		"1 3 9 5 7":     "a2 b3",       // one of two blocks
		"5 1 9 3 2 8 7": "a2 c2",       // an edge
	} {
		for n := range 20 {
			if got := classic(replay(t, moves), new(game.NewRand(game.Seed{byte(n)}))); !strings.Contains(want, got) {
				t.Errorf("after %s it plays %s, want one of %s", moves, got, want)
			}
		}
	}
}
