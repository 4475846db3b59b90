package snake

import "github.com/arcade/arcade/x/game"

// tailMargin is the room that a short cut leaves before the tail, for growing.
const tailMargin = 8

// bot follows a tour of every cell, which can never meet the body, and takes
// short cuts towards the food while the snake is short.
func bot(playing game.Run) []game.Input {
	r := playing.(*run)
	ahead := func(cell int) int { return (tourPlace(cell) - tourPlace(r.head()) + cells) % cells }
	limit := 1
	if r.length < cells/2 {
		limit = max(1, min(ahead(r.food), ahead(r.segment(0))-tailMargin))
	}
	best, gain := r.heading, 0
	for direction := range inputs {
		next := neighbour(r.head(), direction)
		if next != nowhere && ahead(next) > gain && ahead(next) <= limit {
			best, gain = direction, ahead(next)
		}
	}
	if best == r.heading {
		return nil
	}
	return []game.Input{best}
}

// tourPlace numbers the cells along the tour: to and fro down the board, and back
// up the first column.
func tourPlace(cell int) int {
	x, y := cell%columns, cell/columns
	switch {
	case x == 0:
		return cells - 1 - y
	case y%2 == 0:
		return y*(columns-1) + x - 1
	default:
		return y*(columns-1) + columns - 1 - x
	}
}
