package command

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
)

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
