package gomoku

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/arcade/arcade/x/game"
)

// ruleNames are tried in order. Gomocup's numbers are sums: 1 for exactly five, and 4 for renju.
// Its 2 and 8 are games that Arcade lacks, and Yixin's 2 is renju, so those stay unknown.
var ruleNames = []struct {
	mode  string
	names *regexp.Regexp
}{
	{"renju", regexp.MustCompile(`^[45]$|renju|\brif\b|yamaguchi|soos.rv|taraguchi|tarannikov|sakata|[连連]珠|有禁`)},
	{"freestyle", regexp.MustCompile(`^0?$|\bfree|fastgame|^go-?moku$|[无無]禁`)},
	{"standard", regexp.MustCompile(`^1$|standard|exact|swap ?2`)},
}

// modeNamed returns the mode that a file's word for its rule means, or "".
func modeNamed(rule string) string {
	for _, known := range ruleNames {
		if known.names.MatchString(strings.ToLower(strings.TrimSpace(rule))) {
			return known.mode
		}
	}
	return ""
}

// chooseMode sets the mode of a file with a board of the given size, or 0 if it
// states none. The user's word goes before what the file says of its rule.
func chooseMode(t *game.Transcript, size int, asked, rule string) error {
	if size != 0 && size != 15 && size != 20 {
		return fmt.Errorf("the board is %d×%[1]d, but gomoku is played on 15×15 or 20×20", size)
	}
	if t.Mode = strings.ToLower(asked); t.Mode == "" {
		t.Mode, size = "freestyle", cmp.Or(size, 15)
		switch named := modeNamed(rule); {
		case named == "":
			t.Notes = append(t.Notes, fmt.Sprintf("the rule %.40q is not known, so the game is judged as freestyle; --mode names another", rule))
		case named != "freestyle" && size == 20:
			t.Notes = append(t.Notes, fmt.Sprintf("its rule is %s, which Arcade has only on 15×15, so the game is judged as freestyle", named))
		default:
			t.Mode = named
		}
	}
	if t.Mode == "freestyle" && size == 15 {
		t.Mode = "freestyle15"
	}
	for _, v := range variants {
		if v.name == t.Mode && size != 0 && v.size != size {
			return fmt.Errorf("the board is %d×%[1]d, but %s is played on %d×%[3]d", size, v.name, v.size)
		}
	}
	return nil
}

// resultWords are tried in order on a result in lower case. Black is the first player.
var resultWords = []struct {
	outcome game.Outcome
	words   *regexp.Regexp
}{
	{game.FirstWins, regexp.MustCompile(`^((b|black)\s*(\+|$|w[io]n)|1\s*[-:]\s*0$|黑.?[胜勝])`)},
	{game.SecondWins, regexp.MustCompile(`^((w|white)\s*(\+|$|w[io]n)|0\s*[-:]\s*1$|白.?[胜勝])`)},
	{game.Draw, regexp.MustCompile(`^(0$|d$|draw|jigo|1/2|½|0\.5|和)`)},
	{game.Open, regexp.MustCompile(`^(|[?*-]|void|unknown|unfinished)$`)},
}

// stateResult sets the result that a file gives in words, or notes that they mean nothing known.
func stateResult(t *game.Transcript, result string) {
	for _, known := range resultWords {
		if known.words.MatchString(strings.ToLower(strings.TrimSpace(result))) {
			t.Stated = known.outcome
			return
		}
	}
	// A file may give any number of results, and one note is enough. The rule's comes later.
	t.Notes = []string{fmt.Sprintf("the result %.40q is not understood, and is left out", result)}
}

var otherWinner = [...]game.Outcome{game.FirstWins: game.SecondWins, game.SecondWins: game.FirstWins, game.Draw: game.Draw}

// changeSides is for a file that names its players, and its winner, in the other order.
func changeSides(t *game.Transcript) {
	t.First, t.Second, t.Stated = t.Second, t.First, otherWinner[t.Stated]
}

func addMove(t *game.Transcript, move string, line int) {
	t.Moves, t.Lines = append(t.Moves, move), append(t.Lines, line)
}

// cellAt names a cell by its numbers from 0. Off the board it stays as it was written, for the error to quote.
func cellAt(column, row, size int, written string) string {
	if min(column, row) < 0 || max(column, row) >= size {
		return written
	}
	return game.Point{Row: row, Column: column}.String()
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

// integer reads digits that a pattern has already matched.
func integer(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// filledLine is a line that is not blank, without the spaces around it.
type filledLine struct {
	number int
	text   string
}

func filledLines(text string) (lines []filledLine) {
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, filledLine{i + 1, line})
		}
	}
	return lines
}
