package gomoku

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/game/gametest"
)

func TestSwap2Conforms(t *testing.T) {
	t.Parallel()
	gametest.Run(t, Swap2())
}

func swap2After(moves string) (*game.Board, error) {
	return Swap2().Boards[0].Replay(strings.Fields(moves))
}

func TestSwap2Turns(t *testing.T) {
	const three, five = "h8 h9 j8 ", "h8 h9 j8 a1 a2 "
	for moves, want := range map[string]string{
		"":                    "[] 1 black to move, 225 moves",
		"h8":                  "[1] 1 white to move, 224 moves",
		three:                 "[1 1 1] 2 white to move, 224 moves",
		three + "black":       "[1 1 1 2] 1 white to move, 222 moves",
		three + "Black a1":    "[1 1 1 2 1] 2 black to move, 221 moves",
		three + "white":       "[1 1 1 2] 2 white to move, 222 moves",
		three + "WHITE a1":    "[1 1 1 2 2] 1 black to move, 221 moves",
		three + "a1":          "[1 1 1 2] 2 black to move, 221 moves",
		five:                  "[1 1 1 2 2] 1 white to move, 2 moves",
		five + "black":        "[1 1 1 2 2 1] 2 white to move, 220 moves",
		five + "white":        "[1 1 1 2 2 1] 1 white to move, 220 moves",
		five + "white b1":     "[1 1 1 2 2 1 1] 2 black to move, 219 moves",
		"h8 black":            "move 2: a colour is chosen after 3 or 5 stones, not after 1",
		three + "a1 white":    "move 5: a colour is chosen after 3 or 5 stones, not after 4",
		five + "b1":           "move 6: choose a colour first: the move is black or white",
		three + "white white": "move 5: the colours have been chosen",
		three + "blac\u212a":  "move 4: \"blac\u212a\" is not a cell of the board, which runs from a1 to o15",
	} {
		b, err := swap2After(moves)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%v %d %s, %d moves", b.Movers, b.Turn(), b.View().Status, len(b.Legal()))
		}
		if got != want {
			t.Errorf("after %q: %s, want %s", moves, got, want)
		}
	}
}

func TestSwap2IsWonByThePlayerOfTheColourWithExactlyFive(t *testing.T) {
	for moves, want := range map[string]string{
		"a1 a9 b1 black b9 c1 c9 d1 d9 e1":        "second, black won by five in a row",
		"a1 a9 b1 white b9 c1 c9 d1 d9 e1":        "first, black won by five in a row",
		"a1 a9 b1 b9 c1 white c9 d1 d9 o15 e9":    "first, white won by five in a row",
		"a1 a9 b1 black b9 c1 c9 d1 d9 f1 o15 e1": "none, white to move",
	} {
		if b := must(swap2After(moves)); b.Outcome.String()+", "+b.View().Status != want {
			t.Errorf("after %q: %s, %s, want %s", moves, b.Outcome, b.View().Status, want)
		}
	}
}

func TestSwap2EndsOnAFullBoard(t *testing.T) {
	// Pairs of cells, shifted by a pair in each row, make no line of more than two.
	var stones [3][]string
	for cell := range 15 * 15 {
		p := game.Point{Row: cell / 15, Column: cell % 15}
		colour := 1 + (p.Column/2+p.Row)%2
		stones[colour] = append(stones[colour], p.String())
	}
	b := must(swap2After(""))
	for b.Outcome == game.Open {
		move, colour := takeBlack, nextStone(b)
		if b.Plies != firstChoice {
			move, stones[colour] = stones[colour][0], stones[colour][1:]
		}
		if err := b.Play(move); err != nil {
			t.Fatal(err)
		}
	}
	if b.Plies != 15*15+1 || b.Reason != "a full board" {
		t.Errorf("it ends after %d moves by %s", b.Plies, b.Reason)
	}
}

func TestTheComputerTakesTheBetterColour(t *testing.T) {
	for moves, want := range map[string]string{"h8 a1 h9": takeBlack, "a1 h8 o15": takeWhite, "h8 a1 h9 a15 h10": takeBlack, "a1 h8 o15 h9 a15": takeWhite} {
		if got := must(swap2After(moves)).Suggest(new(game.NewRand(game.Seed{}))); got != want {
			t.Errorf("after %s it plays %s", moves, got)
		}
	}
}

// Runs on a chain replay the computer's openings and choices, so not one may ever change.
func TestTheComputerOfSwap2IsFrozen(t *testing.T) {
	sum, mode := sha256.New(), Swap2().Runs[0]
	for n := range 24 {
		played, bot := mode.Record(game.Seed{byte(n)}), mode.Bot()
		for played.Log().Ticks < 8 && !played.Over() {
			if err := played.Step(bot(played.Run())); err != nil {
				t.Fatal(err)
			}
		}
		fmt.Fprintln(sum, game.BoardOf(played.Run()).Log, played.Log())
	}
	if got := fmt.Sprintf("%.12x", sum.Sum(nil)); got != "8dd439fbd9b7a9ea65d547f3" {
		t.Errorf("its games now hash to %s", got)
	}
}

func TestGomokuPointsToSwap2(t *testing.T) {
	if _, err := Game().Board("Swap2"); err == nil || !strings.Contains(err.Error(), "write swap2 in place of gomoku") {
		t.Errorf("the error is %v", err)
	}
}

func TestSwap2AsSGFNamesThePlayersByColour(t *testing.T) {
	b := must(swap2After("a1 a9 b1 black b9 c1 c9 d1 d9 e1"))
	text := swap2SGF.Write(b, "opener", "chooser")
	if want := "RU[standard]ON[swap2, black taken after 3 stones]PB[chooser]PW[opener]RE[B+];B[aa];W[ai];B[ba];W[bi];B[ca]"; !strings.Contains(text, want) {
		t.Errorf("the file is %s", text)
	}
	read := must(swap2SGF.Read(text, ""))
	if read.First != "opener" || read.Second != "chooser" || read.Stated != game.SecondWins || strings.Join(read.Moves, " ") != b.Log {
		t.Errorf("it reads back as %+v", read)
	}
	plain := sgfFormat.Write(must(Game().Board("standard")).Start(), "ON[swap2]", "RU[standard]ON[swap2]")
	if sgfFormat.Detect(text) || !swap2SGF.Detect(text) || !sgfFormat.Detect(plain) || swap2SGF.Detect(plain) {
		t.Error("the two games' files are not told apart")
	}
	if _, err := swap2SGF.Read(strings.Replace(text, "ON", "C", 1), ""); err == nil || !strings.Contains(err.Error(), "who chose") {
		t.Errorf("without the choice it gives %v", err)
	}
}
