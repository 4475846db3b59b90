package draw

import (
	"cmp"
	"fmt"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/x/game"
)

// Sides names the first and the second player of the match that a challenge would become.
func Sides(c row.Challenge, receiver string) (first, second string) {
	switch c.Starter {
	case "sender":
		return c.From, receiver
	case "receiver":
		return receiver, c.From
	}
	return "by chance", "by chance"
}

// Challenge draws a challenge with the board on which its match would begin.
func Challenge(c row.Challenge, opening *game.Board) string {
	receiver := cmp.Or(c.To, "whoever accepts")
	view := opening.View()
	first, second := Sides(c, receiver)
	return fmt.Sprintf("Challenge %d of %s to %s: %s %s (%s).\n%s%s %s, %s %s; %s.", c.ID, c.From, receiver, c.Game, c.Mode, Terms(c.Terms),
		Board(view), Symbol(view.PieceOf(game.First)), first, Symbol(view.PieceOf(game.Second)), second, view.Status)
}
