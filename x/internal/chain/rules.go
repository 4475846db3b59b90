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
type Games struct {
	asWritten, checked game.Set
	// dear holds each version that declares work for a move, with the most of any of its modes.
	dear []dearGame
}

type dearGame struct {
	version pb.GameVersion
	work    uint64
}

// NewGames prepares a set of games for use under every protocol.
func NewGames(games game.Set) Games {
	known := Games{asWritten: games, checked: slices.Clone(games)}
	for i, g := range games {
		boards, work := slices.Clone(g.Boards), uint64(0)
		for j := range boards {
			boards[j].Play, work = checkedPlay(boards[j].Play), max(work, boards[j].Work)
			if boards[j].Turn != nil {
				boards[j].Turn = checkedTurn(boards[j].Turn)
			}
		}
		if known.checked[i].Boards = boards; work > 0 {
			known.dear = append(known.dear, dearGame{pb.GameVersion{Name: g.Name, Rules: g.Rules}, work})
		}
	}
	return known
}

// AnyGame asks MoveWork about all games at once. No game can have this name.
const AnyGame = "*"

// MoveWork returns the most work that an enabled version of a game declares for a move.
// Versions that are not enabled do not count, since not every validator knows them.
func (g Games) MoveWork(params *pb.Params, name string) (work uint64) {
	for _, dear := range g.dear {
		isIt := func(v *pb.GameVersion) bool { return v.Name == dear.version.Name && v.Rules == dear.version.Rules }
		if (name == AnyGame || name == dear.version.Name) && slices.ContainsFunc(params.Games, isIt) {
			work = max(work, dear.work)
		}
	}
	return work
}

// AnyDear reports whether any game declares work for a move.
func (g Games) AnyDear() bool { return len(g.dear) > 0 }

// ReplayCalls bounds the calls of the rules that set up a board and play a list of moves on it.
func ReplayCalls(moves string) int {
	return 1 + min(strings.Count(moves, " ")+min(len(moves), 1), game.MaxMoves)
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
		cells, plies, movers := len(b.Cells), b.Plies, len(b.Movers)
		logged, err := play(b, move)
		switch {
		case err != nil:
		case logged == "" || len(logged) > game.MaxMoveLength || strings.ContainsFunc(logged, unicode.IsSpace):
			panic(fmt.Sprintf("the move is logged as %.60q, which is not one word of at most %d bytes", logged, game.MaxMoveLength))
		case len(b.Cells) != cells || b.Plies != plies || len(b.Movers) != movers || b.Outcome > game.Draw:
			panic("the move changed the number of cells or of moves, or gave an outcome that does not exist")
		case len(b.State) != b.Mode.StateBytes || b.Score != nil && len(b.Score) != 2:
			panic("the move changed the length of the state, or gave a score that is not one for each player")
		}
		return logged, err
	}
}

func checkedTurn(turn func(*game.Board) game.Side) func(*game.Board) game.Side {
	return func(b *game.Board) game.Side {
		player := turn(b)
		if player != game.First && player != game.Second {
			panic(fmt.Sprintf("it is the turn of player %d, who does not exist", player))
		}
		return player
	}
}

// Replay plays moves from the start of a game, and says which one is not legal.
func Replay(mode *game.BoardMode, moves []string) (*game.Board, error) {
	defer BlameRules()
	board, err := mode.Replay(moves)
	if err == nil {
		board.Turn() // A bug here must show now, and not when a settlement begins a match.
	}
	return board, err
}

// SplitMoves returns the moves of a list that a player wrote. Unlike strings.Fields it
// needs no Unicode tables, which differ between Go releases.
func SplitMoves(list string) []string {
	return strings.FieldsFunc(list, func(c rune) bool { return c == ' ' })
}
