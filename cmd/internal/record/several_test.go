package record_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/cmd/internal/record"
)

// readEach sums up each game of a file in a line.
func readEach(from io.Reader) (lines []string) {
	for r, err := range record.ReadEach(games, "", from, record.Hints{}) {
		var result record.Result
		if err == nil {
			result, err = r.Check(games)
		}
		if err != nil {
			lines = append(lines, fmt.Sprintf("%d: %s", r.Number, err))
			continue
		}
		lines = append(lines, fmt.Sprintf("%d: %s %s %s", r.Number, r.Host, result.Board.Log, result.Stated))
	}
	return lines
}

func TestAFileMayHoldSeveralGames(t *testing.T) {
	const jsonGame = `{"game":"gomoku","mode":"renju","rules":1,"host":"ann","moves":["h8"],"winner":"ann","reason":"time"}`
	for file, want := range map[string][]string{
		"(;PB[ann]RE[W+R];B[hh])\n": {"0: ann h8 second"},
		"(;PB[ann]C[a \\] (;b)];B[hh](;W[ii])(;W[jj]))\n(;PB[ben]RE[0];B[aa])\n-- sent from my phone\n": {"1: ann h8 i9 ", "2: ben a1 draw"},
		"(;B[hh])\n(;B[hh]\n;W[hh])\n(;\nB[h])\n(;B[aa])\n(;B[aa]": {
			"1:  h8 ", "2: move 2 (line 3)", "3: line 5: move 1", "4:  a1 ", "5: line 7: the file is cut short",
		},
		`{"format":1,"tournament":{"standings":[]},"games":[` + jsonGame + ",\n{}," + jsonGame + `],"results":[]}`: {
			"1: ann h8 first", `2: the JSON has no "game"`, "3: ann h8 first",
		},
		`{"games":[` + jsonGame:                   {"1: ann h8 first", "0: byte"},
		`{"games":[]}`:                            {"0: the file holds no game"},
		`{"format":2,"games":[` + jsonGame + `]}`: {"0: the file has format 2"},
	} {
		for saving, text := range savings(file) {
			if saving == "blank lines" && strings.Contains(fmt.Sprint(want), "line") {
				continue // The lines have other numbers.
			}
			got := readEach(strings.NewReader(text))
			if !slices.EqualFunc(got, want, func(got, want string) bool { return strings.HasPrefix(strings.ToLower(got), strings.ToLower(want)) }) {
				t.Errorf("%q saved as %s:\n got %q\nwant %q", file, saving, got, want)
			}
		}
	}
}

type endless byte

func (e endless) Read(into []byte) (int, error) {
	for i := range into {
		into[i] = byte(e)
	}
	return len(into), nil
}

func TestOnlyEachGameOfAFileIsLimitedInSize(t *testing.T) {
	one := "(;C[" + strings.Repeat("x", 1000) + "];B[hh])\n"
	count := 2 * record.MaxBytes / len(one)
	if got := readEach(strings.NewReader(strings.Repeat(one, count))); len(got) != count || got[count-1] != fmt.Sprintf("%d:  h8 ", count) {
		t.Errorf("read %d of %d games, the last as %q", len(got), count, got[len(got)-1])
	}
	for _, start := range []string{"(;B[hh])(;B[hh])(;C[", `{"games":[{"game":"`, `{"games":[],"note":"`} {
		got := readEach(io.MultiReader(strings.NewReader(start), endless('x')))
		if last := got[len(got)-1]; !strings.Contains(last, " bytes") {
			t.Errorf("%s without end: %q", start, last)
		}
	}
}

func TestSGFTellsTheOccasionAndHowAMatchEnded(t *testing.T) {
	r := record.Record{
		Game: "gomoku", Mode: "renju", Rules: 1, Moves: []string{"h8"}, Host: "second", Challenger: "ben",
		Occasion: record.Occasion{Event: `a]b\`, Round: 3, Date: time.Date(2026, 12, 31, 23, 0, 0, 0, time.UTC)},
	}
	for _, end := range [][3]string{{"second", "time", "B+T"}, {"ben", "forfeit", "W+F"}, {"ben", "resignation", "W+R"}, {"draw", "agreement", "0"}, {"none", "abort", "Void"}} {
		r.Winner, r.Reason = end[0], end[1]
		want := `(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[renju]EV[a\]b\\]RO[3]DT[2026-12-31]PB[second]PW[ben]RE[` + end[2] + "];B[hh])\n"
		if got := string(must(r.Write(games, "sgf"))); got != want {
			t.Errorf("got %swant %s", got, want)
		}
	}
}
