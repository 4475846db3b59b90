package record_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/x/game"
)

// cases holds other people's data, which is not ours to ship.
const cases = "../../../../shared/cases"

func caseLines(t *testing.T, name string) []string {
	data, err := os.ReadFile(filepath.Join(cases, name))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the outside data is absent")
	}
	return strings.Split(strings.TrimSpace(string(must(data, err))), "\n")
}

// endings gives the reference's word for each way to end.
var endings = map[string]string{
	"": "open", "a full board": "full", "five in a row": "five", "six or more in a row": "overline",
	"black's foul of six or more in a row": "foul-overline",
	"black's foul of two fours":            "foul-double-four",
	"black's foul of two threes":           "foul-double-three",
}

func TestRealGomokuRecords(t *testing.T) {
	rows := caseLines(t, "gomoku/expected.tsv")[1:]
	if len(rows) != 226 {
		t.Errorf("there are %d records", len(rows))
	}
	for _, row := range rows {
		c := strings.Split(strings.TrimSpace(row), "\t")
		file, rule, moves, winner, how, lastMove, fouls := c[0], c[2], c[3], c[4], c[5], c[6], c[10]
		data := must(os.ReadFile(filepath.Join(cases, "gomoku", file)))
		result, err := verify(file, data, record.Hints{Mode: rule})
		if cause, illegal := map[string]string{"occupied": "is taken", "off-board": "not a cell"}[how]; illegal {
			if err == nil || !strings.HasPrefix(err.Error(), "move "+lastMove+" ") || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s: got %v, want move %s %s", file, err, lastMove, how)
			}
			continue
		}
		if err != nil {
			t.Errorf("%s: %v", file, err)
			continue
		}
		if winner = map[string]string{"black": "first", "white": "second", "none": "none"}[winner]; how == "full" {
			winner = "draw"
		}
		got := fmt.Sprintln(result.Mode, result.Moves, result.Winner, endings[result.Board.Reason], forbidden(result.Board))
		if want := fmt.Sprintln(rule, moves, winner, how, slices.Sorted(strings.SplitSeq(fouls, ","))); got != want {
			t.Errorf("%s: got %swant %s", file, got, want)
		}
		if stated := map[string]string{"black": "first", "white": "second", "draw": "draw"}[c[7]]; result.Stated != stated || result.Notes != nil {
			t.Errorf("%s: it states %q and notes %q, but %s is recorded", file, result.Stated, result.Notes, c[7])
		}
		if strings.HasSuffix(file, ".psq") && must(verify("-", data, record.Hints{})).Mode != rule {
			t.Errorf("%s: without a hint its mode is not %s", file, rule)
		}
	}
}

// forbidden lists black's fouls, if black is to move.
func forbidden(b *game.Board) (fouls []string) {
	for _, move := range b.Legal() {
		next := b.Clone()
		if b.Turn() == game.First && next.Play(move) == nil && next.Outcome == game.SecondWins {
			fouls = append(fouls, move+":"+strings.TrimPrefix(endings[next.Reason], "foul-"))
		}
	}
	if fouls == nil {
		return []string{"-"}
	}
	return slices.Sorted(slices.Values(fouls))
}

func TestTicTacToeEndgames(t *testing.T) {
	rows := caseLines(t, "tictactoe/tic-tac-toe.data")
	if len(rows) != 958 {
		t.Errorf("there are %d boards", len(rows))
	}
	winners := map[string]int{}
	for _, row := range rows {
		fields := strings.Split(strings.TrimSpace(row), ",")
		result := reach(fields[:9])
		if result == nil || (result.Winner == "first") != (fields[9] == "positive") {
			t.Fatalf("%s: got %+v", row, result)
		}
		winners[result.Winner]++
	}
	if got := fmt.Sprint(winners); got != "map[draw:16 first:626 second:316]" {
		t.Errorf("the winners are %s", got)
	}
}

// reach verifies a move list that ends on the board, trying each cell as the last move.
func reach(board []string) *record.BoardResult {
	for shift := range board {
		marks := map[string][]string{}
		for i := range board {
			cell := (i + shift) % len(board)
			marks[board[cell]] = append(marks[board[cell]], strconv.Itoa(cell+1))
		}
		var moves []string
		for i := range len(marks["x"]) + len(marks["o"]) {
			moves = append(moves, marks["xo"[i%2:][:1]][i/2])
		}
		if result, err := verify("-", []byte(strings.Join(moves, " ")), record.Hints{}); err == nil {
			return result.BoardResult
		}
	}
	return nil
}
