package record

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strings"

	"github.com/arcade/arcade/internal/text"
	"github.com/arcade/arcade/x/game"
)

// maxFieldBytes bounds each field that stands beside the games of a tournament's JSON file.
const maxFieldBytes = 16 << 20

// ListVersion is the version of that file. Each game in it has its own.
const ListVersion = 1

// Numbered is a record and its place among the games of its file, from 1. In a file of one game the Number is 0.
type Numbered struct {
	Record
	Number int
}

// ReadEach is ReadFrom for a file that may hold any number of games, of which it keeps one in memory at a time.
// An error with a Number is that game's, and more games may follow. One without is the last.
func ReadEach(games game.Set, name string, from io.Reader, hints Hints) iter.Seq2[Numbered, error] {
	return func(yield func(Numbered, error) bool) {
		head, err := io.ReadAll(io.LimitReader(from, MaxBytes+1))
		if err != nil {
			yield(Numbered{}, err)
			return
		}
		if err := refuseForeign(head); err != nil {
			yield(Numbered{}, err)
			return
		}
		start, whole := string(text.Decode(head)), text.NewReader(io.MultiReader(bytes.NewReader(head), from))
		if inside, err := unfence(games, decode(head)); err == nil && len(head) <= MaxBytes {
			start, whole = inside, strings.NewReader(inside)
		}
		number := 0
		read := func(data []byte, linesBefore int) bool {
			number++
			content := decode(data)
			r, err := readText(games, name, content, hints)
			if err != nil && len(data)+linesBefore <= MaxBytes {
				// Only so does the error count its lines from the top of the file.
				_, err = readText(games, name, strings.Repeat("\n", linesBefore)+content, hints)
			}
			for i := range r.lines {
				r.lines[i] += linesBefore
			}
			return yield(Numbered{r, number}, err)
		}
		if holdsGameList(start) {
			err = splitGameList(whole, read)
		} else if format, ok := formatWithSeveral(games, start); ok {
			err = splitGames(format, whole, read)
		} else {
			r, err := Read(games, name, head, hints)
			yield(Numbered{Record: r}, err)
			return
		}
		if errors.Is(err, errStopped) {
			return
		}
		if err == nil && number == 0 {
			err = errors.New("the file holds no game")
		}
		if err != nil {
			yield(Numbered{}, err)
		}
	}
}

// errStopped says that the caller wants no more games.
var errStopped = errors.New("stopped")

// formatWithSeveral returns the format in which a text goes on after its first game, if there is one.
func formatWithSeveral(games game.Set, start string) (game.Format, bool) {
	for _, f := range formatsOf(games.Newest()) {
		if isJSON(start) || !f.Detect(start) {
			continue
		}
		if f.Length == nil {
			break
		}
		first := f.Length(start)
		return f, first > 0 && f.Detect(start[first:])
	}
	return game.Format{}, false
}

func splitGames(f game.Format, from io.Reader, read func(data []byte, linesBefore int) bool) error {
	games := bufio.NewScanner(from)
	games.Buffer(nil, MaxBytes)
	games.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		length := f.Length(string(data))
		if length == 0 && atEnd && f.Detect(string(data)) {
			length = len(data) // Reading it will say that it is cut short.
		}
		if length == 0 {
			return 0, nil, nil
		}
		return length, data[:length], nil
	})
	for lines := 0; games.Scan(); lines += strings.Count(text.Tidy(games.Text()), "\n") {
		if !read(games.Bytes(), lines) {
			return errStopped
		}
	}
	if errors.Is(games.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("the next game is larger than any record, which has at most %d bytes", MaxBytes)
	}
	return games.Err()
}

// The standings come first in a tournament's file, and may be long.
var gameListMark = regexp.MustCompile(`(?is)^\s*\{.*"(games|standings)"\s*:\s*\[`)

func holdsGameList(start string) bool { return gameListMark.MatchString(start) }

// gameList decodes a tournament's JSON file. A decoder holds a whole value in memory, so each has an allowance of bytes.
type gameList struct {
	*json.Decoder
	allowance *io.LimitedReader
}

func splitGameList(from io.Reader, read func(data []byte, linesBefore int) bool) error {
	allowance := &io.LimitedReader{R: from, N: maxFieldBytes}
	list := gameList{json.NewDecoder(allowance), allowance}
	if err := list.skipToken(); err != nil {
		return err
	}
	for list.More() {
		key, err := list.Token()
		if err != nil {
			return list.damaged(err)
		}
		if name := strings.ToLower(fmt.Sprint(key)); name == "games" {
			err = list.readGames(read)
		} else {
			err = list.readField(name)
		}
		if err != nil {
			return err
		}
	}
	return list.skipToken()
}

func (l gameList) readField(name string) error {
	value, err := l.value(maxFieldBytes)
	version := ListVersion
	if err == nil && name == "format" && json.Unmarshal(value, &version) == nil && version != ListVersion {
		return fmt.Errorf("the file has format %d, and this program reads a tournament's games only in format %d; use a newer one", version, ListVersion)
	}
	return err
}

func (l gameList) readGames(read func(data []byte, linesBefore int) bool) error {
	if opening, err := l.Token(); err != nil || opening != json.Delim('[') {
		return errors.New(`"games" must be a list of records`)
	}
	for l.More() {
		value, err := l.value(MaxBytes)
		if err != nil {
			return err
		}
		if !read(value, 0) {
			return errStopped
		}
	}
	return l.skipToken()
}

func (l gameList) value(limit int64) (value json.RawMessage, err error) {
	l.allowance.N = limit
	if err = l.Decode(&value); err != nil && l.allowance.N == 0 {
		return nil, fmt.Errorf("byte %d: the value there is over the limit of %d bytes", l.InputOffset(), limit)
	}
	l.allowance.N = maxFieldBytes
	return value, l.damaged(err)
}

func (l gameList) skipToken() error {
	_, err := l.Token()
	return l.damaged(err)
}

func (l gameList) damaged(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("byte %d: the JSON is cut short or damaged: %w", l.InputOffset(), err)
}
