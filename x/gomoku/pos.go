package gomoku

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/arcade/arcade/x/game"
)

const posWinner = `(?:black|white|draw|unknown)\b`

var (
	posWord  = regexp.MustCompile(`(?i)^\s*` + posWinner)
	posMove  = regexp.MustCompile(`(?i)^[a-z]\d+`)
	posStart = regexp.MustCompile(`(?i)^\s*(` + posWinner + `|[a-z]\d+[a-z]\d)`)
)

// Cells with spaces between and no word before them are a plain move list, which
// could be any game's, so Detect leaves them.
var posFormat = game.Format{
	Name:   "pos",
	Detect: func(text string) bool { return posStart.MatchString(text) && !isRec(text) },
	Read:   readPos,
	Write: func(b *game.Board, _, _ string) string {
		return strings.Join(b.Moves(), "") + "\n"
	},
	NamesCells: true,
	ReadBinary: readBinaryPos,
}

func readPos(text, mode string) (game.Transcript, error) {
	t := game.Transcript{Mode: mode}
	word := posWord.FindString(text)
	stateResult(&t, word)
	line := 1 + strings.Count(word, "\n")
	for rest := text[len(word):]; rest != ""; {
		if strings.IndexByte(" \t\n,;:", rest[0]) >= 0 {
			line += strings.Count(rest[:1], "\n")
			rest = rest[1:]
			continue
		}
		move := posMove.FindString(rest[:min(len(rest), game.MaxMoveLength)])
		if move == "" && len(rest) >= 4 && strings.EqualFold(rest[:4], "undo") {
			move = rest[:4]
		}
		if move == "" {
			rest, _, _ = strings.Cut(rest, "\n")
			return t, fmt.Errorf("move %d (line %d): %.12q is not a cell such as h8", len(t.Moves)+1, line, rest)
		}
		addMove(&t, move, line)
		rest = rest[len(move):]
	}
	return t, nil
}
