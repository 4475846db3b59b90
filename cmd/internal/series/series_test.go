package series

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/bot"
	"github.com/arcade/arcade/cmd/internal/transact"
	"github.com/arcade/arcade/internal/rulebook"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/tictactoe"
)

var standard, _ = gomoku.Game().Board("standard")

func TestOpeningsAsPeopleSaveThem(t *testing.T) {
	want := []string{"h8 i7 f10", "g8"}
	for _, text := range []string{
		"```txt\nh8 i7 f10\ng8\n```", "\ufeffH8I7F10\r\n\r\nG8\r\n", "h8, i7; f10\rg8\r", "# a book\n1. h8 i7 2.f10 // sharp\n\t\"g8\"\n,,\n",
		"0,0, 1,-1, -2,2\n-1,0\n", "sep=;\n0;0;+1;−1;-2;2\n-1\t0\n", "h8\u00a0i7f10\ng8,,\n\x1a",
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
	for i := range rulebook.OpeningLimit(2) + 1 {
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
		strings.Join(long, " "):      "at most 64",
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

// The figures of this test and the next are from the tests of fastchess.
func TestEloFromPairs(t *testing.T) {
	for pairs, want := range map[Pairs]string{{34, 54, 63, 64, 75}: "55.58 ± 27.65", {332, 433, 498, 333, 334}: "-8.64 ± 10.33"} {
		var halves, count int
		for i, n := range pairs {
			halves, count = halves+i*n, count+n
		}
		margin, known := pairs.eloError()
		if got := fmt.Sprintf("%.2f ± %.2f", eloOf(float64(halves)/float64(4*count)), margin); got != want || !known {
			t.Errorf("%v gives %s (%t), want %s", pairs, got, known, want)
		}
	}
	for _, pairs := range []Pairs{{}, {2: 50}, {4: 3}, {2: 1, 4: 1}} {
		if margin, known := pairs.eloError(); known {
			t.Errorf("%v has the error %g", pairs, margin)
		}
	}
}

func TestSPRT(t *testing.T) {
	for _, c := range []struct {
		pairs      Pairs
		elo0, elo1 float64
		want       string
	}{
		{Pairs{223, 9863, 21279, 10037, 246}, 0.5, 2.5, "-3.07 H0"},
		{Pairs{871, 26175, 55983, 26678, 821}, 0, 2, "-4.98 H0"},
		// With nothing but won pairs, each adds the logarithm of the ratio of the two shares.
		{Pairs{4: 11}, 0, 100, "2.72 "},
		{Pairs{4: 12}, 0, 100, "2.96 H1"},
	} {
		test := NewSPRT(c.elo0, c.elo1)
		if test.judge(c.pairs); fmt.Sprintf("%.2f %s", test.LLR, test.Accepted) != c.want {
			t.Errorf("%v gives %+v, want %s", c.pairs, test, c.want)
		}
	}
}

func TestALongLineIsLeftOut(t *testing.T) {
	var notes []string
	got, err := ReadBook(standard, "h8\na1 b2 c3\nh8 i9", 2, func(note error) error {
		notes = append(notes, note.Error())
		return nil
	})
	if !slices.Equal(got, []string{"h8", "h8 i9"}) || !slices.Equal(notes, []string{"line 2: it has 3 moves, and an opening has at most 2"}) {
		t.Errorf("got %q with %q, %v", got, notes, err)
	}
}

func TestAShuffledSeriesResumesWhereItWas(t *testing.T) {
	played := func(id uint64, host, opening string) row.Match {
		return row.Match{ID: id, Game: row.Game{Host: host}, Terms: &row.Terms{Opening: []string{opening}}}
	}
	book := strings.Fields("a1 b1 c1 d1 e1 f1 g1 h1 i1 j1 k1 l1 m1 n1 o1 a2 b2 c2 d2 e2")
	s := Series{
		Player: &bot.Player{Signer: transact.NewSigner(new(client.Client), "me", nodetest.Key("me"))}, Openings: book, Games: 40,
		Earlier: []row.Match{played(1, "me", "k1"), played(2, "you", "k1"), played(4, "you", "c1"), played(5, "me", "m1")},
	}
	s.Shuffle()
	numbers := map[int]uint64{}
	for number, m := range s.numberEarlier() {
		numbers[number] = m.ID
	}
	if want := (map[int]uint64{0: 1, 1: 2, 3: 4, 4: 5}); !maps.Equal(numbers, want) {
		t.Errorf("the earlier matches have the numbers %v in the book %q", numbers, s.Openings)
	}
	if rest := s.Openings[3:]; slices.IsSortedFunc(rest, func(a, b string) int { return slices.Index(book, a) - slices.Index(book, b) }) || len(rest) != 17 {
		t.Errorf("the rest of the book is %q", rest)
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
	want := Score{
		Player: "me", Games: 3, Tally: Tally{1, 1, 1}, Score: 1.5, First: Tally{1, 1, 0}, Second: Tally{0, 0, 1}, Elo: new(0.0),
		Reasons: map[string]Tally{"time": {1, 0, 1}, "agreement": {0, 1, 0}}, Matches: []uint64{1, 2, 3},
		Ratings: []row.RatingChange{{Player: "me", Before: 1500, After: 1450}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAFieldPairsEachOpeningsGames(t *testing.T) {
	field := Field{}
	for i, winner := range strings.Fields("me me me you draw draw me draw none you you me me") {
		host, challenger := "me", "you"
		if i%2 == 1 != (i > 8) {
			host, challenger = challenger, host
		}
		field.Add(row.Match{
			Game: row.Game{Host: host, Challenger: challenger, Winner: winner}, Aborted: winner == "none", Terms: &row.Terms{},
			Reason: map[string]string{"you": "hang"}[winner],
		})
	}
	// The shares are 1, ½, ½, ¾, 0 and 1, whose mean is 0.625 with an error of 0.277.
	if got := fmt.Sprintf("%v, %s, %s", field["me"].pairs, field.Elo("me"), field.Failures("me")); got != "[1 0 2 1 2], +89 ±247, hang: 3" {
		t.Errorf("got %s", got)
	}
}
