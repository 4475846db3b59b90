// Package othello is Othello, as an example for docs/adding-a-game.md.
package othello

import (
	"errors"
	"fmt"

	"github.com/arcade/arcade/x/game"
)

const (
	size = 8
	// pass names no cell, so screens show it as a button.
	pass = "pass"
)

// Game returns the rules, for a chain's list of games.
func Game() game.Game {
	classic := game.BoardMode{
		Name: "classic", Summary: "8×8, and the most discs win", Rows: size, Columns: size,
		Setup: setup, Play: play, Legal: legal, Bot: greedy,
	}
	return game.Game{
		Name: "othello", Aliases: []string{"reversi"}, Title: "Othello",
		Help: "Place a disc so that it encloses a row of the other colour, which then turns over. " +
			"Whoever cannot must pass. When neither can, the most discs win.",
		Rules:  1,
		Boards: []game.BoardMode{classic},
		Runs:   []game.RunMode{classic.Versus(game.Opponent{Move: greedy, Work: 100_000})},
	}
}

func setup(b *game.Board) {
	b.Set(game.Point{Row: 3, Column: 3}, game.Second)
	b.Set(game.Point{Row: 4, Column: 4}, game.Second)
	b.Set(game.Point{Row: 3, Column: 4}, game.First)
	b.Set(game.Point{Row: 4, Column: 3}, game.First)
}

func play(b *game.Board, move string) (string, error) {
	me := b.Turn()
	if move == pass {
		if canPlace(b, me) {
			return "", errors.New("only a player who cannot place a disc may pass")
		}
		return pass, nil
	}
	cell, err := b.Parse(move)
	if err != nil {
		return "", err
	}
	turned := enclosed(b, cell, me)
	if turned == nil {
		return "", fmt.Errorf("a disc on %s would turn nothing over", cell)
	}
	for _, p := range append(turned, cell) {
		b.Set(p, me)
	}
	if !canPlace(b, me.Other()) && !canPlace(b, me) {
		var discs [3]uint32
		for _, side := range b.Cells {
			discs[side]++
		}
		b.EndWithScore(discs[game.First], discs[game.Second], "discs")
	}
	return cell.String(), nil
}

var directions = [...][2]int{{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}

// enclosed returns the discs that a player would turn over from a cell.
func enclosed(b *game.Board, cell game.Point, player game.Side) (turned []game.Point) {
	if b.At(cell) != game.Empty {
		return nil
	}
	for _, d := range directions {
		along := func(n int) game.Point { return game.Point{Row: cell.Row + n*d[0], Column: cell.Column + n*d[1]} }
		end := 1
		for b.At(along(end)) == player.Other() {
			end++
		}
		for n := 1; n < end && b.At(along(end)) == player; n++ {
			turned = append(turned, along(n))
		}
	}
	return turned
}

func canPlace(b *game.Board, player game.Side) bool {
	for i := range b.Cells {
		if enclosed(b, b.PointAt(i), player) != nil {
			return true
		}
	}
	return false
}

func legal(b *game.Board) (moves []string) {
	for i := range b.Cells {
		if cell := b.PointAt(i); enclosed(b, cell, b.Turn()) != nil {
			moves = append(moves, cell.String())
		}
	}
	if moves == nil {
		return []string{pass}
	}
	return moves
}

// greedy turns over as many discs as it can.
func greedy(b *game.Board, chance *game.Rand) string {
	best, most, first := pass, 0, chance.Below(len(b.Cells))
	for i := range b.Cells {
		cell := b.PointAt((first + i) % len(b.Cells))
		if turned := len(enclosed(b, cell, b.Turn())); turned > most {
			best, most = cell.String(), turned
		}
	}
	return best
}
