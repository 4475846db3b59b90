package gomoku

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arcade/arcade/x/game"
)

// The moves that choose a colour.
const (
	takeBlack = "black"
	takeWhite = "white"
)

// The second player may choose a colour after the first three stones. If they add two
// stones instead, the first player must.
const (
	firstChoice  = 3
	secondChoice = 5
)

// standard is how swap2 is won.
var standard = &variants[2]

// Swap2 returns standard gomoku with the opening of its championships, for a chain's list of games.
func Swap2() game.Game {
	mode := game.BoardMode{
		Name: "standard", Summary: "exactly five on 15×15; one player opens and the other picks a colour",
		Rows: standard.size, Columns: standard.size,
		Play: playSwap2, Legal: legalInSwap2, Prompt: promptSwap2, Bot: chooseInSwap2,
		StateBytes: 1, Turn: turnInSwap2, Piece: colourOf, Protocol: swap2Gomocup(),
	}
	return game.Game{
		Name:  "swap2",
		Title: "Gomoku swap2",
		Help: "Gomoku with a fair start. The first player places a black, a white and a black stone. The second " +
			"takes black, or takes white, or adds a white and a black stone and leaves the choice to the first. " +
			"White moves next. Exactly five in a row, across, down or diagonally, wins.",
		Rules:  1,
		Boards: []game.BoardMode{mode},
		// The computer may answer one move with two.
		Runs:    []game.RunMode{mode.Versus(game.Opponent{Move: chooseInSwap2, Work: 2 * turnWork})},
		Formats: []game.Format{swap2SGF},
	}
}

// blackPlayer returns who plays black, or Empty until a colour is chosen.
func blackPlayer(b *game.Board) game.Side { return game.Side(b.State[0]) }

func choosing(b *game.Board) bool {
	return blackPlayer(b) == game.Empty && (b.Plies == firstChoice || b.Plies == secondChoice)
}

// nextStone returns the colour of the next stone. Stones alternate throughout, and the choice is the one move that is none.
func nextStone(b *game.Board) game.Side {
	stones := b.Plies
	if blackPlayer(b) != game.Empty {
		stones--
	}
	return black + game.Side(stones%2)
}

func turnInSwap2(b *game.Board) game.Side {
	switch player := blackPlayer(b); {
	case player != game.Empty && nextStone(b) == black:
		return player
	case player != game.Empty:
		return player.Other()
	case b.Plies < firstChoice || b.Plies == secondChoice:
		return game.First
	}
	return game.Second
}

// colourOf gives the player on turn the colour of the next stone, also before the choice.
func colourOf(b *game.Board, player game.Side) game.Side {
	if player == b.Turn() {
		return nextStone(b)
	}
	return nextStone(b).Other()
}

func playSwap2(b *game.Board, move string) (string, error) {
	// The lengths keep out the letters beyond ASCII that fold to these.
	isWord := func(word string) bool { return len(move) == len(word) && strings.EqualFold(move, word) }
	switch isChoice := isWord(takeBlack) || isWord(takeWhite); {
	case !isChoice && choosing(b) && b.Plies == secondChoice:
		return "", errors.New("choose a colour first: the move is black or white")
	case !isChoice:
		return standard.play(b, move)
	case blackPlayer(b) != game.Empty:
		return "", errors.New("the colours have been chosen")
	case !choosing(b):
		return "", fmt.Errorf("a colour is chosen after %d or %d stones, not after %d", firstChoice, secondChoice, b.Plies)
	case isWord(takeBlack):
		b.State[0] = byte(b.Turn())
		return takeBlack, nil
	}
	b.State[0] = byte(b.Turn().Other())
	return takeWhite, nil
}

func legalInSwap2(b *game.Board) []string {
	switch colours := []string{takeBlack, takeWhite}; {
	case !choosing(b):
		return emptyCells(b)
	case b.Plies == firstChoice:
		return slices.Concat(colours, emptyCells(b))
	default:
		return colours
	}
}

var swap2Prompts = [...]string{
	"Open with three stones, as evenly as you can: your opponent picks a colour. First a black one.",
	"Now a white stone.",
	"Now the second black stone.",
	"Take black or white, or add two stones and let your opponent pick. White moves next.",
	"Now a black stone. Then your opponent picks a colour.",
	"Take black or white. White moves next.",
}

func promptSwap2(b *game.Board) string {
	if blackPlayer(b) != game.Empty {
		return ""
	}
	return swap2Prompts[b.Plies]
}
