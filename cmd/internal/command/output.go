package command

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// Lines are kept to pipeWidth where nothing says how wide they may be, and never to less than leastWidth.
const pipeWidth, leastWidth = 120, 30

// Width returns how wide a line of standard output may be: $COLUMNS, or else the terminal's width.
func (env *Env) Width() int {
	width, err := strconv.Atoi(os.Getenv("COLUMNS"))
	if err != nil {
		width, _, err = term.GetSize(int(env.Stdout.Fd()))
	}
	if err != nil || width <= 0 {
		return pipeWidth
	}
	return max(width, leastWidth)
}

// HasScreen reports whether a screen can be drawn on a stream, and read keys.
func (env *Env) HasScreen(out *os.File) bool {
	return term.IsTerminal(int(env.Stdin.Fd())) && term.IsTerminal(int(out.Fd())) && os.Getenv("TERM") != "dumb"
}

// Print writes a command's result: the value with --json, and else the text.
func (env *Env) Print(value any, format string, args ...any) error {
	if env.Flags.JSON {
		return env.PrintJSON(value)
	}
	return env.Say(format, args...)
}

// Say writes a line of text to standard output, even with --json.
func (env *Env) Say(format string, args ...any) error { return say(env.Stdout, format, args...) }

// PrintJSON writes a value as one line, even without --json.
func (env *Env) PrintJSON(value any) error {
	encoder := json.NewEncoder(env.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Warn writes to standard error.
func (env *Env) Warn(format string, args ...any) { _ = say(env.Stderr, format, args...) }

// say writes a line without the control characters that a node could send.
func say(to io.Writer, format string, args ...any) error {
	_, err := fmt.Fprintln(to, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return '?'
		}
		return r
	}, strings.TrimRight(fmt.Sprintf(format, args...), "\n")))
	return err
}
