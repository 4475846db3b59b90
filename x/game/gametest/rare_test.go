package gametest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/internal/examples/draughts"
	"github.com/arcade/arcade/internal/examples/othello"
	"github.com/arcade/arcade/internal/examples/twenty48"
	"github.com/arcade/arcade/x/game"
)

type collector struct {
	testing.TB
	text string
}

func (c *collector) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) + "\n" }

// reported returns the groups of a pattern that the suite's report must match.
func reported(t *testing.T, g game.Game, pattern string) []string {
	t.Helper()
	c := &collector{TB: t}
	Run(c, g)
	found := regexp.MustCompile(pattern).FindStringSubmatch(c.text)
	if found == nil {
		t.Fatalf("the suite reported %q, want %s", c.text, pattern)
	}
	return found[1:]
}

// withPlay returns a board game whose moves go through another function first.
func withPlay(g game.Game, first func(b *game.Board, move string)) game.Game {
	play := g.Boards[0].Play
	g.Runs, g.Boards[0].Play = nil, func(b *game.Board, move string) (string, error) {
		first(b, move)
		return play(b, move)
	}
	return g
}

func TestABotThatSticksOnFewSeedsIsCaughtWithItsSeed(t *testing.T) {
	g := twenty48.Game()
	mode, sound := &g.Runs[0], g.Runs[0].Bot()
	mode.Bot = func() func(game.Run) []game.Input {
		return func(run game.Run) []game.Input {
			// It forgets the way up, but only late in a good run.
			inputs := sound(run)
			if inputs[0] == 0 && run.Score() > 5000 {
				return []game.Input{2}
			}
			return inputs
		}
	}
	found := reported(t, g, `seed (\w+), the bot's run, at tick \d+ after the inputs \[[… \d]+\]: the inputs \[2\]: (the bot failed at tick \d+)`)
	named, _ := game.ParseSeed(found[0])
	if _, err := mode.PlayBot(named); named == seed(0) || err == nil || !strings.HasPrefix(err.Error(), found[1]) {
		t.Errorf("the report says %q, and that seed gives %v", found, err)
	}
}

func TestAPanicOnAMistypedMoveIsCaught(t *testing.T) {
	for name, trusts := range map[string]func(move string) bool{
		"a step's row":           func(move string) bool { return len(move) == 5 && move[2] == '-' && move[4] == '9' },
		"a second jump's column": func(move string) bool { return len(move) == 8 && move[2] == 'x' && move[5] == 'x' && move[6] > 'h' },
	} {
		g := withPlay(draughts.Game(), func(_ *game.Board, move string) {
			if trusts(move) {
				panic(name)
			}
		})
		found := reported(t, g, `seed \w+, after "(.*)": the move "(.*)": panic: `+name)
		if _, err := draughts.Game().Boards[0].Replay(strings.Fields(found[0])); err != nil || !trusts(found[1]) {
			t.Errorf("the report says %q: %v", found, err)
		}
	}
}

func TestARareDependenceOnMapOrderIsCaught(t *testing.T) {
	g := withPlay(othello.Game(), func(*game.Board, string) {})
	play := g.Boards[0].Play
	g.Boards[0].Play = func(b *game.Board, move string) (string, error) {
		logged, err := play(b, move)
		// About one game in twenty is level, and the first in a map wins it.
		if b.Outcome == game.Draw {
			for side := range map[game.Side]bool{game.First: true, game.Second: true} {
				b.Win(side, b.Reason, nil)
			}
		}
		return logged, err
	}
	found := reported(t, g, `seed \w+, after "([^"]*)".*two results`)
	if len(strings.Fields(found[0])) < 50 {
		t.Errorf("the report has the moves %q", found[0])
	}
}

type endless struct {
	game.Run
	wait func()
}

func (e endless) Step(inputs []game.Input) error {
	if e.Score() > 100 {
		e.wait()
	}
	return e.Run.Step(inputs)
}

func TestACallThatNeverReturnsIsCaught(t *testing.T) {
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = time.Second
	// Unlike a loop, this takes no processor from the other tests.
	wait := func() { select {} }

	g := withPlay(othello.Game(), func(b *game.Board, move string) {
		if b.Plies == 2 && slices.Contains(b.Legal(), move) {
			wait()
		}
	})
	reported(t, g, `seed 0, after "\w\d \w\d": the move "\w\d": the rules have not returned`)

	g = twenty48.Game()
	start := g.Runs[0].Start
	g.Runs[0].Bot, g.Runs[0].Start = nil, func(seed game.Seed) game.Run { return endless{start(seed), wait} }
	reported(t, g, `seed 0, random inputs, at tick \d+ after the inputs \[[ \d]+\]: the inputs \[\d\]: the rules have not returned`)
}

func TestStateTurnsAndWorkAreChecked(t *testing.T) {
	grows := withPlay(draughts.Game(), func(b *game.Board, move string) {
		if slices.Contains(b.Legal(), strings.ToLower(move)) {
			b.State = append(b.State, 0)
		}
	})
	reported(t, grows, "the state has 2 bytes, but StateBytes is 1")
	reported(t, withPlay(draughts.Game(), func(b *game.Board, _ string) { b.State[0]++ }), "refused, but changed the board")

	g := othello.Game()
	g.Runs, g.Boards[0].Turn = nil, func(b *game.Board) game.Side { return game.First + game.Side(b.Plies) }
	reported(t, g, "the turn of player 3")

	g = draughts.Game()
	g.Runs, g.Boards = []game.RunMode{g.Boards[0].Versus(game.Opponent{})}, nil
	reported(t, g, "work is spent before the game ends")
}
