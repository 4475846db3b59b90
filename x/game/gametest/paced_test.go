package gametest_test

import (
	"errors"
	"strconv"
	"testing"

	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/game/gametest"
)

// cards deals a card each turn, from a hand that it draws in advance.
type cards struct {
	hand         [8]int
	dealt, total int
	fresh        game.Seed
	reseed       func(c *cards, seed game.Seed)
}

func (c *cards) draw(seed game.Seed, from int) {
	chance := game.NewRand(seed)
	for i := from; i < len(c.hand); i++ {
		c.hand[i] = chance.Below(10)
	}
}

func (c *cards) Step([]game.Input) error {
	if c.fresh[31] == 2 {
		return errors.New("unlucky")
	}
	c.total, c.dealt = 10*c.total+c.hand[c.dealt], c.dealt+1
	return nil
}

func (c *cards) Reseed(seed game.Seed) { c.reseed(c, seed) }
func (c *cards) Over() bool            { return c.dealt == len(c.hand) }
func (c *cards) Score() uint64         { return uint64(c.total) }
func (c *cards) Clone() game.Run       { return new(*c) }

func (c *cards) View() game.View {
	return game.View{
		Grid: game.Grid{Rows: 1, Columns: 1, Cells: []int{0}}, Tiles: []game.Tile{{Name: "table", Glyph: ".", Shape: game.Blank}},
		Status: strconv.Itoa(c.total),
	}
}

func cardGame(reseed func(*cards, game.Seed)) game.Game {
	return game.Game{Name: "cards", Title: "Cards", Help: "Take a card.", Rules: 1, Runs: []game.RunMode{{
		Name: "plain", MaxTicks: 2, Inputs: 1, InputWork: 100,
		Start: func(seed game.Seed) game.Run {
			c := &cards{reseed: reseed}
			c.draw(seed, 0)
			return c
		},
	}}}
}

func TestBrokenReseedingIsCaught(t *testing.T) {
	sound := func(c *cards, seed game.Seed) { c.draw(seed, c.dealt) }
	gametest.Run(t, cardGame(sound))
	for words, reseed := range map[string]func(*cards, game.Seed){
		"drawn but not yet shown": func(c *cards, seed game.Seed) { c.draw(seed, c.dealt+1) },
		"changed what the player sees": func(c *cards, seed game.Seed) {
			sound(c, seed)
			c.total = 0
		},
		"depends on the seed": func(c *cards, seed game.Seed) {
			sound(c, seed)
			c.fresh = seed
		},
	} {
		wantReport(t, cardGame(reseed), words)
	}
}
