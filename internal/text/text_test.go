package text_test

import (
	"testing"

	"github.com/arcade/arcade/internal/text"
)

func TestDecodeFollowsTheByteOrderMark(t *testing.T) {
	for saved, want := range map[string]string{
		"":                      "",
		"5":                     "5",
		"h8 é":                  "h8 é",
		"\xef\xbb\xbfh8":        "h8",
		"\xff\xfeh\x00\xe9\x00": "hé",
		"\xfe\xff\x00h\x00\xe9": "hé",
		"\xff\xfeh\x008":        "h\ufffd",
		"C[\xba\xda]":           "C[\xba\xda]",
	} {
		if got := string(text.Decode([]byte(saved))); got != want {
			t.Errorf("%q reads as %q, want %q", saved, got, want)
		}
	}
}

func TestTidyKeepsTheNumberOfLines(t *testing.T) {
	const saved, want = "a\r\nb\rc\r\r\n\ufeffd\u00a0e\u200b\n\x1a", "a\nb\nc\nd e\n"
	if got := text.Tidy(saved); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnfenceKeepsTheLines(t *testing.T) {
	for pasted, want := range map[string]string{
		"\n```json\r\n{}\r\n```\r\n": "\n\r\n{}\r\n",
		"```{}```":                   "{}",
		"```ab12```":                 "ab12",
		"{\"a\":\"```\"}":            "{\"a\":\"```\"}",
		"```\n{":                     "```\n{",
	} {
		if got := text.Unfence([]byte(pasted)); string(got) != want {
			t.Errorf("%q becomes %q", pasted, got)
		}
	}
}
