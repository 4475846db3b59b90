package record

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/arcade/arcade/cmd/internal/notation"
	"github.com/arcade/arcade/internal/text"
	"github.com/arcade/arcade/x/game"
)

// MaxBytes is the largest file. It holds the longest run, even as UTF-16.
const MaxBytes = 1 << 20

// Hints is what the user said of a file. Any of it may be empty.
type Hints struct {
	Game, Mode string
	Rows       notation.Rows
}

// ReadFile is Read for the file at a path.
func ReadFile(games game.Set, path string, hints Hints) (r Record, err error) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		r, err = ReadFrom(games, path, file, hints)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return r, err
}

// ReadFrom is Read for a stream, of which it takes no more than MaxBytes and one.
func ReadFrom(games game.Set, name string, from io.Reader, hints Hints) (Record, error) {
	data, err := io.ReadAll(io.LimitReader(from, MaxBytes+1))
	if err != nil {
		return Record{}, err
	}
	return Read(games, name, data, hints)
}

// Read finds out what kind of record data is and reads it, but does not replay
// it: Check does. The file's name matters only where the content leaves doubt.
// Errors do not repeat the name.
func Read(games game.Set, name string, data []byte, hints Hints) (Record, error) {
	if err := refuseForeign(data); err != nil {
		return Record{}, err
	}
	if len(data) > MaxBytes {
		return Record{}, fmt.Errorf("the file is larger than any record, which has at most %d bytes", MaxBytes)
	}
	hints, candidates, err := hints.resolve(games)
	if err != nil {
		return Record{}, err
	}
	for g, f := range formatsOf(candidates) {
		if f.ReadBinary == nil {
			continue
		}
		if t, isBinary, err := f.ReadBinary(data, hints.Mode); err != nil {
			return Record{}, err
		} else if isBinary {
			return fromTranscript(g, t, notation.FromTop)
		}
	}
	content, err := unfence(games, decode(data))
	if err != nil {
		return Record{}, err
	}
	return readText(games, name, content, hints)
}

// resolve returns the hints in their proper spelling, and the games that they leave.
func (h Hints) resolve(games game.Set) (Hints, game.Set, error) {
	if h.Mode = strings.ToLower(strings.TrimSpace(h.Mode)); h.Game == "" {
		return h, games.Newest(), nil
	}
	g, err := games.Find(h.Game)
	h.Game = g.Name
	return h, game.Set{g}, err
}

func formatsOf(games game.Set) iter.Seq2[game.Game, game.Format] {
	return func(yield func(game.Game, game.Format) bool) {
		for _, g := range games {
			for _, f := range g.Formats {
				if !yield(g, f) {
					return
				}
			}
		}
	}
}

func isJSON(content string) bool { return strings.HasPrefix(strings.TrimSpace(content), "{") }

func readText(games game.Set, name, content string, hints Hints) (Record, error) {
	hints, candidates, err := hints.resolve(games)
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(name), "."))
	switch {
	case err != nil:
		return Record{}, err
	case strings.Contains(content, "\x00"):
		return Record{}, errors.New("the file is not text, nor a whole binary record. If it is UTF-16 without a byte order mark, save it as UTF-8")
	case strings.TrimSpace(content) == "":
		return Record{}, errors.New("the file is empty")
	case strings.HasPrefix(content, "rank,player,"):
		return Record{}, errors.New("it holds standings and no moves: export the tournament as json, sgf or a certificate")
	case holdsGameList(content):
		return Record{}, errors.New(`it holds a tournament's games, which "arcade verify" checks; "arcade export ID" writes one of them`)
	case isJSON(content):
		r, err := readJSON(games, content)
		if err != nil {
			return Record{}, err
		}
		return r, hints.agree(r)
	}
	for g, f := range formatsOf(candidates) {
		if f.Detect(content) {
			return readAs(g, f, content, hints)
		}
	}
	for g, f := range formatsOf(candidates) {
		if f.Name != extension {
			continue
		}
		r, err := readAs(g, f, content, hints)
		if err != nil && f.ReadBinary != nil && looksBinary(content) {
			err = fmt.Errorf("the file is not text, and as a binary %s file it is cut short or damaged", f.Name)
		}
		return r, err
	}
	if extension == "json" {
		return Record{}, errors.New(`line 1: a JSON record starts with "{"`)
	}
	return readList(candidates, content, hints)
}

func looksBinary(content string) bool {
	return !utf8.ValidString(content) || strings.ContainsFunc(content, func(c rune) bool { return unicode.IsControl(c) && !unicode.IsSpace(c) })
}

func readAs(g game.Game, f game.Format, content string, hints Hints) (Record, error) {
	t, err := f.Read(content, hints.Mode)
	if err != nil {
		return Record{}, err
	}
	if !f.NamesCells {
		hints.Rows = notation.FromTop
	}
	return fromTranscript(g, t, hints.Rows)
}

// agree refuses to read a JSON file, which says what it is, as something else.
func (h Hints) agree(r Record) error {
	if h.Game != "" && h.Game != r.Game {
		return fmt.Errorf("the file holds a game of %s, not of %s", r.Game, h.Game)
	}
	if h.Mode != "" && !strings.EqualFold(h.Mode, r.Mode) {
		return fmt.Errorf("the file says that its mode is %.40q, not %q", r.Mode, h.Mode)
	}
	return nil
}

func fromTranscript(g game.Game, t game.Transcript, rows notation.Rows) (Record, error) {
	if t.Mode == "" && rows == notation.FromBottom {
		// Where row 1 lies now depends on the board, and the tools that count so have the small one.
		t.Mode = smallestBoard(g, t.Moves)
	}
	mode, err := g.Board(t.Mode)
	if err != nil {
		return Record{}, err
	}
	for i, move := range t.Moves {
		t.Moves[i] = rows.Turn(mode, move)
	}
	return Record{
		Game: g.Name, Mode: mode.Name, Rules: g.Rules, Moves: t.Moves, Notes: t.Notes,
		Host: printable(recode(t.First, t.Charset)), Challenger: printable(recode(t.Second, t.Charset)),
		lines: t.Lines, rows: rows, stated: t.Stated, overruled: t.Overruled, inferred: t.Inferred,
	}, nil
}

// smallestBoard returns the first of the smallest modes that hold all the moves, or "".
func smallestBoard(g game.Game, moves []string) (name string) {
	least, listed := math.MaxInt, strings.Join(moves, " ")
	for _, mode := range g.Boards {
		if cells := mode.Rows * mode.Columns; cells < least && notation.Fits(&mode, listed) {
			name, least = mode.Name, cells
		}
	}
	return name
}

// recode reads a name in the character set that its file names, unless an editor has since saved it as UTF-8.
func recode(name, charset string) string {
	if encoding, err := htmlindex.Get(charset); err == nil && !utf8.ValidString(name) {
		name, _ = encoding.NewDecoder().String(name) // What does not decode becomes U+FFFD.
	}
	return name
}

// printable keeps a stranger's text from steering the terminal that shows it.
func printable(name string) string {
	return strings.TrimSpace(strings.Map(func(c rune) rune {
		if !unicode.IsPrint(c) {
			return ' '
		}
		return c
	}, name))
}

// decode returns a file's text with "\n" for line ends.
func decode(data []byte) string { return text.Tidy(string(text.Decode(data))) }
