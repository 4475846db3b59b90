package record

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"unicode"

	"github.com/arcade/arcade/x/game"
)

var moveNumber = regexp.MustCompile(`^\d+[.)]+`)

// readList reads moves with spaces, commas or semicolons between. It skips move
// numbers, and comments from "#" to the end of the line.
func readList(candidates game.Set, text string, hints Hints) (Record, error) {
	t := game.Transcript{Mode: hints.Mode}
	number := 0
	for line := range strings.Lines(text) {
		number++
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsFuncSeq(line, func(c rune) bool { return unicode.IsSpace(c) || c == ',' || c == ';' }) {
			if move := word[len(moveNumber.FindString(word)):]; move != "" {
				t.Moves, t.Lines = append(t.Moves, move), append(t.Lines, number)
			}
		}
	}
	if len(t.Moves) == 0 {
		return Record{}, errors.New("the file holds no move")
	}
	if len(candidates) == 1 {
		return fromTranscript(candidates[0], t, hints.Rows)
	}
	g, err := likeliest(candidates, t)
	if err != nil {
		return Record{}, err
	}
	return fromTranscript(g, t, hints.Rows)
}

// likeliest returns the game in which most of the moves could be a first move, and
// among equals the one with the smallest board. It goes by their look and not by
// whether they are legal in turn, or a faulty record would pass as another game's.
func likeliest(candidates game.Set, t game.Transcript) (game.Game, error) {
	var (
		best            game.Game
		most, bestCells int
		modeKnown       bool
	)
	for _, g := range candidates {
		mode, err := g.Board(t.Mode)
		if err != nil {
			continue
		}
		modeKnown = true
		start, fitting := mode.Start(), 0
		for _, move := range t.Moves[:min(len(t.Moves), game.MaxMoves)] {
			if start.Clone().Play(move) == nil {
				fitting++
			}
		}
		cells := len(start.Cells)
		if mode.Turn != nil {
			// Such a game may be another with an opening rule, as swap2 is. Then only a
			// move that is its own, and that comes in its place, tells them apart.
			for _, move := range t.Moves {
				if start.Play(move) != nil {
					break
				}
			}
			fitting, cells = max(fitting, start.Plies), math.MaxInt
		}
		if fitting > most || fitting == most && cells < bestCells {
			best, most, bestCells = g, fitting, cells
		}
	}
	if !modeKnown {
		return game.Game{}, fmt.Errorf("no game has a two-player mode %q", t.Mode)
	}
	if most == 0 {
		return game.Game{}, fmt.Errorf("move 1 (line %d): %.20q is not a first move in any game, "+
			"and the file is no other kind of record", t.Lines[0], t.Moves[0])
	}
	return best, nil
}
