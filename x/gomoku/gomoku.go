// Package gomoku is five in a row, under the freestyle, standard and renju rules, and
// with the swap2 opening.
package gomoku

import (
	"fmt"

	"github.com/arcade/arcade/x/game"
)

const (
	black = game.First
	white = game.Second
)

// variant is what the modes differ in.
type variant struct {
	name, summary string
	size          int
	// exact says for each side that six or more in a row is no win.
	exact [3]bool
	fouls bool
}

var variants = []variant{
	{name: "freestyle", summary: "five or more in a row on 20×20", size: 20},
	{name: "freestyle15", summary: "five or more in a row on 15×15", size: 15},
	{name: "standard", summary: "exactly five in a row on 15×15", size: 15, exact: [3]bool{black: true, white: true}},
	{name: "renju", summary: "15×15; black loses by two threes, two fours or six", size: 15, exact: [3]bool{black: true}, fouls: true},
}

// Game returns the rules, for a chain's list of games.
func Game() game.Game {
	g := game.Game{
		Name:  "gomoku",
		Title: "Gomoku",
		Help: "Black and white take turns to place a stone, black first. Five in a row, across, down or " +
			"diagonally, wins. Six or more wins too in freestyle, but not in standard. In renju black loses " +
			"by making six, two fours or two open threes with one stone, unless it also makes five.",
		Rules:     1,
		Formats:   []game.Format{psqFormat, sgfFormat, posFormat, recFormat, savFormat, playOKFormat},
		Relatives: []string{"swap2"},
	}
	for i := range variants {
		v := &variants[i]
		mode := game.BoardMode{
			Name: v.name, Summary: v.summary, Rows: v.size, Columns: v.size,
			Play: v.play, Legal: emptyCells, Bot: v.choose, Openings: openings[v.name], Protocol: v.gomocup(),
		}
		g.Boards = append(g.Boards, mode)
		g.Runs = append(g.Runs, mode.Versus(game.Opponent{Move: v.choose, Work: turnWork}))
	}
	return g
}

func (v *variant) play(b *game.Board, move string) (string, error) {
	p, err := b.Parse(move)
	if err != nil {
		return "", err
	}
	if b.At(p) != game.Empty {
		return "", fmt.Errorf("%s is taken", p)
	}
	b.Set(p, b.Piece(b.Turn()))
	v.settle(b, p)
	return p.String(), nil
}

// settle ends the game if the stone just placed on p does.
func (v *variant) settle(b *game.Board, p game.Point) {
	player, side := b.Turn(), b.At(p)
	long := b.Lines(p, 5)
	for _, line := range long {
		if len(line) == 5 {
			b.Win(player, "five in a row", line)
			return
		}
	}
	if long != nil && !v.exact[side] {
		b.Win(player, "six or more in a row", long[0])
		return
	}
	if v.fouls && side == black {
		r := referee{cells: b.Cells, size: v.size, budget: maxJudgements}
		if verdict := r.judge(p); verdict.foul() {
			b.Win(white, foulReasons[verdict], []game.Point{p})
			return
		}
	}
	if b.Plies+1 >= len(b.Cells) && b.Full() {
		b.Tie("a full board")
	}
}

func emptyCells(b *game.Board) []string {
	moves := make([]string, 0, len(b.Cells)-b.Plies)
	for i, side := range b.Cells {
		if side == game.Empty {
			moves = append(moves, b.PointAt(i).String())
		}
	}
	return moves
}
