package series

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/arcade/arcade/internal/rulebook"
	"github.com/arcade/arcade/internal/text"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

// MaxOpeningsBytes bounds a file of openings.
const MaxOpeningsBytes = 16 << 20

var (
	// Word processors turn the minus of an offset into these.
	dashes = strings.NewReplacer("−", "-", "–", "-")
	// Excel's line "sep=;" counts as a comment.
	comment = regexp.MustCompile("(#|//|```|^\"?sep=).*")
	// A spreadsheet's error would pass for a comment, and take the rest of its line along.
	sheetError = regexp.MustCompile(`#(N/A|[A-Z/0]+[!?])`)
	moveNumber = regexp.MustCompile(`^\d+[.)]+`)
	cell       = regexp.MustCompile(`[a-z]\d+`)
	cellsInRow = regexp.MustCompile(`^([a-z]\d+){2,}$`)
)

// ReadOpenings reads one opening from each line: moves, cells run together (h8i9),
// or x,y offsets from the centre as Gomocup lists them. It returns them in the
// spelling of the log.
func ReadOpenings(mode *game.BoardMode, content string) ([]string, error) {
	return ReadBook(mode, content, rulebook.OpeningLimit(machine.Protocol), func(tooLong error) error { return tooLong })
}

// ReadBook is ReadOpenings that leaves out each line of over maxMoves, unless tooLong returns an error for it.
func ReadBook(mode *game.BoardMode, content string, maxMoves int, tooLong func(error) error) ([]string, error) {
	var openings []string
	for i, line := range strings.Split(dashes.Replace(text.Tidy(content)), "\n") {
		if broken := sheetError.FindString(line); broken != "" {
			return nil, fmt.Errorf("line %d: %s is a spreadsheet's error, where a move should be", i+1, broken)
		}
		// A game's moves may differ by their letter case, so it sees them as written first.
		line = comment.ReplaceAllString(line, "")
		opening, err := readOpening(mode, line)
		if err != nil {
			opening, err = readOpening(mode, strings.ToLower(line))
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		if moves := len(strings.Fields(opening)); moves > maxMoves {
			if err := tooLong(fmt.Errorf("line %d: it has %d moves, and an opening has at most %d", i+1, moves, maxMoves)); err != nil {
				return nil, err
			}
		} else if moves > 0 {
			openings = append(openings, opening)
		}
	}
	if openings == nil {
		return nil, errors.New(`it holds no opening: write one on each line, such as "h8 i9 j8"`)
	}
	return openings, nil
}

func readOpening(mode *game.BoardMode, line string) (string, error) {
	words := strings.FieldsFunc(line, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(`,;"'“”`, c) })
	var moves []string
	for _, word := range words {
		if word = word[len(moveNumber.FindString(word)):]; cellsInRow.MatchString(word) && mode.Start().Play(word) != nil {
			moves = append(moves, cell.FindAllString(word, -1)...)
		} else if word != "" {
			moves = append(moves, word)
		}
	}
	board, err := mode.Replay(moves)
	// Some games number their cells, so numbers are offsets only where they are not moves.
	if err != nil && strings.ContainsAny(strings.TrimSpace(line), ",;\t") && strings.ContainsAny(line, "0123456789") && !cell.MatchString(line) {
		if moves, err = fromCentre(mode, words); err == nil {
			board, err = mode.Replay(moves)
		}
	}
	switch {
	case err != nil:
		return "", err
	case board.Outcome != game.Open:
		return "", errors.New("the opening ends the game")
	}
	return board.Log, nil
}

func fromCentre(mode *game.BoardMode, numbers []string) (moves []string, err error) {
	if len(numbers)%2 != 0 {
		return nil, fmt.Errorf("offsets from the centre come in pairs x,y, and these are %d numbers", len(numbers))
	}
	board := mode.Start()
	for pair := range slices.Chunk(numbers, 2) {
		x, xErr := strconv.ParseInt(pair[0], 10, 16)
		y, yErr := strconv.ParseInt(pair[1], 10, 16)
		if xErr != nil || yErr != nil {
			return nil, fmt.Errorf("%.40q is not an offset from the centre, which is two whole numbers such as 2,-1", pair[0]+","+pair[1])
		}
		p := game.Point{Row: mode.Rows/2 + int(y), Column: mode.Columns/2 + int(x)}
		if !board.Holds(p) {
			return nil, fmt.Errorf("%d,%d from the centre is off the %d×%d board of %s", x, y, mode.Columns, mode.Rows, mode.Name)
		}
		moves = append(moves, p.String())
	}
	return moves, nil
}
