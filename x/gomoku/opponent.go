package gomoku

import (
	"slices"

	"github.com/arcade/arcade/x/game"
)

// The opponent is replayed by validators, so all its work is counted and bounded.
const (
	// turnWork bounds a move and the computer's reply, in nanoseconds.
	turnWork = 500_000
	// attackFours and defenceFours bound the fours tried in looking for its own
	// forced win and for the other side's.
	attackFours  = 32
	defenceFours = 64
	// shortlist is how many of the best-looking cells are checked for safety.
	shortlist = 12
	// foulChecks bounds the points judged under renju.
	foulChecks = 256
)

const nowhere = -1

var shapeValue = [five + 1]int{two: 2, openTwo: 9, three: 10, openThree: 36, four: 24, openFour: 2000, five: 20000}

type search struct {
	*field
	fouls   bool
	referee referee
	fours   int
}

// choose wins, blocks a five, starts a win by fours, or else plays the
// best-looking cell that leaves the other side no win by fours.
func (v *variant) choose(b *game.Board, chance *game.Rand) string {
	s := search{field: newField(v, b), fouls: v.fouls}
	s.referee = referee{cells: s.cells, size: v.size, budget: foulChecks}
	first := chance.Below(len(b.Cells))
	if b.Plies == 0 {
		return game.Point{Row: v.size / 2, Column: v.size / 2}.String()
	}
	return b.PointAt(s.choose(b.Piece(b.Turn()), first)).String()
}

func (s *search) choose(me game.Side, first int) int {
	for _, side := range [...]game.Side{me, me.Other()} {
		for cell, stone := range s.cells {
			if stone == game.Empty && s.best(cell, side) == five {
				return cell
			}
		}
	}
	s.fours = attackFours
	if cell := s.winByFours(me, nowhere); cell != nowhere {
		return cell
	}
	s.fours = defenceFours
	candidates := s.rank(me, first)
	for _, c := range candidates {
		if c.value >= 0 && s.safe(c.cell, me) {
			return c.cell
		}
	}
	return candidates[0].cell
}

type candidate struct{ cell, value int }

// rank returns the shortlist, best first. Among equals the cell that comes
// sooner after first, row by row and wrapping round, is ahead.
func (s *search) rank(me game.Side, first int) []candidate {
	ranked := make([]candidate, 0, shortlist+1)
	for i := range s.cells {
		c := candidate{cell: (first + i) % len(s.cells), value: -1}
		if s.cells[c.cell] != game.Empty {
			continue
		}
		if !s.forbidden(c.cell, me) {
			c.value = 5*s.value(c.cell, me) + s.neighbours(c.cell)
			if !s.forbidden(c.cell, me.Other()) {
				c.value += 4 * s.value(c.cell, me.Other())
			}
		}
		at := len(ranked)
		for at > 0 && ranked[at-1].value < c.value {
			at--
		}
		ranked = slices.Insert(ranked, at, c)
		ranked = ranked[:min(len(ranked), shortlist)]
	}
	return ranked
}

func (s *search) value(cell int, side game.Side) (value int) {
	counts := s.count(cell, side)
	for shape, count := range counts {
		value += int(count) * shapeValue[shape]
	}
	switch {
	case counts[four] >= 2:
		value += 2000
	case counts[four] == 1 && counts[openThree] >= 1:
		value += 800
	case counts[openThree] >= 2:
		value += 300
	}
	return value
}

func (s *search) neighbours(cell int) (stones int) {
	for d := range directions {
		step, back, ahead := s.span(cell, d)
		if back > 0 && s.cells[cell-step] != game.Empty {
			stones++
		}
		if ahead > 0 && s.cells[cell+step] != game.Empty {
			stones++
		}
	}
	return stones
}

// forbidden asks the referee only where the shapes could make a foul.
func (s *search) forbidden(cell int, side game.Side) bool {
	if !s.fouls || side != black {
		return false
	}
	c := s.count(cell, side)
	if c[five] > 0 || c[overline]+c[openFour] == 0 && c[four] < 2 && c[openThree] < 2 {
		return false
	}
	return !s.referee.allows(game.Point{Row: cell / s.size, Column: cell % s.size})
}

// safe reports whether the other side has no win by fours after a stone on cell.
// A four only puts the question off, so it is judged with its forced answer.
func (s *search) safe(cell int, me game.Side) bool {
	s.place(cell, me)
	defer s.lift(cell)
	if block, count := s.threats(cell); count > 0 {
		s.place(block, me.Other())
		defer s.lift(block)
		if _, count := s.threats(block); count > 0 {
			return false
		}
	}
	return s.winByFours(me.Other(), nowhere) == nowhere
}

// winByFours returns the cell that starts an unbroken series of fours ending in a
// win for side. If forced is a cell, the other side would win there.
func (s *search) winByFours(side game.Side, forced int) int {
	fours := make([]int, 0, 32)
	for cell, stone := range s.cells {
		if stone != game.Empty || forced != nowhere && cell != forced {
			continue
		}
		best := s.best(cell, side)
		if best < four || s.forbidden(cell, side) {
			continue
		}
		if best > four || s.count(cell, side)[four] >= 2 {
			return cell
		}
		fours = append(fours, cell)
	}
	for _, cell := range fours {
		if s.fours == 0 {
			break
		}
		s.fours--
		if s.fourWins(cell, side) {
			return cell
		}
	}
	return nowhere
}

func (s *search) fourWins(cell int, side game.Side) bool {
	s.place(cell, side)
	defer s.lift(cell)
	block, _ := s.threats(cell)
	if s.forbidden(block, side.Other()) {
		return true
	}
	s.place(block, side.Other())
	defer s.lift(block)
	forced, count := s.threats(block)
	return count < 2 && s.winByFours(side, forced) != nowhere
}
