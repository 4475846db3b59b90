package gomoku

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/arcade/arcade/x/game"
)

// swap2SGF is a game of standard gomoku to any other program, with the players and the
// result by colour. The property for the opening holds the choice, so that it can be read back.
var swap2SGF = game.Format{
	Name:   "sgf",
	Detect: isSwap2SGF,
	Read:   readSwap2SGF,
	Write: func(b *game.Board, first, second string) string {
		return writeSwap2SGF(b, game.Heading{First: first, Second: second, Outcome: b.Outcome})
	},
	Length:      sgfLength,
	WriteHeaded: writeSwap2SGF,
}

// swap2Opening must come straight after the rule, where no name of a player or an event can.
var swap2Opening = regexp.MustCompile(`RU\s*\[standard\]\s*ON\s*\[swap2(?:, (black|white) taken after ([35]) stones)?\]`)

func isSwap2SGF(text string) bool {
	return sgfStart.MatchString(text) && swap2Opening.MatchString(text)
}

func writeSwap2SGF(b *game.Board, heading game.Heading) string {
	opening := "swap2"
	for stones, move := range b.Moves() {
		if move == takeBlack || move == takeWhite {
			opening += fmt.Sprintf(", %s taken after %d stones", move, stones)
		}
	}
	if blackPlayer(b) == game.Second {
		heading.First, heading.Second, heading.Outcome = heading.Second, heading.First, otherWinner[heading.Outcome]
	}
	return strings.Replace(writeSGF(b, heading), "RU[standard]", "RU[standard]ON["+opening+"]", 1)
}

func readSwap2SGF(text, mode string) (game.Transcript, error) {
	t, err := readSGF(text, standard.name)
	if err != nil {
		return t, err
	}
	t.Mode = mode
	opening := swap2Opening.FindStringSubmatch(text)
	if opening == nil || opening[1] == "" {
		if len(t.Moves) > secondChoice {
			return t, fmt.Errorf("line %d: the file does not say who chose which colour: read it as gomoku in the mode standard", t.Lines[secondChoice])
		}
		return t, nil
	}
	colour, stones := opening[1], integer(opening[2])
	if stones > len(t.Moves) {
		return t, fmt.Errorf("line 1: a colour was taken after %d stones, but the file has %d", stones, len(t.Moves))
	}
	t.Moves, t.Lines = slices.Insert(t.Moves, stones, colour), slices.Insert(t.Lines, stones, t.Lines[stones-1])
	if secondHasBlack := (stones == firstChoice) == (colour == takeBlack); secondHasBlack {
		changeSides(&t)
	}
	return t, nil
}
