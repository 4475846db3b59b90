// Package twenty48 is the sliding game 2048, as an example for docs/adding-a-game.md.
package twenty48

import (
	"errors"
	"strconv"

	"github.com/arcade/arcade/x/game"
)

const size = 4

const (
	up game.Input = iota
	right
	down
	left
)

// Game returns the rules, for a chain's list of games.
func Game() game.Game {
	return game.Game{
		Name: "2048", Title: "2048",
		Help:  "Slide all tiles one way. Two equal tiles that meet become their sum, which you score. It ends when nothing can move.",
		Rules: 1,
		Runs: []game.RunMode{{
			Name: "classic", Summary: "on 4×4, until nothing moves",
			// With no Tick the game waits for each input.
			MaxTicks: 50_000, Inputs: 4, InputWork: 2_000,
			Keys: []game.Key{
				{Names: []string{"up", "w"}, Label: "up", Input: up},
				{Names: []string{"right", "d"}, Label: "right", Input: right},
				{Names: []string{"down", "s"}, Label: "down", Input: down},
				{Names: []string{"left", "a"}, Label: "left", Input: left},
			},
			Start: start,
			Bot:   func() func(game.Run) []game.Input { return corner },
		}},
	}
}

// grid holds the power of two on each cell, or 0. That is also the index of its tile.
type grid [size * size]int

type run struct {
	cells  grid
	score  uint64
	chance game.Rand
}

func start(seed game.Seed) game.Run {
	r := &run{chance: game.NewRand(seed)}
	r.addTile()
	r.addTile()
	return r
}

func (r *run) addTile() {
	var free []int
	for cell, power := range r.cells {
		if power == 0 {
			free = append(free, cell)
		}
	}
	cell := free[r.chance.Below(len(free))]
	if r.cells[cell] = 1; r.chance.Below(10) == 0 {
		r.cells[cell] = 2
	}
}

// slide returns the grid after an input, and the points that it gives.
func (g grid) slide(towards game.Input) (after grid, points uint64) {
	for line := range size {
		// at counts cells from the wall that the tiles move to.
		at := func(n int) int {
			return [...]int{up: n*size + line, right: line*size + size - 1 - n, down: (size-1-n)*size + line, left: line*size + n}[towards]
		}
		filled, mergeable := 0, false
		for n := range size {
			switch power := g[at(n)]; {
			case power == 0:
			case mergeable && after[at(filled-1)] == power:
				after[at(filled-1)]++
				points, mergeable = points+2<<power, false
			default:
				after[at(filled)] = power
				filled, mergeable = filled+1, true
			}
		}
	}
	return after, points
}

func (r *run) Step(inputs []game.Input) error {
	after, points := r.cells.slide(inputs[0])
	if after == r.cells {
		return errors.New("nothing moves that way")
	}
	r.cells, r.score = after, r.score+points
	r.addTile()
	return nil
}

func (r *run) Over() bool      { return corner(r) == nil }
func (r *run) Score() uint64   { return r.score }
func (r *run) Clone() game.Run { return new(*r) }

// Reseed lets a contest draw each tile only after the slide before it is on the chain.
func (r *run) Reseed(seed game.Seed) { r.chance = game.NewRand(seed) }

func (r *run) View() game.View {
	cells := r.cells
	view := game.View{Grid: game.Grid{Rows: size, Columns: size, Cells: cells[:]}, Tiles: tiles}
	if r.Over() {
		view.Status = "nothing moves"
	}
	return view
}

var tiles = func() []game.Tile {
	colours := []string{"#cfe3d8", "#a5d1bd", "#72b9a5", "#3f9c94", "#2d7d92", "#34609a", "#5a54a4", "#8a4fa0", "#b84c86", "#dc5c5c", "#e9a23b"}
	all := []game.Tile{{Name: "empty", Glyph: "·", Shape: game.Blank}}
	// Sixteen cells can hold no more than 2 to the 17th.
	for power := 1; power <= size*size+1; power++ {
		number := strconv.Itoa(1 << power)
		all = append(all, game.Tile{Name: number, Text: number, Shape: game.Square, Color: colours[min(power, len(colours))-1]})
	}
	return all
}()

// corner is the bot. It gathers its tiles at the bottom left.
func corner(playing game.Run) []game.Input {
	cells := playing.(*run).cells
	for _, towards := range []game.Input{down, left, right, up} {
		if after, _ := cells.slide(towards); after != cells {
			return []game.Input{towards}
		}
	}
	return nil
}
