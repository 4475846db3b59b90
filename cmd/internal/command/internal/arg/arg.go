// Package arg reads the arguments and flags that several commands take.
package arg

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/internal/text"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

type usageError struct{ error }

// Usage returns the error of a command line that makes no sense, whatever the chain
// holds. The program then prints the command's usage, and exits with status 2.
func Usage(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// IsUsage reports whether an error came from Usage.
func IsUsage(err error) bool {
	_, is := errors.AsType[usageError](err)
	return is
}

// Names returns the names of a command's arguments, as its Use line has them.
func Names(cmd *cobra.Command) []string { return strings.Fields(cmd.Use)[1:] }

// CheckCount refuses too few or too many arguments for their Names.
func CheckCount(names, args []string) error {
	if len(args) < len(names) && !strings.HasPrefix(names[len(args)], "[") {
		return fmt.Errorf("%s is missing", strings.TrimSuffix(names[len(args)], "..."))
	}
	if len(args) > len(names) && (len(names) == 0 || !strings.Contains(names[len(names)-1], "...")) {
		return fmt.Errorf("%q is one argument too many", args[len(names)])
	}
	return nil
}

// Word returns a name as the chain has it: people type them in any letter case.
func Word(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

// Optional returns an argument as a word, or "" if it was left out.
func Optional(args []string, i int) string {
	if i < len(args) {
		return Word(args[i])
	}
	return ""
}

// ID reads the ID of a match, a run or a proposal.
func ID(typed string) (uint64, error) {
	id, err := strconv.ParseUint(strings.TrimPrefix(strings.TrimSpace(typed), "#"), 10, 63)
	if err != nil || id == 0 {
		return 0, Usage("%q is not an ID, which is a number from 1", typed)
	}
	return id, nil
}

// Words returns the names in the values of a flag, without repeats. A value may be a whole
// file of them, or a row or column of a spreadsheet. The flag must be a StringArray, since
// a StringSlice silently drops all but its first line.
func Words(typed []string) (list []string) {
	isBetween := func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(`,;"`, c) }
	for _, each := range strings.FieldsFunc(text.Tidy(strings.Join(typed, ",")), isBetween) {
		if each = Word(each); !slices.Contains(list, each) {
			list = append(list, each)
		}
	}
	return list
}

// Hash reads the SHA-256 that the flag with a name was given, which may be none.
func Hash(name, typed string) (string, error) {
	hash := strings.TrimPrefix(Word(typed), "0x")
	if raw, err := hex.DecodeString(hash); typed != "" && (err != nil || len(raw) != 32) {
		return "", Usage("%s is 64 hexadecimal digits, not %q", name, typed)
	}
	return hash, nil
}

// BoardGame finds a game that two can play.
func BoardGame(games game.Set, typed string) (game.Game, error) {
	g, err := games.Find(typed)
	if err == nil && len(g.Boards) == 0 {
		return g, fmt.Errorf(`%s is for one player: try "arcade play %s"`, g.Name, g.Name)
	}
	return g, err
}

// SignUp reads a policy of who may create an account. The name is that of its flag or argument.
func SignUp(name, typed string) (pb.SignUp, error) {
	policy := pb.SignUp(pb.SignUp_value[strings.ToUpper(Word(typed))])
	if policy == pb.SignUp_SIGN_UP_UNSET {
		return policy, Usage("%s is anyone, invited or validators, not %q", name, typed)
	}
	return policy, nil
}
