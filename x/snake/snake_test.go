package snake

import (
	"slices"
	"testing"

	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/game/gametest"
)

func TestConformance(t *testing.T) { gametest.Run(t, Game()) }

func at(x, y int) int { return y*columns + x }

// lying returns a snake on the given cells, tail first, with its food far away.
func lying(heading game.Input, body ...int) *run {
	r := &run{heading: heading, food: cells - 1}
	for _, cell := range body {
		r.push(cell)
	}
	return r
}

func TestSteering(t *testing.T) {
	upwards := []int{at(5, 7), at(5, 6), at(5, 5)}
	for name, c := range map[string]struct {
		snake *run
		keys  []game.Input
		heads []int
		over  bool
	}{
		"the start":                 {start(game.Seed{}), nil, []int{at(3, 0), at(4, 0)}, false},
		"two turns in a tick":       {lying(up, upwards...), []game.Input{left, down}, []int{at(4, 5), at(4, 6)}, false},
		"straight back":             {lying(up, upwards...), []game.Input{down}, []int{at(5, 4), at(5, 3)}, false},
		"back from a waiting turn":  {lying(up, upwards...), []game.Input{left, right}, []int{at(4, 5), at(3, 5)}, false},
		"a held key delays no turn": {lying(up, upwards...), []game.Input{up, up, up, up, left}, []int{at(4, 5)}, false},
		"into the tail's cell":      {lying(left, at(1, 1), at(2, 1), at(2, 2), at(1, 2)), []game.Input{up}, []int{at(1, 1)}, false},
		"into the body":             {lying(left, at(0, 1), at(1, 1), at(2, 1), at(2, 2), at(1, 2)), []game.Input{up}, []int{at(1, 2)}, true},
		"into the top wall":         {start(game.Seed{}), []game.Input{up}, []int{at(2, 0)}, true},
		"no wrapping at the side":   {lying(right, at(29, 3), at(30, 3), at(31, 3)), nil, []int{at(31, 3)}, true},
	} {
		var heads []int
		for keys := c.keys; len(heads) < len(c.heads); keys = nil {
			if err := c.snake.Step(keys); err != nil {
				t.Fatal(err)
			}
			heads = append(heads, c.snake.head())
		}
		if !slices.Equal(heads, c.heads) || c.snake.Over() != c.over {
			t.Errorf("%s: the head visits %v, want %v; over is %v", name, heads, c.heads, c.snake.Over())
		}
	}
}

func TestFoodIsTheDrawnFreeCell(t *testing.T) {
	r, chance := start(game.Seed{7}), game.NewRand(game.Seed{7})
	for r.length < 200 {
		var free []int
		for cell := range cells {
			if !r.covers(cell) {
				free = append(free, cell)
			}
		}
		if want := free[chance.Below(len(free))]; r.food != want || r.score != uint64(10*(r.length-3)) {
			t.Fatalf("at length %d the food is on %d, want %d; the score is %d", r.length, r.food, want, r.score)
		}
		for length := r.length; r.length == length; {
			if err := r.Step(bot(r)); err != nil || r.Over() {
				t.Fatal("the bot crashed", err)
			}
		}
	}
}

func TestEatingTheLastFreeCellWins(t *testing.T) {
	for n := range 5 {
		played, err := Game().Runs[0].PlayBot(game.Seed{byte(n)})
		if err != nil {
			t.Fatal(err)
		}
		if r := played.Run(); !r.Over() || r.Score() != 6370 || r.View().Status != "the board is full: you win" {
			t.Errorf("seed %d ends with %d: %s", n, r.Score(), r.View().Status)
		}
	}
}

// BenchmarkEatingTick is the costliest tick, which TickWork must cover.
func BenchmarkEatingTick(b *testing.B) {
	r := start(game.Seed{})
	for b.Loop() {
		r.placeFood()
	}
}
