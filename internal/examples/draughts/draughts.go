// Package draughts is English draughts, as an example for docs/adding-a-game.md.
package draughts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arcade/arcade/x/game"
)

const (
	size = 8
	// A man has its player's number, and a king that number and two.
	crown = 2
	// quietLimit is how many moves in a row without a capture or a man's move draw the game.
	quietLimit = 80
)

// Game returns the rules, for a chain's list of games.
func Game() game.Game {
	english := game.BoardMode{
		Name: "english", Summary: "8×8, and captures are compulsory",
		Rows: size, Columns: size, Chequered: true,
		Pieces: []game.Tile{
			{Name: "red", Glyph: "●", Shape: game.Disc, Color: "#a8201a"},
			{Name: "white", Glyph: "○", Shape: game.Disc, Color: "#f4f1ea"},
			{Name: "red king", Glyph: "◆", Shape: game.Disc, Color: "#a8201a", Text: "K"},
			{Name: "white king", Glyph: "◇", Shape: game.Disc, Color: "#f4f1ea", Text: "K"},
		},
		Setup: setup, Play: play, Legal: legal, Bot: greedy,
		// The one byte counts the quiet moves.
		StateBytes: 1,
		// Play lists the moves of both sides.
		Work: 30_000,
	}
	return game.Game{
		Name: "draughts", Aliases: []string{"checkers"}, Title: "Draughts",
		Help: "Men step diagonally forward, and capture by jumping, which they must. A man that reaches the far " +
			"row is a king, and goes backward too. Whoever cannot move loses. A move is such as c6-d5 or c6xe4xc2.",
		Rules:  1,
		Boards: []game.BoardMode{english},
		Runs:   []game.RunMode{english.Versus(game.Opponent{Move: greedy, Work: 200_000})},
	}
}

func setup(b *game.Board) {
	for i := range b.Cells {
		switch p := b.PointAt(i); {
		case (p.Row+p.Column)%2 == 0:
		case p.Row < 3:
			b.Set(p, game.Second)
		case p.Row >= size-3:
			b.Set(p, game.First)
		}
	}
}

// path is the cells on which a piece stands during a move.
type path []game.Point

func (p path) captures() bool { return (p[1].Row-p[0].Row)%2 == 0 }

// String names the cells in order, which is how screens know to offer them.
func (p path) String() string {
	names := make([]string, len(p))
	for i, cell := range p {
		names[i] = cell.String()
	}
	if p.captures() {
		return strings.Join(names, "x")
	}
	return strings.Join(names, "-")
}

func legal(b *game.Board) (moves []string) {
	for _, p := range paths(b, b.Turn()) {
		moves = append(moves, p.String())
	}
	return moves
}

func play(b *game.Board, move string) (string, error) {
	// Rules never use strings.ToLower on what may not be ASCII: its tables change with Go.
	if len(move) < len("a1-b2") || strings.ContainsFunc(move, func(c rune) bool { return c > '~' }) {
		return "", fmt.Errorf("%q is not a move such as c6-d5", move)
	}
	me := b.Turn()
	possible := paths(b, me)
	i := slices.IndexFunc(possible, func(p path) bool { return strings.EqualFold(p.String(), move) })
	if i < 0 {
		return "", fmt.Errorf("%q is none of %s", move, strings.Join(legal(b), ", "))
	}
	carryOut(b, possible[i])
	if len(paths(b, me.Other())) == 0 {
		b.Win(me, "leaving no move", nil)
	} else if b.State[0] == quietLimit {
		b.Tie("forty moves without progress")
	}
	return possible[i].String(), nil
}

func carryOut(b *game.Board, p path) {
	piece, end := b.At(p[0]), p[len(p)-1]
	b.Set(p[0], game.Empty)
	for i := 1; i < len(p) && p.captures(); i++ {
		b.Set(between(p[i-1], p[i]), game.Empty)
	}
	if b.State[0]++; p.captures() || piece <= crown {
		b.State[0] = 0
	}
	if piece <= crown && (end.Row == 0 || end.Row == size-1) {
		piece += crown
	}
	b.Set(end, piece)
}

func between(a, b game.Point) game.Point {
	return game.Point{Row: (a.Row + b.Row) / 2, Column: (a.Column + b.Column) / 2}
}

func belongsTo(piece, player game.Side) bool { return piece == player || piece == player+crown }

var diagonals = []game.Point{{Row: -1, Column: -1}, {Row: -1, Column: 1}, {Row: 1, Column: -1}, {Row: 1, Column: 1}}

func directions(piece game.Side) []game.Point {
	switch piece {
	case game.First:
		return diagonals[:2]
	case game.Second:
		return diagonals[2:]
	}
	return diagonals
}

// paths returns a player's captures, or if there is none their steps.
func paths(b *game.Board, player game.Side) []path {
	var steps, captures []path
	for i, piece := range b.Cells {
		if !belongsTo(piece, player) {
			continue
		}
		from := b.PointAt(i)
		captures = append(captures, jumps(b, player, path{from}, nil)...)
		for _, d := range directions(piece) {
			if to := (game.Point{Row: from.Row + d.Row, Column: from.Column + d.Column}); b.Holds(to) && b.At(to) == game.Empty {
				steps = append(steps, path{from, to})
			}
		}
	}
	if captures != nil {
		return captures
	}
	return steps
}

// jumps returns every way to finish a capture that has come this far.
func jumps(b *game.Board, player game.Side, sofar path, taken []game.Point) (finished []path) {
	from := sofar[len(sofar)-1]
	for _, d := range directions(b.At(sofar[0])) {
		to := game.Point{Row: from.Row + 2*d.Row, Column: from.Column + 2*d.Column}
		over, free := between(from, to), b.Holds(to) && (b.At(to) == game.Empty || to == sofar[0])
		if free && belongsTo(b.At(over), player.Other()) && !slices.Contains(taken, over) {
			finished = append(finished, jumps(b, player, append(slices.Clip(sofar), to), append(slices.Clip(taken), over))...)
		}
	}
	if finished == nil && len(sofar) > 1 {
		return []path{sofar}
	}
	return finished
}

// greedy takes as much as it can.
func greedy(b *game.Board, chance *game.Rand) string {
	possible := paths(b, b.Turn())
	longest := len(slices.MaxFunc(possible, func(p, q path) int { return len(p) - len(q) }))
	possible = slices.DeleteFunc(possible, func(p path) bool { return len(p) < longest })
	return possible[chance.Below(len(possible))].String()
}
