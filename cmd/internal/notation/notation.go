// Package notation turns over the names of cells. Arcade and the managers of engines put
// row 1 at the top, while players' tools put it at the bottom, as on a chessboard.
package notation

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/x/game"
)

// Rows says where row 1 is. It is the value of the flag --rows.
type Rows int

// The ways to count rows.
const (
	FromTop Rows = iota
	FromBottom
)

var words = []string{FromTop: "top", FromBottom: "bottom"}

// AddTo gives a command the flag, for the texts that subject names.
func (r *Rows) AddTo(cmd *cobra.Command, subject string) {
	cmd.Flags().Var(r, "rows", "where row 1 of "+subject+" is; Yixin, RenLib and gomocalc have it at the bottom")
	_ = cmd.RegisterFlagCompletionFunc("rows", cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func (r *Rows) String() string { return words[*r] }

// Type is what the help shows after the flag.
func (r *Rows) Type() string { return strings.Join(words, "|") }

// Set reads the flag.
func (r *Rows) Set(typed string) error {
	i := slices.Index(words, strings.ToLower(strings.TrimSpace(typed)))
	if i < 0 {
		return errors.New("row 1 is at the top or the bottom")
	}
	*r = Rows(i)
	return nil
}

var cell = regexp.MustCompile(`[a-zA-Z]\d+`)

// Turn converts the cells in a text between these rows and Arcade's, in either direction.
// What is off the board stays as it is, for an error to quote.
func (r Rows) Turn(mode *game.BoardMode, moves string) string {
	if r == FromTop {
		return moves
	}
	board := game.Board{Mode: mode}
	return cell.ReplaceAllStringFunc(moves, func(name string) string {
		p, err := board.Parse(name)
		if err != nil {
			return name
		}
		return name[:1] + strconv.Itoa(mode.Rows-p.Row)
	})
}

// Fits reports whether all the cells in a text are on a mode's board.
func Fits(mode *game.BoardMode, moves string) bool {
	board := game.Board{Mode: mode}
	return !slices.ContainsFunc(cell.FindAllString(moves, -1), func(name string) bool {
		_, err := board.Parse(name)
		return err != nil
	})
}

// blamedCell is the cell that a refusal of a move starts with, as in "move 3: h8 is taken".
var blamedCell = regexp.MustCompile(`(^|: )[a-z]\d+ `)

// TurnError makes the refusal of a move that was turned over name it as the user wrote it.
func (r Rows) TurnError(mode *game.BoardMode, err error) error {
	if r == FromTop || err == nil {
		return err
	}
	return errors.New(blamedCell.ReplaceAllStringFunc(err.Error(), func(blamed string) string { return r.Turn(mode, blamed) }))
}
