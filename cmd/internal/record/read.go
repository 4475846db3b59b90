package record

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/arcade/arcade/internal/text"
	"github.com/arcade/arcade/x/game"
)

// MaxBytes is the largest file. It holds the longest run, even as UTF-16.
const MaxBytes = 1 << 20

// Hints is what the user said of a file. Either may be empty.
type Hints struct{ Game, Mode string }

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
	content, err := decode(data)
	if err != nil {
		return Record{}, err
	}
	hints.Mode = strings.ToLower(strings.TrimSpace(hints.Mode))
	candidates := games.Newest()
	if hints.Game != "" {
		g, err := games.Find(hints.Game)
		if err != nil {
			return Record{}, err
		}
		hints.Game, candidates = g.Name, game.Set{g}
	}
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(name), "."))
	if strings.HasPrefix(content, "rank,player,") {
		return Record{}, errors.New("it holds standings and no moves: export the tournament as json, sgf or a certificate")
	}
	if holdsGameList(content) {
		return Record{}, errors.New(`it holds a tournament's games, which "arcade verify" checks; "arcade export ID" writes one of them`)
	}
	if strings.HasPrefix(strings.TrimSpace(content), "{") {
		r, err := readJSON(games, content)
		if err != nil {
			return Record{}, err
		}
		return r, hints.agree(r)
	}
	for _, matches := range []func(game.Format) bool{
		func(f game.Format) bool { return f.Detect(content) },
		func(f game.Format) bool { return f.Name == extension },
	} {
		for _, g := range candidates {
			if i := slices.IndexFunc(g.Formats, matches); i >= 0 {
				t, err := g.Formats[i].Read(content, hints.Mode)
				if err != nil {
					return Record{}, err
				}
				return fromTranscript(g, t)
			}
		}
	}
	if extension == "json" {
		return Record{}, errors.New(`line 1: a JSON record starts with "{"`)
	}
	return readList(candidates, content, hints.Mode)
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

func fromTranscript(g game.Game, t game.Transcript) (Record, error) {
	mode, err := g.Board(t.Mode)
	if err != nil {
		return Record{}, err
	}
	return Record{
		Game: g.Name, Mode: mode.Name, Rules: g.Rules, Moves: t.Moves, lines: t.Lines, stated: t.Stated,
		Host: printable(t.First), Challenger: printable(t.Second),
	}, nil
}

// printable keeps a stranger's text from steering the terminal that shows it.
func printable(name string) string {
	return strings.Map(func(c rune) rune {
		if !unicode.IsPrint(c) {
			return ' '
		}
		return c
	}, name)
}

// decode returns a file's text with "\n" for line ends.
func decode(data []byte) (string, error) {
	if len(data) > MaxBytes {
		return "", fmt.Errorf("the file is larger than any record, which has at most %d bytes", MaxBytes)
	}
	content := text.Tidy(string(text.Decode(data)))
	if strings.Contains(content, "\x00") {
		return "", errors.New("the file is not text, or is UTF-16 without a byte order mark: save it as UTF-8")
	}
	if strings.TrimSpace(content) == "" {
		return "", errors.New("the file is empty")
	}
	return content, nil
}
