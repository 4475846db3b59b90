package gomoku

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/arcade/arcade/x/game"
)

var sgfFormat = game.Format{
	Name:   "sgf",
	Detect: func(text string) bool { return sgfStart.MatchString(text) && !isSwap2SGF(text) },
	Read:   readSGF,
	Write: func(b *game.Board, first, second string) string {
		return writeSGF(b, game.Heading{First: first, Second: second, Outcome: b.Outcome})
	},
	Length:      sgfLength,
	WriteHeaded: writeSGF,
}

var (
	sgfStart = regexp.MustCompile(`\(\s*;`)
	// In these character sets the second byte of a character can be ']' or '\'.
	sgfDoubleByte = regexp.MustCompile(`(?i)CA\s*\[\s*(gb|big5|cp936)`)
	sgfOverruled  = regexp.MustCompile(`(?i)\+\s*(t|time|f|forfeit)$`)
	sgfEscaper    = strings.NewReplacer(`\`, `\\`, `]`, `\]`)
)

// sgfReader needs no tree: the main line is all that comes before the first ')'.
type sgfReader struct {
	game.Transcript
	rest       string
	line       int
	doubleByte bool
	size       int
	// asked is the mode that the user named, and rule the file's word for it.
	asked, rule string
	passed      bool
}

// newSGFReader starts at the first game of a text, or returns nil if there is none.
func newSGFReader(text string) *sgfReader {
	start := sgfStart.FindStringIndex(text)
	if start == nil {
		return nil
	}
	return &sgfReader{
		rest:       text[start[0]:],
		line:       1 + strings.Count(text[:start[0]], "\n"),
		doubleByte: !utf8.ValidString(text) && sgfDoubleByte.MatchString(text),
	}
}

func sgfLength(text string) int {
	for r, depth := newSGFReader(text), 0; r != nil && r.rest != ""; {
		switch r.next() {
		case '[':
			r.value()
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return len(text) - len(r.rest)
			}
		}
	}
	return 0
}

func readSGF(text, mode string) (game.Transcript, error) {
	r := newSGFReader(text)
	if r == nil {
		return game.Transcript{}, errors.New(`line 1: an SGF file starts with "(;"`)
	}
	r.asked = mode
	if err := r.read(); err != nil {
		return game.Transcript{}, fmt.Errorf("line %d: %w", r.line, err)
	}
	err := chooseMode(&r.Transcript, r.size, mode, r.rule)
	return r.Transcript, err
}

func (r *sgfReader) read() error {
	depth, mainLine := 0, true
	// name is the property whose values come next, and used whether it has had one.
	name, used := "", true
	for r.rest != "" {
		c := r.next()
		switch {
		case c <= ' ':
		// The standard has no digits in names, but renju's programs write 5A for an offered fifth stone.
		case (c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9') && (used || len(name) < 32):
			if used {
				name, used = "", false
			}
			name += string(rune(c))
		case c == '[' && name != "":
			value, closed := r.value()
			if used = true; closed && mainLine {
				if err := r.property(sgfName(name), strings.TrimSpace(value)); err != nil {
					return err
				}
			}
		case !used:
			return fmt.Errorf("the property %s has no value", name)
		case c == ';':
			name = ""
		case c == '(':
			name = ""
			depth++
		case c == ')':
			name, mainLine = "", false
			if depth--; depth > 0 {
				continue
			}
			if sgfStart.MatchString(r.rest) {
				return errors.New("a second game follows; keep one in each file")
			}
			return nil
		default:
			return fmt.Errorf("%q does not belong outside [ ]", string([]byte{c}))
		}
	}
	return errors.New(`the file is cut short before its closing ")"`)
}

// sgfName reads "sz" as SZ, and "SiZe" too, as files before FF[4] may spell it.
func sgfName(name string) string {
	capitals := strings.Map(func(c rune) rune {
		if c >= 'a' {
			return -1
		}
		return c
	}, name)
	if capitals == "" || len(name) == 2 {
		return strings.ToUpper(name)
	}
	return capitals
}

func (r *sgfReader) next() byte {
	c := r.rest[0]
	r.rest = r.rest[1:]
	if c == '\n' {
		r.line++
	}
	return c
}

func (r *sgfReader) value() (value string, closed bool) {
	var text []byte
	for r.rest != "" {
		c := r.next()
		switch {
		case c == ']':
			return string(text), true
		case r.rest == "":
		case c == '\\':
			text = append(text, r.next())
		case c > 0x80 && r.doubleByte:
			text = append(text, c, r.next())
		default:
			text = append(text, c)
		}
	}
	return "", false
}

func (r *sgfReader) property(name, value string) error {
	switch name {
	case "B", "W":
		return r.move(name, value)
	case "AB", "AW", "AE":
		return fmt.Errorf("%s sets up a position, but a record holds only moves", name)
	case "SZ":
		columns, rows, both := strings.Cut(value, ":")
		size, err := strconv.Atoi(columns)
		if err != nil || size < 1 || both && rows != columns {
			return fmt.Errorf("SZ[%.12s] is not the size of a square board", value)
		}
		r.size = size
	case "FF":
		if version, err := strconv.Atoi(value); err != nil || version < 1 || version > 4 {
			return fmt.Errorf("FF[%.12s] is a version of SGF that this program does not know", value)
		}
	case "RU":
		r.rule = value
	case "PB":
		r.First = value
	case "PW":
		r.Second = value
	case "CA":
		r.Charset = value
	case "RE":
		stateResult(&r.Transcript, value)
		r.Overruled = sgfOverruled.MatchString(value)
	}
	return nil
}

func (r *sgfReader) move(colour, value string) error {
	number, cell := len(r.Moves)+1, strings.ToLower(value)
	// On 20×20 the point tt is the last cell.
	large := r.size >= 20 || r.size == 0 && strings.EqualFold(r.asked, variants[0].name)
	if cell == "" || cell == "pass" || cell == "tt" && !large {
		r.passed = true
		return nil
	}
	if r.passed {
		return fmt.Errorf("move %d follows a pass, and Arcade's rules have none: passes can only end a record", number)
	}
	if due := "BW"[len(r.Moves)%2:][:1]; colour != due {
		return fmt.Errorf("move %d is %s's, but it is %s's turn", number, colour, due)
	}
	if len(cell) != 2 || min(cell[0], cell[1]) < 'a' || max(cell[0], cell[1]) > 'z' {
		return fmt.Errorf("move %d: %.12q is not a point such as hh", number, value)
	}
	addMove(&r.Transcript, game.Point{Row: int(cell[1] - 'a'), Column: int(cell[0] - 'a')}.String(), r.line)
	return nil
}

// sgfReasons follow the winner in a result. A bot whose engine failed has resigned for it.
var sgfReasons = map[string]string{"time": "T", "forfeit": "F", "resignation": "R", "crash": "R", "hang": "R", "illegal move": "R"}

func writeSGF(b *game.Board, heading game.Heading) string {
	var out strings.Builder
	fmt.Fprintf(&out, "(;FF[4]GM[4]CA[UTF-8]SZ[%d]RU[%s]", b.Mode.Rows, b.Mode.Name)
	how, round := sgfReasons[heading.Reason], ""
	result := [...]string{game.FirstWins: "B+" + how, game.SecondWins: "W+" + how, game.Draw: "0"}[heading.Outcome]
	if heading.Reason == "abort" {
		result = "Void"
	}
	if heading.Round > 0 {
		round = strconv.Itoa(heading.Round)
	}
	for _, property := range [][2]string{{"EV", heading.Event}, {"RO", round}, {"DT", heading.Date}, {"PB", heading.First}, {"PW", heading.Second}, {"RE", result}, {"GC", heading.Note}} {
		if property[1] != "" {
			fmt.Fprintf(&out, "%s[%s]", property[0], sgfEscaper.Replace(property[1]))
		}
	}
	for i, p := range points(b) {
		fmt.Fprintf(&out, ";%c[%c%c]", "BW"[i%2], 'a'+p.Column, 'a'+p.Row)
	}
	return out.String() + ")\n"
}
