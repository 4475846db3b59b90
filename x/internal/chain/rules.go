package chain

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"unicode"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// RulesFailure is the value of a panic that a game's rules are to blame for. From
// protocol 2 Atomically turns it into a refusal. Under protocol 1 it stops the node,
// as it stops the validators that run an older release.
type RulesFailure struct {
	cause any
	stack []byte
}

// String includes the stack, for the log of a node that stops.
func (f RulesFailure) String() string { return fmt.Sprintf("%v\n%s", f.cause, f.stack) }

func (f RulesFailure) refusal() error {
	return pb.Code_RULES_FAILED.Errorf("the game's rules have a bug, so nothing was changed: %s", Printable(fmt.Sprintf("%.200v", f.cause)))
}

// BlameRules is deferred by a function that calls a game's rules, and touches no state.
func BlameRules() {
	switch cause := recover().(type) {
	case nil:
	case RulesFailure:
		panic(cause)
	default:
		panic(RulesFailure{cause, debug.Stack()})
	}
}

// Games is the games that a machine knows.
type Games struct{ asWritten, checked game.Set }

// NewGames prepares a set of games for use under every protocol.
func NewGames(games game.Set) Games {
	checked := slices.Clone(games)
	for i := range checked {
		checked[i].Boards = slices.Clone(checked[i].Boards)
		for j := range checked[i].Boards {
			mode := &checked[i].Boards[j]
			mode.Play = checkedPlay(mode.Play)
		}
	}
	return Games{games, checked}
}

// Under returns the games as a version of the protocol plays them.
func (g Games) Under(protocol uint32) game.Set {
	if protocol < 2 {
		return g.asWritten
	}
	return g.checked
}

// checkedPlay panics on a result that would leave a match that cannot be read back.
func checkedPlay(play func(*game.Board, string) (string, error)) func(*game.Board, string) (string, error) {
	return func(b *game.Board, move string) (string, error) {
		cells, plies := len(b.Cells), b.Plies
		logged, err := play(b, move)
		switch {
		case err != nil:
		case logged == "" || len(logged) > game.MaxMoveLength || strings.ContainsFunc(logged, unicode.IsSpace):
			panic(fmt.Sprintf("the move is logged as %.60q, which is not one word of at most %d bytes", logged, game.MaxMoveLength))
		case len(b.Cells) != cells || b.Plies != plies || b.Outcome > game.Draw:
			panic("the move changed the number of cells or of moves, or gave an outcome that does not exist")
		}
		return logged, err
	}
}

// Replay plays moves from the start of a game, and says which one is not legal.
func Replay(mode *game.BoardMode, moves []string) (*game.Board, error) {
	defer BlameRules()
	return mode.Replay(moves)
}

// SplitMoves returns the moves of a list that a player wrote. Unlike strings.Fields it
// needs no Unicode tables, which differ between Go releases.
func SplitMoves(list string) []string {
	return strings.FieldsFunc(list, func(c rune) bool { return c == ' ' })
}
