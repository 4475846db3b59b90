package gomoku

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/arcade/arcade/x/game"
)

// playOKFormat is the text that playok.com gives for a game: tags as in chess, and then numbered
// turns. A turn is a stone, the choice of a colour, or "--" while the other player goes on.
var playOKFormat = game.Format{
	Name:   "playok",
	Detect: func(text string) bool { return playOKStart.MatchString(text) || playOKTurns.MatchString(text) },
	Read:   readPlayOK,
	Length: playOKLength,
}

var (
	playOKStart = regexp.MustCompile(`(^|[\r\n])[ \t]*\[\w+\s+"`)
	playOKTurns = regexp.MustCompile(`^\s*1\.\s*[a-zA-Z]\d+\s[\w\s.]*--(\s|$)`)
	playOKTag   = regexp.MustCompile(`\[(\w+)\s+"(.*?)"\s*\]`)
	playOKNext  = regexp.MustCompile(`[\r\n]\s*[^\s\[][^\r\n]*[\r\n]\s*(\[)\w+\s+"`)
	// The site has other games in the same form. Those of gomoku's tables are numbered from 60.
	playOKType   = regexp.MustCompile(`^6\d\s*,\s*(\d{1,3})\b`)
	playOKNumber = regexp.MustCompile(`^\d+\.+`)
	playOKStone  = regexp.MustCompile(`^([a-z])(\d{1,3})$`)
	playOKResult = regexp.MustCompile(`^(1-0|0-1|1/2-1/2|\*)$`)
)

func playOKLength(text string) int {
	if start := playOKStart.FindStringIndex(text); start != nil {
		if next := playOKNext.FindStringSubmatchIndex(text[start[1]:]); next != nil {
			return start[1] + next[2]
		}
	}
	return 0
}

// playOKGame names its players and its result by seat. The tag Black is the seat that begins, whichever colour it ends with.
type playOKGame struct {
	game.Transcript
	size, turns, blackSeat int
	renju, over            bool
}

func readPlayOK(text, mode string) (game.Transcript, error) {
	if length := playOKLength(text); length > 0 {
		return game.Transcript{}, fmt.Errorf("line %d: a second game starts; keep one in each file", 1+strings.Count(text[:length], "\n"))
	}
	g, lines := playOKGame{size: 15}, filledLines(text)
	tagged := slices.IndexFunc(lines, func(line filledLine) bool { return playOKStart.MatchString(line.text) })
	for _, line := range lines[max(tagged, 0):] {
		if err := g.readLine(line); err != nil {
			return game.Transcript{}, fmt.Errorf("line %d: %w", line.number, err)
		}
	}
	if g.turns == 0 && !g.over {
		return game.Transcript{}, errors.New("the file has tags, but is cut short before its moves")
	}
	rule := standard.name
	if g.renju {
		// Black offers two fifth stones, and the one that white picks is written again.
		from, to := min(4, len(g.Moves)), min(6, len(g.Moves))
		rule, g.Moves, g.Lines = "renju", slices.Delete(g.Moves, from, to), slices.Delete(g.Lines, from, to)
	}
	if g.blackSeat == 1 {
		changeSides(&g.Transcript)
	}
	err := chooseMode(&g.Transcript, g.size, mode, rule)
	return g.Transcript, err
}

func (g *playOKGame) readLine(line filledLine) error {
	for _, tag := range playOKTag.FindAllStringSubmatch(line.text, -1) {
		switch value := tag[2]; strings.ToLower(tag[1]) {
		case "black":
			g.First = value
		case "white":
			g.Second = value
		case "result":
			stateResult(&g.Transcript, value)
		case "gametype":
			kind := playOKType.FindStringSubmatch(value)
			if kind == nil {
				return fmt.Errorf("the GameType %.20q is not one of gomoku, such as 60,15", value)
			}
			g.size = integer(kind[1])
		}
	}
	for word := range strings.FieldsSeq(strings.ToLower(playOKTag.ReplaceAllString(line.text, " "))) {
		if word = word[len(playOKNumber.FindString(word)):]; word == "" || g.over {
			continue
		}
		if err := g.readTurn(word, line.number); err != nil {
			return err
		}
	}
	return nil
}

func (g *playOKGame) readTurn(word string, line int) error {
	seat := g.turns % 2
	switch stone := playOKStone.FindStringSubmatch(word); {
	case stone != nil:
		if !g.renju { // There white names black's fifth stone, and the choice alone tells the colours.
			g.blackSeat = (seat + len(g.Moves)) % 2
		}
		addMove(&g.Transcript, cellAt(int(stone[1][0]-'a'), g.size-integer(stone[2]), g.size, fmt.Sprintf("column %s, row %s", stone[1], stone[2])), line)
	case word == takeBlack:
		g.blackSeat = seat
	case word == takeWhite:
		g.blackSeat = 1 - seat
	case word == "--":
		g.renju = g.renju || g.turns == 1
	case playOKResult.MatchString(word):
		tagged := g.Stated
		if g.over = true; word != "*" {
			stateResult(&g.Transcript, word)
		}
		if tagged != game.Open && g.Stated != tagged {
			return fmt.Errorf("the moves end with %s, but the tag Result says otherwise", word)
		}
	default:
		return fmt.Errorf("%.20q is not a cell such as h8, a colour, -- or a result", word)
	}
	g.turns++
	return nil
}
