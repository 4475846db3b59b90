// Package text turns the bytes of a file or a request into UTF-8 text.
//
// Notepad and PowerShell start a file with a byte order mark, and may write it as
// UTF-16. The mark decides the encoding and is dropped. Bytes without one are passed
// on as they are, since a format such as SGF names its own character set.
package text

import (
	"bytes"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader returns a reader of the text in r. It waits for the first three bytes,
// so it does not suit a prompt: use Decode on each typed line.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode returns the text in data. Broken UTF-16 becomes U+FFFD.
func Decode(data []byte) []byte {
	decoded, _ := io.ReadAll(NewReader(bytes.NewReader(data))) // neither memory nor the decoder fails
	return decoded
}

var tidier = strings.NewReplacer(
	"\r\r\n", "\n", "\r\n", "\n", "\r", "\n",
	"\u00a0", " ", // no-break space, from mail and web pages
	"\u200b", "", // zero-width space, likewise
	"\ufeff", "", // the byte order mark of a file that was appended to another
	"\x1a", "", // Ctrl-Z, with which DOS ends a file
)

// Tidy ends every line with "\n" and removes characters that the writer could not see.
func Tidy(s string) string { return tidier.Replace(s) }

var fenced = regexp.MustCompile("(?s)^(\\s*)```(?i:json|toml|text)?(.*)```\\s*$")

// Unfence returns what was copied from a chat or from notes without the code fence around
// it, if it has one. Every line keeps its number.
func Unfence(data []byte) []byte { return fenced.ReplaceAll(data, []byte("$1$2")) }
