package gomoku

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/arcade/arcade/x/game"
)

var psqFormat = game.Format{
	Name:   "psq",
	Detect: regexp.MustCompile(`^\s*(?i:piskvorky)`).MatchString,
	Read:   readPSQ,
	Write:  writePSQ,
}

// recFormat is Piskvork's other way to save a game: two names, and then moves that count from 0.
var recFormat = game.Format{Name: "rec", Detect: isRec, Read: readRec}

var (
	psqHeader = regexp.MustCompile(`^(?i:piskvorky\s*(\d{1,3})\s*x\s*(\d{1,3}))\s*(,|$)`)
	// psqSecondBegan ends the header if the player who is named second moved first.
	psqSecondBegan = regexp.MustCompile(`,.*,\s*1$`)
	psqMove        = regexp.MustCompile(`^(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*,\s*(-?\d+)$`)
	// psqBroken is what is left of a move that was cut or mistyped.
	psqBroken = regexp.MustCompile(`^-?\d+\s*,(\s*-?\d*\s*$|.*,)|^-?\d+[\s;]+-?\d+[\s;]+-?\d+$`)
	psqCode   = regexp.MustCompile(`^-?\d+$`)
	psqLeague = regexp.MustCompile(`^(\d+)\s*,(.+)$`)
	// recStart keeps out the comments and the titles of a list of numbered cells.
	recStart = regexp.MustCompile(`^\s*([^\s#\d].*\n\s*){2}\d+ *, *\d+ *, *\d+[ \t]*(\n|$)`)
)

func isRec(text string) bool { return recStart.MatchString(text) }

// piskvorkGame is the moves of a psq or rec file, and what follows them.
type piskvorkGame struct {
	game.Transcript
	// untimed counts the moves at the start that took no time.
	untimed int
	// Gomocup's judge adds a last line with these.
	result, league string
}

// read takes moves whose columns and rows count from origin.
func (g *piskvorkGame) read(lines []filledLine, size, origin int) error {
	trailer := 0
	for _, line := range lines {
		if move := psqMove.FindStringSubmatch(line.text); move != nil {
			if trailer != 0 {
				return fmt.Errorf("line %d is not a move (x,y,milliseconds), but moves follow it", trailer)
			}
			if g.untimed == len(g.Moves) && integer(move[3]) == 0 {
				g.untimed++
			}
			addMove(&g.Transcript, cellAt(integer(move[1])-origin, integer(move[2])-origin, size, move[1]+","+move[2]), line.number)
			continue
		}
		trailer = cmp.Or(trailer, line.number)
		switch named := psqLeague.FindStringSubmatch(line.text); {
		case psqBroken.MatchString(line.text):
			return fmt.Errorf("line %d: %.40q is cut short or damaged; a move is x,y,milliseconds", line.number, line.text)
		case psqHeader.MatchString(line.text):
			return fmt.Errorf("line %d: a second game starts; keep one in each file", line.number)
		case named != nil:
			g.result, g.league = named[1], named[2]
		case psqCode.MatchString(line.text):
		case g.First == "":
			g.First = line.text
		case g.Second == "":
			g.Second = line.text
		}
	}
	return nil
}

// stated reads the judge's result, which is not by colour: 1 is whoever moved first after
// the opening that the judge laid out. Only their lack of times tells the opening's moves.
func (g *piskvorkGame) stated() game.Outcome {
	winner := map[string]game.Outcome{"0": game.Draw, "1": game.FirstWins, "2": game.SecondWins}[g.result]
	odd := g.untimed%2 == 1
	if g.untimed == len(g.Moves) && (odd || winner == game.Draw) {
		// This may be a file of writePSQ, whose result is by colour, and 0 also for an open game.
		return game.Open
	}
	if odd {
		return otherWinner[winner]
	}
	return winner
}

func readPSQ(text, mode string) (game.Transcript, error) {
	lines := filledLines(text)
	if len(lines) == 0 {
		return game.Transcript{}, errors.New("line 1: the psq header is missing")
	}
	header := psqHeader.FindStringSubmatch(lines[0].text)
	if header == nil || header[1] != header[2] || integer(header[1]) == 0 {
		return game.Transcript{}, fmt.Errorf(`line %d: a psq file starts with a square board, as in "Piskvorky 20x20, 11:11, 0"`, lines[0].number)
	}
	var g piskvorkGame
	if err := g.read(lines[1:], integer(header[1]), 1); err != nil {
		return game.Transcript{}, err
	}
	if psqSecondBegan.MatchString(lines[0].text) {
		changeSides(&g.Transcript)
	}
	g.Stated, g.Inferred = g.stated(), true
	err := chooseMode(&g.Transcript, integer(header[1]), mode, g.league)
	return g.Transcript, err
}

func readRec(text, mode string) (game.Transcript, error) {
	lines := filledLines(text)
	if len(lines) < 2 || psqMove.MatchString(lines[0].text) || psqMove.MatchString(lines[1].text) {
		return game.Transcript{}, errors.New("line 1: a rec file starts with the two players' names, each on a line")
	}
	// The file states no size, and Piskvork opens it on 20×20, as the default mode has.
	g := piskvorkGame{Transcript: game.Transcript{Mode: mode, First: lines[0].text, Second: lines[1].text}}
	err := g.read(lines[2:], variants[0].size, 0)
	return g.Transcript, err
}

func writePSQ(b *game.Board, first, second string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Piskvorky %dx%[1]d, 11:11, 0\r\n", b.Mode.Rows)
	for _, p := range points(b) {
		fmt.Fprintf(&out, "%d,%d,0\r\n", p.Column+1, p.Row+1)
	}
	winner := 0
	if b.Outcome != game.Draw {
		winner = int(b.Outcome)
	}
	fmt.Fprintf(&out, "%s\r\n%s\r\n-1\r\n%d,%s\r\n", cmp.Or(psqName(first), "black"), cmp.Or(psqName(second), "white"), winner, b.Mode.Name)
	return out.String()
}

// psqName keeps a name from passing for any other line of the file.
func psqName(name string) string {
	name = strings.Join(strings.Fields(strings.ReplaceAll(name, ",", " ")), " ")
	if psqCode.MatchString(name) || psqBroken.MatchString(name) || psqHeader.MatchString(name) {
		return `"` + name + `"`
	}
	return name
}
