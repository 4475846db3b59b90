package gomoku

import (
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/x/game"
)

func mustReplaySwap2(t *testing.T, moves string) *game.Board {
	t.Helper()
	board, err := swap2After(moves)
	if err != nil {
		t.Fatal(err)
	}
	return board
}

func TestWhatAnEngineIsAskedInSwap2(t *testing.T) {
	for _, c := range []struct {
		moves string
		known int
		want  string
	}{
		{"", 0, "SWAP2BOARD|DONE"},
		{"a1", 0, "BOARD|0,0,2|DONE"},
		{"a1 b1 c1", 0, "SWAP2BOARD|0,0,1|1,0,2|2,0,1|DONE"},
		{"a1 b1 c1 d1 e1", 3, "SWAP2BOARD|0,0,1|1,0,2|2,0,1|3,0,2|4,0,1|DONE"},
		{"a1 b1 c1 black", 3, "BOARD|0,0,2|1,0,1|2,0,2|DONE"},
		{"a1 b1 c1 black d1", 4, "BOARD|0,0,1|1,0,2|2,0,1|3,0,2|DONE"},
		{"a1 b1 c1 white d1 e1", 5, "BOARD|0,0,2|1,0,1|2,0,2|3,0,1|4,0,2|DONE"},
		{"a1 b1 c1 white d1 e1 f1", 6, "TURN 5,0"},
	} {
		board := mustReplaySwap2(t, c.moves)
		got := strings.Join(board.Mode.Protocol.Ask(board, c.known, game.Budget{Move: time.Second, Left: time.Second}), "|")
		if _, question, _ := strings.Cut(got, "time_left 1000|"); question != c.want || strings.Contains(got, "INFO rule 1") != (c.known == 0) {
			t.Errorf("after %q: %s, want %s", c.moves, got, c.want)
		}
	}
}

func TestWhatAnEnginesAnswerMeansInSwap2(t *testing.T) {
	const three, five = "a1 b1 c1", "a1 b1 c1 d1 e1"
	for _, c := range [][3]string{
		{"", "7,7 8, 7  9,9", "h8 i8 j10"}, {"", "7,7", ""}, {"", "SWAP", ""},
		{three, "swap", "black"}, {three, "8,8", "white i9"}, {three, "8,8 8,6", "i9 i7"}, {three, "8,8 8,6 8,5", ""},
		{five, "SWAP", "black"}, {five, "8,8", "white i9"}, {five, "8,8 8,6", ""},
		{three + " black", "8,8", "i9"}, {three + " black", "SWAP", ""},
	} {
		board := mustReplaySwap2(t, c[0])
		reply, _ := board.Mode.Protocol.Read(c[1])
		if moves, err := board.Mode.Protocol.Moves(board, reply.Move); strings.Join(moves, " ") != c[2] || (err != nil) != (c[2] == "") {
			t.Errorf("%q after %q is %q, %v; want %q", c[1], c[0], moves, err, c[2])
		}
	}
}
