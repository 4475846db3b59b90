package series

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/tictactoe"
)

var standard, _ = gomoku.Game().Board("standard")

func TestOpeningsAsPeopleSaveThem(t *testing.T) {
	want := []string{"h8 i7 f10", "g8"}
	for _, text := range []string{
		"```txt\nh8 i7 f10\ng8\n```", "\ufeffH8I7F10\r\n\r\nG8\r\n", "h8, i7; f10\rg8\r", "# a book\n1. h8 i7 2.f10 // sharp\n\t\"g8\"\n,,\n",
		"0,0, 1,-1, -2,2\n-1,0\n", "0;0;+1;−1;-2;2\n-1\t0\n", "h8\u00a0i7f10\ng8,,\n\x1a",
	} {
		if got, err := ReadOpenings(standard, text); !slices.Equal(got, want) {
			t.Errorf("%q is %q, %v", text, got, err)
		}
	}
	large, _ := gomoku.Game().Board("freestyle")
	if got, err := ReadOpenings(large, "0,0, -10,9"); !slices.Equal(got, []string{"k11 a20"}) {
		t.Errorf("got %q, %v", got, err)
	}
	numbered, _ := tictactoe.Game().Board("")
	if got, err := ReadOpenings(numbered, "5,1\n0,0, -1,1"); !slices.Equal(got, []string{"b2 a1", "b2 a3"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBadOpenings(t *testing.T) {
	var long []string
	for i := range pb.MaxOpeningMoves + 1 {
		long = append(long, game.Point{Row: i / 15 * 2, Column: i % 15}.String())
	}
	for text, want := range map[string]string{
		"# nothing\n":                "holds no opening",
		"h8\r\nh8 h8":                "line 2: move 2: h8 is taken",
		"0,0, #DIV/0!,1":             "spreadsheet's error",
		"0,0, 1.5,2":                 `"1.5,2" is not an offset`,
		"h8 t9":                      "t9 is off the board",
		"h8i9x":                      "is not a cell",
		"0,0, 1":                     "these are 3 numbers",
		"8,8":                        "8,8 from the centre is off the 15×15 board",
		"a1 a3 b1 b3 c1 c3 d1 d3 e1": "ends the game",
		strings.Join(long, " "):      "at most 32",
	} {
		if _, err := ReadOpenings(standard, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func FuzzOpenings(f *testing.F) {
	for _, seed := range []string{"h8i9\n1. a1 b2", "0,0, -1,2 # x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if openings, err := ReadOpenings(standard, text); err == nil {
			if again, err := ReadOpenings(standard, strings.Join(openings, "\n")); !slices.Equal(again, openings) {
				t.Fatalf("%q became %q, %v", openings, again, err)
			}
		}
	})
}

func TestElo(t *testing.T) {
	// At 75% the difference is 400·log10(3). The scores' deviation is 0.3354, so the
	// mean's is 0.03354, and the curve's slope there is 926.5.
	if elo, margin := (Tally{60, 30, 10}).elo(); *elo != 190.8 || *margin != 60.9 {
		t.Errorf("got %v ±%v", *elo, *margin)
	}
	if elo, margin := (Tally{Draws: 2}).elo(); *elo != 0 || margin != nil {
		t.Errorf("draws alone give %v ±%v", *elo, margin)
	}
	for _, oneSided := range []Tally{{Wins: 3}, {Losses: 1}, {}} {
		if elo, margin := oneSided.elo(); elo != nil || margin != nil {
			t.Errorf("%+v has an Elo difference", oneSided)
		}
	}
}

func TestScore(t *testing.T) {
	match := func(id, revision uint64, host, winner, reason string, before, after float64) row.Match {
		return row.Match{
			Game: row.Game{Host: host, Winner: winner}, ID: id, Revision: revision, Reason: reason,
			Ratings: []row.RatingChange{{Player: "me", Before: before, After: after}},
		}
	}
	got := scoreOf("me", []row.Match{
		match(1, 30, "me", "me", "time", 1410, 1450), match(2, 10, "you", "you", "time", 1500, 1400), match(3, 20, "me", "draw", "agreement", 1400, 1410),
	})
	got.EloError = nil
	want := Score{
		Player: "me", Games: 3, Tally: Tally{1, 1, 1}, Score: 1.5, First: Tally{1, 1, 0}, Second: Tally{0, 0, 1}, Elo: new(0.0),
		Reasons: map[string]Tally{"time": {1, 0, 1}, "agreement": {0, 1, 0}}, Matches: []uint64{1, 2, 3},
		Ratings: []row.RatingChange{{Player: "me", Before: 1500, After: 1450}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
