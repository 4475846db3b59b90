package gomoku

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/arcade/arcade/x/game"
)

// savFormat is what Yixin saves: the board's height and width, the number of moves, and then a row and a column from 0 for each.
var savFormat = game.Format{
	Name:   "sav",
	Detect: regexp.MustCompile(`^\s*(\d\d[ \t]*\n\s*){2}(0\s*$|\d+[ \t]*\n\s*\d+[ \t]+\d+[ \t]*(\n|$))`).MatchString,
	Read:   readSav,
}

var savMove = regexp.MustCompile(`^(\d{1,9})\s+(\d{1,9})$`)

func readSav(text, mode string) (t game.Transcript, err error) {
	lines := filledLines(text)
	var header [3]int
	for i := range header {
		if i < len(lines) {
			header[i], err = strconv.Atoi(lines[i].text)
		}
		if i >= len(lines) || err != nil {
			return t, errors.New("line 1: a sav file starts with the board's height, its width and the number of moves, each on a line")
		}
	}
	size, width, count := header[0], header[1], header[2]
	if size != width || size < 1 {
		return t, fmt.Errorf("the board is %d×%d, but gomoku is played on 15×15 or 20×20", width, size)
	}
	for _, line := range lines[len(header):] {
		move := savMove.FindStringSubmatch(line.text)
		if move == nil {
			return t, fmt.Errorf("line %d: %.40q is not a move, which is a row and a column such as 7 7", line.number, line.text)
		}
		addMove(&t, cellAt(integer(move[2]), integer(move[1]), size, line.text), line.number)
	}
	if count != len(t.Moves) {
		return t, fmt.Errorf("line %d says that there are %d moves, but the file has %d", lines[2].number, count, len(t.Moves))
	}
	err = chooseMode(&t, size, mode, "")
	return t, err
}

// shortText is a text that starts with a tab or a line end, and so may have the length of a binary file by chance.
var shortText = regexp.MustCompile(`^\s+(([a-zA-Z]?\d+[\s,;.]*)+|\(;.*\)\s*)$`)

// readBinaryPos reads a count, and then a byte for each move: its column times 15, and its row.
// Nothing marks such a file, but any longer text repeats a byte, and no game repeats a cell.
func readBinaryPos(data []byte, mode string) (t game.Transcript, isBinary bool, err error) {
	const size = 15
	if len(data) == 0 || int(data[0]) != len(data)-1 || shortText.Match(data) {
		return t, false, nil
	}
	for i, cell := range data[1:] {
		if cell >= size*size || slices.Contains(data[1:i+1], cell) {
			return game.Transcript{}, false, nil
		}
		t.Moves = append(t.Moves, game.Point{Row: int(cell % size), Column: int(cell / size)}.String())
	}
	err = chooseMode(&t, size, mode, "")
	return t, true, err
}
