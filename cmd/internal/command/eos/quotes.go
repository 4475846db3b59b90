package eos

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
)

func looksLikeJSON(data []byte) bool {
	trimmed := bytes.TrimLeft(data, " \t\r\n'")
	return len(trimmed) > 0 && (trimmed[0] == '{' || trimmed[0] == '[')
}

var (
	// bareWord is what stands between JSON's punctuation, without the spaces around it.
	bareWord    = regexp.MustCompile(`[^\s{}\[\]:,]+(?: +[^\s{}\[\]:,]+)*`)
	wholeNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)$`)
)

// restoreQuotes undoes what shells do to JSON. Windows PowerShell 5 removes the double
// quotes, cmd.exe also keeps the single ones around the whole, and the backslashes that
// protect quotes from those two reach a program from any other shell. Data that is sound,
// or that is broken in another way too, comes back unchanged.
func restoreQuotes(data []byte) []byte {
	if json.Valid(data) || !looksLikeJSON(data) || bytes.ContainsAny(data, "“”") {
		return data
	}
	restored := bytes.ReplaceAll(bytes.Trim(data, " \t\r\n'"), []byte(`\"`), []byte(`"`))
	if !bytes.ContainsRune(restored, '"') {
		restored = bareWord.ReplaceAllFunc(restored, func(word []byte) []byte {
			if wholeNumber.Match(word) {
				return word
			}
			quoted, _ := json.Marshal(string(bytes.Trim(word, "'"))) // A text always encodes.
			return quoted
		})
	}
	if !json.Valid(restored) {
		return data
	}
	return restored
}

// checkJSON says where JSON is broken.
func checkJSON(data []byte) error {
	syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	if !broken {
		return nil
	}
	read := data[:max(0, syntax.Offset-1)]
	place := fmt.Sprintf("line %d, column %d", 1+bytes.Count(read, []byte("\n")), len(read)-bytes.LastIndexByte(read, '\n'))
	if bytes.ContainsAny(data, "“”") {
		return fmt.Errorf(`the JSON is broken at %s: use straight quotes (") in place of curly ones`, place)
	}
	if !bytes.ContainsRune(data, '"') && len(bytes.TrimSpace(data)) > 0 {
		return fmt.Errorf("the JSON is broken at %s: %w; if the shell has removed its double quotes, save it in a file and give the file's name", place, syntax)
	}
	return fmt.Errorf("the JSON is broken at %s: %w", place, syntax)
}
