package chain

import (
	"strings"
	"unicode/utf8"
)

// IsLine reports whether a text can stand in any screen or file as it is. It lists the
// characters that control a terminal or the direction of writing, and does not ask
// Unicode's tables, which differ between Go releases.
func IsLine(text string, most int) bool {
	return text != "" && utf8.ValidString(text) && utf8.RuneCountInString(text) <= most && !strings.ContainsFunc(text, func(c rune) bool {
		return c < ' ' || c >= 0x7f && c <= 0x9f || c >= 0x2028 && c <= 0x202e || c >= 0x2066 && c <= 0x2069
	})
}
