// Package snake is the game in which a snake grows by eating, and must not hit a
// wall or itself.
package snake

import (
	"math/bits"
	"strconv"
	"time"

	"github.com/arcade/arcade/x/game"
)

const (
	columns   = 32
	rows      = 20
	cells     = columns * rows
	foodScore = 10
	// maxTurns is how many turns can wait for their ticks.
	maxTurns = 3
	// maxTicks is enough to fill the board, and over two hours of the fast mode.
	maxTicks = 100_000
)

// The inputs are the directions, clockwise.
const (
	up game.Input = iota
	right
	down
	left
	inputs
)

// Game returns the rules, for a chain's list of games.
func Game() game.Game {
	return game.Game{
		Name:  "snake",
		Title: "Snake",
		Help: "Steer the snake to the food. Each bite gives 10 points and one more segment. " +
			"A wall or the snake's own body ends the run, and filling the board wins it.",
		Rules: 1,
		Runs: []game.RunMode{
			mode("classic", "a step every 300 ms", 300*time.Millisecond),
			mode("fast", "a step every 100 ms", 100*time.Millisecond),
		},
	}
}

func mode(name, summary string, tick time.Duration) game.RunMode {
	return game.RunMode{
		Name: name, Summary: summary, Tick: tick, MaxTicks: maxTicks, Inputs: int(inputs),
		Keys: []game.Key{
			{Names: []string{"up", "w"}, Label: "up", Input: up},
			{Names: []string{"down", "s"}, Label: "down", Input: down},
			{Names: []string{"left", "a"}, Label: "left", Input: left},
			{Names: []string{"right", "d"}, Label: "right", Input: right},
		},
		TickWork:  300,
		InputWork: 50,
		Start:     func(seed game.Seed) game.Run { return start(seed) },
		Bot:       func() func(game.Run) []game.Input { return bot },
	}
}

// A cell is y×columns + x.
const nowhere = -1

type run struct {
	// body is a ring of length cells that starts at tail.
	body         [cells]uint16
	tail, length int
	// taken has bit x of row y set under the snake.
	taken   [rows]uint32
	heading game.Input
	turns   [maxTurns]game.Input
	waiting int
	food    int
	score   uint64
	// ending says what ended the run.
	ending string
	chance game.Rand
}

func start(seed game.Seed) *run {
	r := &run{heading: right, chance: game.NewRand(seed)}
	for cell := range 3 {
		r.push(cell)
	}
	r.placeFood()
	return r
}

func (r *run) segment(fromTail int) int { return int(r.body[(r.tail+fromTail)%cells]) }

func (r *run) head() int { return r.segment(r.length - 1) }

func (r *run) covers(cell int) bool { return r.taken[cell/columns]>>(cell%columns)&1 != 0 }

func (r *run) push(cell int) {
	r.body[(r.tail+r.length)%cells] = uint16(cell)
	r.length++
	r.taken[cell/columns] |= 1 << (cell % columns)
}

func (r *run) pop() {
	cell := r.segment(0)
	r.taken[cell/columns] &^= 1 << (cell % columns)
	r.tail = (r.tail + 1) % cells
	r.length--
}

// placeFood draws one of the free cells, counted row by row.
func (r *run) placeFood() {
	if r.length == cells {
		r.food, r.ending = nowhere, "the board is full: you win"
		return
	}
	skip := r.chance.Below(cells - r.length)
	for y, taken := range r.taken {
		free := ^taken
		if count := bits.OnesCount32(free); skip >= count {
			skip -= count
			continue
		}
		for range skip {
			free &= free - 1
		}
		r.food = y*columns + bits.TrailingZeros32(free)
		return
	}
}

// neighbour returns the next cell in a direction, or nowhere at a wall.
func neighbour(cell int, direction game.Input) int {
	x, y := cell%columns, cell/columns
	switch {
	case direction == up && y > 0:
		return cell - columns
	case direction == right && x < columns-1:
		return cell + 1
	case direction == down && y < rows-1:
		return cell + columns
	case direction == left && x > 0:
		return cell - 1
	}
	return nowhere
}

// steer queues a turn, judged against the way the snake will last have moved by then.
func (r *run) steer(direction game.Input) {
	last := r.heading
	if r.waiting > 0 {
		last = r.turns[r.waiting-1]
	}
	if direction < inputs && direction%2 != last%2 && r.waiting < maxTurns {
		r.turns[r.waiting] = direction
		r.waiting++
	}
}

func (r *run) Step(directions []game.Input) error {
	for _, direction := range directions {
		r.steer(direction)
	}
	if r.waiting > 0 {
		r.heading = r.turns[0]
		copy(r.turns[:], r.turns[1:])
		r.waiting--
	}
	switch next := neighbour(r.head(), r.heading); {
	case next == nowhere:
		r.ending = "the snake hit the wall"
	case next == r.food:
		r.push(next)
		r.score += foodScore
		r.placeFood()
	case r.covers(next) && next != r.segment(0):
		r.ending = "the snake bit itself"
	default:
		r.pop()
		r.push(next)
	}
	return nil
}

// Reseed has nothing to draw again, since the food is in sight.
func (r *run) Reseed(seed game.Seed) { r.chance = game.NewRand(seed) }

func (r *run) Over() bool { return r.ending != "" }

func (r *run) Score() uint64 { return r.score }

func (r *run) Clone() game.Run {
	clone := *r
	return &clone
}

// The values of a view's cells.
const (
	bodyTile = iota + 1
	headTile
	foodTile
)

func (r *run) View() game.View {
	grid := game.Grid{Rows: rows, Columns: columns, Cells: make([]int, cells)}
	for i := range r.length {
		grid.Cells[r.segment(i)] = bodyTile
	}
	grid.Cells[r.head()] = headTile
	if r.food != nowhere {
		grid.Cells[r.food] = foodTile
	}
	return game.View{
		Grid: grid,
		Tiles: []game.Tile{
			{Name: "empty", Glyph: " ", Shape: game.Blank},
			bodyTile: {Name: "snake", Glyph: "▓▓", Shape: game.Square, Color: "#2fa84f"},
			headTile: {Name: "head", Glyph: "██", Shape: game.Square, Color: "#5fd97a"},
			foodTile: {Name: "food", Glyph: "()", Shape: game.Disc, Color: "#e5484d"},
		},
		Panels: []game.Panel{
			{Label: "Score", Text: strconv.FormatUint(r.score, 10)},
			{Label: "Length", Text: strconv.Itoa(r.length)},
		},
		Status: r.ending,
	}
}
