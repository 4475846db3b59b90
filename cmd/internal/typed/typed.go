// Package typed reads a move as a person typed it.
package typed

import (
	"strings"

	"github.com/arcade/arcade/x/game"
)

// Move returns the text to play. The game sees it first as it was typed, since "Bc4" and
// "bc4" may be two moves. Only if the game refuses that and takes the lower case is it lowered.
func Move(board *game.Board, text string) string {
	text = strings.TrimSpace(text)
	if lower := strings.ToLower(text); lower != text && board.Clone().Play(text) != nil && board.Clone().Play(lower) == nil {
		return lower
	}
	return text
}
