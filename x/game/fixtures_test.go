package game_test

import (
	"fmt"
	"time"

	"github.com/arcade/arcade/x/game"
)

// connectFour is a game as an outsider writes it: a Play function and nothing else.
func connectFour() game.Game {
	mode := game.BoardMode{Name: "classic", Rows: 6, Columns: 7, Play: drop}
	return game.Game{
		Name: "connect4", Title: "Connect Four", Help: "Four in a row wins.", Rules: 1,
		Boards: []game.BoardMode{mode}, Runs: []game.RunMode{mode.Versus(game.Opponent{})},
	}
}

// drop takes a column's letter, or any cell of it.
func drop(b *game.Board, move string) (string, error) {
	if len(move) == 1 {
		move += "1"
	}
	p, err := b.Parse(move)
	if err != nil {
		return "", err
	}
	column := p.String()[:1]
	for p.Row = b.Mode.Rows - 1; b.At(p) != game.Empty; {
		p.Row--
	}
	if !b.Holds(p) {
		return "", fmt.Errorf("column %s is full", column)
	}
	b.Set(p, b.Turn())
	if lines := b.Lines(p, 4); lines != nil {
		b.Win(b.Turn(), "four in a row", lines[0])
	} else if b.Full() {
		b.Tie("a full board")
	}
	return column, nil
}

// tally is a run whose score depends on every input and its tick. Input 2 ends it.
type tally struct {
	score uint64
	over  bool
}

func tallyMode() *game.RunMode {
	return &game.RunMode{
		Name: "tally", Tick: time.Second, MaxTicks: 100_000, Inputs: 3, TickWork: 10, InputWork: 10,
		Start: func(game.Seed) game.Run { return &tally{} },
	}
}

func (t *tally) Step(inputs []game.Input) error {
	t.score = 3*t.score + 1
	for _, input := range inputs {
		t.score += uint64(input) + 1
		t.over = t.over || input == 2
	}
	return nil
}

func (t *tally) Over() bool      { return t.over }
func (t *tally) Score() uint64   { return t.score }
func (t *tally) View() game.View { return game.View{} }
func (t *tally) Clone() game.Run { return new(*t) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
