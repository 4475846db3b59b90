package gomoku

import (
	"slices"
	"testing"

	"github.com/arcade/arcade/x/game"
)

// tangle is the black stones among which tangleMove needs the most judgements
// that a search has found.
const (
	tangle = "f1 j1 m1 c2 m2 n2 c3 f3 g3 i3 k3 l3 c4 e4 h4 k4 o4 b5 d5 e5 h5 m5 c6 e6 i6 k6 l6 m6 " +
		"b7 d7 e7 f7 i7 c8 g8 i8 m8 n8 b9 c9 e9 f9 g9 j9 k9 l9 m9 n9 o9 c10 e10 i10 j10 c11 d11 " +
		"g11 h11 a12 e12 g12 k12 o12 c13 d13 e13 c14 j14 k14 e15 l15 m15 o15"
	tangleMove = "h8"
)

func TestATangleIsJudgedWithinTheBudget(t *testing.T) {
	b := position("renju", tangle, "", black)
	before, p := slices.Clone(b.Cells), must(b.Parse(tangleMove))
	for budget, left := range map[int]int{maxJudgements: maxJudgements - 73, 20: 0, 0: 0} {
		r := referee{cells: b.Cells, size: 15, budget: budget}
		got := r.judge(p)
		if r.budget != left || !slices.Equal(b.Cells, before) {
			t.Errorf("%d of %d judgements are left, or the board has changed", r.budget, budget)
		}
		if want := plainVerdict(b, p); left > 0 && got != want {
			t.Errorf("the verdict is %d, want %d", got, want)
		}
	}
}

// plainVerdict follows the words of the rules, with no thought of speed.
func plainVerdict(b *game.Board, p game.Point) verdict {
	b.Set(p, black)
	defer b.Set(p, game.Empty)
	row := func(d game.Point) (first, last int) {
		for b.At(along(p, d, first-1)) == black {
			first--
		}
		for b.At(along(p, d, last+1)) == black {
			last++
		}
		return first, last
	}
	length := func(d game.Point) int {
		first, last := row(d)
		return last - first + 1
	}
	// where lists the empty points in line with p on which a stone makes the test true.
	where := func(d game.Point, test func() bool) (found []game.Point) {
		for n := -4; n <= 4; n++ {
			if q := along(p, d, n); b.Holds(q) && b.At(q) == game.Empty {
				if b.Set(q, black); test() {
					found = append(found, q)
				}
				b.Set(q, game.Empty)
			}
		}
		return found
	}
	fives := func(d game.Point) int { return len(where(d, func() bool { return length(d) == 5 })) }
	openFour := func(d game.Point) bool { return length(d) == 4 && fives(d) == 2 }
	if slices.ContainsFunc(directions[:], func(d game.Point) bool { return length(d) == 5 }) {
		return makesFive
	}
	fours, threes := 0, 0
	for _, d := range directions {
		if length(d) > 5 {
			return foulSix
		}
		if fours += fives(d); openFour(d) {
			fours--
		}
	}
	if fours >= 2 {
		return foulFours
	}
	var candidates [][]game.Point
	for _, d := range directions {
		if points := where(d, func() bool { return openFour(d) }); points != nil && !openFour(d) {
			candidates = append(candidates, points)
		}
	}
	for _, points := range candidates {
		if len(candidates) >= 2 && slices.ContainsFunc(points, func(q game.Point) bool { return plainVerdict(b, q) == allowed }) {
			threes++
		}
	}
	if threes >= 2 {
		return foulThrees
	}
	return allowed
}

func TestRefereeAgreesWithThePlainRules(t *testing.T) {
	chance, renju := game.NewRand(game.Seed{}), must(Game().Board("renju"))
	var seen [foulThrees + 1]int
	for n := range 300 {
		b := renju.Start()
		for i := range 40 + n%70 {
			b.Cells[chance.Below(len(b.Cells))] = []game.Side{black, black, black, black, white}[i%5]
		}
		for i, side := range b.Cells {
			if side != game.Empty {
				continue
			}
			r := referee{cells: b.Cells, size: 15, budget: maxJudgements}
			got, want := r.judge(b.PointAt(i)), plainVerdict(b, b.PointAt(i))
			if seen[got]++; got != want {
				t.Fatalf("board %d, %s: verdict %d, want %d", n, b.PointAt(i), got, want)
			}
		}
	}
	if slices.Min(seen[:]) < 100 {
		t.Errorf("some verdicts are hardly tested: %v", seen)
	}
}
