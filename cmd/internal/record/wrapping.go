package record

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/arcade/arcade/internal/text"
	"github.com/arcade/arcade/x/game"
)

const unpackIt = ": unpack it, and name the records that were in it"

// foreignFiles are what people take for a record, by their first bytes.
var foreignFiles = []struct{ start, kind string }{
	{"PK\x03\x04", "a zip archive" + unpackIt},
	{"PK\x05\x06", "an empty zip archive"},
	{"7z\xbc\xaf\x27\x1c", "a 7z archive" + unpackIt},
	{"Rar!\x1a\x07", "a rar archive" + unpackIt},
	{"\x1f\x8b\x08", "a gzip archive" + unpackIt},
	{"\xffRenLib\xff", "a RenLib library of variations: save one game from it as SGF"},
}

var (
	markup      = regexp.MustCompile(`(?i)^\s*<(\?xml|!doctype|html|database)\b`)
	rifDatabase = regexp.MustCompile(`(?i)<database\b`)
)

// refuseForeign names a file that holds records in a way that this program does not open. It needs only its beginning.
func refuseForeign(data []byte) error {
	for _, file := range foreignFiles {
		if bytes.HasPrefix(data, []byte(file.start)) {
			return errors.New("it is " + file.kind)
		}
	}
	switch start := text.Decode(data[:min(len(data), 64<<10)]); {
	case !markup.Match(start):
		return nil
	case rifDatabase.Match(start):
		return errors.New("it is a RIF database of many games: copy what stands between one game's <move> and </move> " +
			"into a file, and read that with --mode renju --rows bottom")
	}
	return errors.New("it is a web page or XML: save the record itself, or copy its text into a file")
}

var (
	fence      = regexp.MustCompile("^\\s*(```+|~~~+)\\s*[\\w+-]*\\s*$")
	inlineCode = regexp.MustCompile("^(\\s*)`+([^`]+)`+\\s*$")
)

// unfence returns the record that a text holds in a block of Markdown, on the lines where it stood.
// A text without one stays as it is, and so does a record that has one in a comment.
func unfence(games game.Set, content string) (string, error) {
	if !strings.Contains(content, "`") && !strings.Contains(content, "~~~") {
		return content, nil
	}
	// The parts are outside and inside a block by turns. A fence leaves an empty line.
	var parts []string
	var part strings.Builder
	for line := range strings.Lines(content) {
		if fence.MatchString(line) {
			parts, line = append(parts, part.String()), "\n"
			part.Reset()
		}
		part.WriteString(line)
	}
	if parts = append(parts, part.String()); len(parts) == 1 {
		return inlineCode.ReplaceAllString(content, "$1$2"), nil
	}
	block, linesBefore, lines := "", 0, 0
	for i, part := range parts {
		if i%2 == 1 && strings.TrimSpace(part) != "" {
			if block != "" {
				return "", fmt.Errorf("line %d: a second block of Markdown starts; keep one in each file", lines+1)
			}
			block, linesBefore = part, lines
		}
		if lines += strings.Count(part, "\n"); i == 0 && beginsRecord(games, part) {
			return content, nil
		}
	}
	if block == "" { // Only the closing fence was copied.
		return strings.Join(parts, ""), nil
	}
	return strings.Repeat("\n", linesBefore) + block, nil
}

// beginsRecord reports whether the text before a fence already holds a game, or the start of one, in a format with comments.
func beginsRecord(games game.Set, start string) bool {
	for _, f := range formatsOf(games.Newest()) {
		if f.Length != nil && f.Detect(start) {
			return true
		}
	}
	return false
}
