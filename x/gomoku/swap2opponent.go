package gomoku

import (
	"github.com/arcade/arcade/x/game"
)

// evenLead is black's lead at which the colours are even with white to move. It comes from
// 3,000 games of the computer against itself after three or five random stones.
const evenLead = 180

// evenStarts are standard's openings of three stones. They are repeated here because
// validators replay the computer, and that list may change.
var evenStarts = [...][firstChoice]game.Point{
	{{Row: 6, Column: 12}, {Row: 7, Column: 12}, {Row: 7, Column: 13}},
	{{Row: 11, Column: 9}, {Row: 9, Column: 7}, {Row: 11, Column: 11}},
	{{Row: 5, Column: 11}, {Row: 4, Column: 10}, {Row: 2, Column: 10}},
}

// chooseInSwap2 opens evenly, takes the colour that looks better, and otherwise plays as in standard.
func chooseInSwap2(b *game.Board, chance *game.Rand) string {
	switch {
	case b.Plies < firstChoice:
		if stones := evenStones(b); stones != nil {
			return stones[chance.Below(len(stones))].String()
		}
	case choosing(b) && blackLead(b) > evenLead:
		return takeBlack
	case choosing(b):
		return takeWhite
	}
	return standard.choose(b, chance)
}

// evenStones returns the next stone of each even start, in any of its eight mirror images, that the board has followed.
func evenStones(b *game.Board) (next []game.Point) {
	for _, start := range evenStarts {
		for image := range 8 {
			followed := true
			for i, p := range start[:b.Plies] {
				followed = followed && b.At(mirrored(p, image)) == black+game.Side(i%2)
			}
			if followed {
				next = append(next, mirrored(start[b.Plies], image))
			}
		}
	}
	return next
}

func mirrored(p game.Point, image int) game.Point {
	if image&1 != 0 {
		p.Column = standard.size - 1 - p.Column
	}
	if image&2 != 0 {
		p.Row = standard.size - 1 - p.Row
	}
	if image&4 != 0 {
		p.Row, p.Column = p.Column, p.Row
	}
	return p
}

// blackLead is by how much the empty cells are worth more to black than to white.
func blackLead(b *game.Board) (lead int) {
	s := search{field: newField(standard, b)}
	for cell, stone := range b.Cells {
		if stone == game.Empty {
			lead += s.value(cell, black) - s.value(cell, white)
		}
	}
	return lead
}
