package gomoku

import (
	"math/bits"

	"github.com/arcade/arcade/x/game"
)

// maxJudgements bounds the further points judged for one move, since whether a
// three is real is a recursive question. Any point after that counts as allowed.
const maxJudgements = 128

// verdict is what renju says of a black stone.
type verdict uint8

const (
	allowed verdict = iota
	makesFive
	foulSix
	foulFours
	foulThrees
)

var foulReasons = [...]string{
	foulSix:    "black's foul of six or more in a row",
	foulFours:  "black's foul of two fours",
	foulThrees: "black's foul of two threes",
}

func (v verdict) foul() bool { return v >= foulSix }

var directions = [...]game.Point{{Column: 1}, {Row: 1}, {Row: 1, Column: 1}, {Row: 1, Column: -1}}

// reach is how far a stone's line matters: four cells for a five, and one more to
// tell it from a six.
const reach = 5

func along(p, direction game.Point, steps int) game.Point {
	return game.Point{Row: p.Row + steps*direction.Row, Column: p.Column + steps*direction.Column}
}

// line is the cells within reach of a stone in one direction. The stone is bit reach.
type line struct{ own, empty uint16 }

// ends returns the nearest bit on each side of the stone that is not its colour.
// They are -1 and 2×reach+1 where the row runs out of the line.
func (l line) ends() [2]int {
	return [2]int{
		reach - bits.LeadingZeros16(^(l.own << (15 - reach))),
		reach + bits.TrailingZeros16(^(l.own >> reach)),
	}
}

// length counts the unbroken row through the stone.
func (l line) length() int {
	ends := l.ends()
	return ends[1] - ends[0] - 1
}

// with adds a stone, if that cell is empty.
func (l line) with(bit int) (line, bool) {
	if bit < 0 || l.empty>>bit&1 == 0 {
		return l, false
	}
	return line{l.own | 1<<bit, l.empty &^ (1 << bit)}, true
}

// fivePoints counts the cells that would make the row exactly five.
func (l line) fivePoints() (count int) {
	for _, end := range l.ends() {
		if longer, ok := l.with(end); ok && longer.length() == 5 {
			count++
		}
	}
	return count
}

func (l line) openFour() bool { return l.length() == 4 && l.fivePoints() == 2 }

// referee judges black's stones. It tries stones on cells, and takes them off again.
type referee struct {
	cells  []game.Side
	size   int
	budget int
}

func (r *referee) line(p, direction game.Point) line {
	l := line{own: 1 << reach}
	for bit := range 2*reach + 1 {
		q := along(p, direction, bit-reach)
		if bit == reach || uint(q.Row) >= uint(r.size) || uint(q.Column) >= uint(r.size) {
			continue
		}
		switch r.cells[q.Row*r.size+q.Column] {
		case black:
			l.own |= 1 << bit
		case game.Empty:
			l.empty |= 1 << bit
		}
	}
	return l
}

// judge returns the verdict on a black stone on p, whether or not it is there yet.
func (r *referee) judge(p game.Point) verdict {
	var (
		// fourPoints holds for each direction the steps from p to the points that
		// would make an open four, or 0.
		fourPoints    [len(directions)][2]int
		fours, threes int
		six           bool
	)
	for d, direction := range directions {
		l := r.line(p, direction)
		switch length := l.length(); {
		case bits.OnesCount16(l.own) < 3:
		case length == 5:
			return makesFive
		case length > 5:
			six = true
		case l.openFour():
			fours++
		default:
			fours += l.fivePoints()
			for i, end := range l.ends() {
				if longer, ok := l.with(end); ok && longer.openFour() {
					fourPoints[d][i] = end - reach
				}
			}
			if fourPoints[d] != [2]int{} {
				threes++
			}
		}
	}
	switch {
	case six:
		return foulSix
	case fours >= 2:
		return foulFours
	case threes >= 2 && r.twoRealThrees(p, fourPoints, threes):
		return foulThrees
	}
	return allowed
}

func (r *referee) twoRealThrees(p game.Point, fourPoints [len(directions)][2]int, unjudged int) bool {
	cell := &r.cells[p.Row*r.size+p.Column]
	before := *cell
	*cell = black
	found := 0
	for d, points := range fourPoints {
		if points == [2]int{} || found == 2 || found+unjudged < 2 {
			continue
		}
		unjudged--
		for _, steps := range points {
			if steps != 0 && r.allows(along(p, directions[d], steps)) {
				found++
				break
			}
		}
	}
	*cell = before
	return found == 2
}

// allows reports whether a black stone on p is neither a five nor a foul.
func (r *referee) allows(p game.Point) bool {
	if r.budget == 0 {
		return true
	}
	r.budget--
	return r.judge(p) == allowed
}
