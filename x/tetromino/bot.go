package tetromino

import (
	"math"
	"math/bits"
	"slices"

	"github.com/arcade/arcade/x/game"
)

// botPause is the ticks between steering a piece and dropping it, so that a
// replay can be followed. It is shorter than lockDelay.
const botPause = 24

func newBot() func(game.Run) []game.Input {
	steered, waited := -1, 0
	return func(playing game.Run) []game.Input {
		r := playing.(*run)
		if steered != r.pieces {
			steered, waited = r.pieces, 0
			return plan(&r.well, r.piece)
		}
		if waited++; waited >= botPause {
			return []game.Input{hardDrop}
		}
		return nil
	}
}

// plan returns the turns and moves that lead to the best place to drop p from.
func plan(w *well, p piece) []game.Input {
	var (
		bestTurns       []game.Input
		bestMove        game.Input
		bestSteps, best = 0, math.MinInt
	)
	for _, turns := range [...][]game.Input{nil, {turnRight}, {turnLeft}, {turnRight, turnRight}} {
		turned := p
		for _, turn := range turns {
			direction := clockwise
			if turn == turnLeft {
				direction = anticlockwise
			}
			if q, ok := w.turned(turned, direction); ok {
				turned = q
			}
		}
		for move, dx := range [...]int{moveLeft: -1, moveRight: 1} {
			for steps := 0; w.fits(turned.moved(steps*dx, 0)); steps++ {
				if value := merit(*w, w.dropped(turned.moved(steps*dx, 0))); value > best {
					best, bestTurns, bestMove, bestSteps = value, turns, game.Input(move), steps
				}
			}
		}
	}
	return slices.Concat(bestTurns, slices.Repeat([]game.Input{bestMove}, bestSteps))
}

// merit prefers a stack that is low and smooth, without holes or deep shafts.
func merit(w well, p piece) int {
	w.add(p)
	cleared := w.clear()
	var (
		across, upward, holes, shafts int
		covered, shaft, deepShaft     uint32
		above                         = w.walls
	)
	for y := maxRows - 1; y >= 0; y-- {
		row := w.rows[y]
		if row == w.walls && covered == 0 {
			across += 2
			continue
		}
		across += bits.OnesCount32(row ^ bits.RotateLeft32(row, 1))
		upward += bits.OnesCount32(row ^ above)
		holes += bits.OnesCount32(covered &^ row)
		narrow := ^row & (row << 1) & (row >> 1)
		shafts += bits.OnesCount32(narrow) + bits.OnesCount32(narrow&shaft) + 2*bits.OnesCount32(narrow&deepShaft)
		shaft, deepShaft = narrow, narrow&shaft
		covered, above = covered|row, row
	}
	upward += bits.OnesCount32(^above)
	return 7*cleared - 4*(p.bottom()+p.y+p.form().top) - 6*across - 18*upward - 16*holes - 7*shafts
}
