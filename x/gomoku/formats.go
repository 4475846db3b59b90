package gomoku

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/arcade/arcade/x/game"
)

// modeFor chooses the mode of a file with a board of the given size, or 0 if it
// states none. The user's word goes before what the file says of its rule.
func modeFor(size int, asked, rule string) (string, error) {
	if size != 0 && size != 15 && size != 20 {
		return "", fmt.Errorf("the board is %d×%[1]d, but gomoku is played on 15×15 or 20×20", size)
	}
	name := strings.ToLower(asked)
	if name == "" {
		name = "freestyle"
		for _, v := range variants {
			if strings.HasPrefix(strings.ToLower(strings.TrimSpace(rule)), v.name) && v.exact[black] && size != 20 {
				name = v.name
			}
		}
		size = cmp.Or(size, 15)
	}
	if name == "freestyle" && size == 15 {
		return "freestyle15", nil
	}
	for _, v := range variants {
		if v.name == name && size != 0 && v.size != size {
			return "", fmt.Errorf("the board is %d×%[1]d, but %s is played on %d×%[3]d", size, name, v.size)
		}
	}
	return name, nil
}

// points returns the cells of a board's moves.
func points(b *game.Board) []game.Point {
	var cells []game.Point
	for _, move := range b.Moves() {
		if p, err := b.Parse(move); err == nil {
			cells = append(cells, p)
		}
	}
	return cells
}

var psqFormat = game.Format{
	Name:   "psq",
	Detect: regexp.MustCompile(`^\s*(?i:piskvorky)`).MatchString,
	Read:   readPSQ,
	Write:  writePSQ,
}

var (
	psqHeader = regexp.MustCompile(`^(?i:piskvorky\s*(\d{1,3})\s*x\s*(\d{1,3}))\s*(,|$)`)
	psqMove   = regexp.MustCompile(`^(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*,\s*-?\d+$`)
	// psqBroken is what is left of a move that was cut or mistyped.
	psqBroken = regexp.MustCompile(`^-?\d+\s*,(\s*-?\d*\s*$|.*,)|^-?\d+[\s;]+-?\d+[\s;]+-?\d+$`)
	psqCode   = regexp.MustCompile(`^-?\d+$`)
	psqLeague = regexp.MustCompile(`^\d+\s*,(.+)$`)
)

func readPSQ(text, mode string) (game.Transcript, error) {
	var (
		t                     game.Transcript
		size, number, trailer int
		league                string
	)
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if size == 0 {
			header := psqHeader.FindStringSubmatch(line)
			if header == nil || header[1] != header[2] || integer(header[1]) == 0 {
				return t, fmt.Errorf(`line %d: a psq file starts with a square board, as in "Piskvorky 20x20, 11:11, 0"`, number)
			}
			size = integer(header[1])
			continue
		}
		if move := psqMove.FindStringSubmatch(line); move != nil {
			if trailer != 0 {
				return t, fmt.Errorf("line %d is not a move (x,y,milliseconds), but moves follow it", trailer)
			}
			name := move[1] + "," + move[2]
			if x, y := integer(move[1]), integer(move[2]); min(x, y) >= 1 && max(x, y) <= size {
				name = game.Point{Row: y - 1, Column: x - 1}.String()
			}
			t.Moves, t.Lines = append(t.Moves, name), append(t.Lines, number)
			continue
		}
		trailer = cmp.Or(trailer, number)
		switch named := psqLeague.FindStringSubmatch(line); {
		case psqBroken.MatchString(line):
			return t, fmt.Errorf("line %d: %.40q is cut short or damaged; a move is x,y,milliseconds", number, line)
		case psqHeader.MatchString(line):
			return t, fmt.Errorf("line %d: a second game starts; keep one in each file", number)
		case named != nil:
			league = named[1]
		case psqCode.MatchString(line):
		case t.First == "":
			t.First = line
		case t.Second == "":
			t.Second = line
		}
	}
	if size == 0 {
		return t, fmt.Errorf("line %d: the psq header is missing", number)
	}
	var err error
	t.Mode, err = modeFor(size, mode, league)
	return t, err
}

// integer reads digits that a pattern has already matched.
func integer(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func writePSQ(b *game.Board, first, second string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Piskvorky %dx%[1]d, 11:11, 0\r\n", b.Mode.Rows)
	for _, p := range points(b) {
		fmt.Fprintf(&out, "%d,%d,0\r\n", p.Column+1, p.Row+1)
	}
	name := func(given, otherwise string) string {
		return cmp.Or(strings.Join(strings.Fields(strings.ReplaceAll(given, ",", " ")), " "), otherwise)
	}
	winner := 0
	if b.Outcome != game.Draw {
		winner = int(b.Outcome)
	}
	fmt.Fprintf(&out, "%s\r\n%s\r\n-1\r\n%d,%s\r\n", name(first, "black"), name(second, "white"), winner, b.Mode.Name)
	return out.String()
}

const posWinner = `(?:black|white|draw|unknown)\b`

var (
	posWord = regexp.MustCompile(`(?i)^\s*` + posWinner)
	posMove = regexp.MustCompile(`(?i)^[a-z]\d+`)
)

// Cells with spaces between and no word before them are a plain move list, which
// could be any game's, so Detect leaves them.
var posFormat = game.Format{
	Name:   "pos",
	Detect: regexp.MustCompile(`(?i)^\s*(` + posWinner + `|[a-z]\d+[a-z]\d)`).MatchString,
	Read:   readPos,
	Write: func(b *game.Board, _, _ string) string {
		return strings.Join(b.Moves(), "") + "\n"
	},
}

func readPos(text, mode string) (game.Transcript, error) {
	t := game.Transcript{Mode: mode}
	word := posWord.FindString(text)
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
		t.Moves, t.Lines = append(t.Moves, move), append(t.Lines, line)
		rest = rest[len(move):]
	}
	return t, nil
}
