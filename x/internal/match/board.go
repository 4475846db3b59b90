package match

import (
	"slices"
	"strings"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

func modeOf(ctx *chain.Context, m *pb.Match) *game.BoardMode {
	mode, _, err := ctx.BoardMode(m.Game, m.Rules, m.Mode)
	chain.Must(err)
	return mode
}

// boardOf takes the board from the stored cells and does not replay the log, so
// that a late move costs what a first one does.
func boardOf(ctx *chain.Context, m *pb.Match) *game.Board {
	return &game.Board{
		Mode:    modeOf(ctx, m),
		Cells:   convert[game.Side](m.Position.Cells),
		State:   slices.Clone(m.Position.State),
		Movers:  convert[game.Side](m.Position.Movers),
		Log:     m.Position.Moves,
		Plies:   int(m.Position.Plies),
		Outcome: game.Outcome(m.Outcome),
	}
}

func convert[To, From ~uint8](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}

func positionOf(board *game.Board) *pb.Position {
	defer chain.BlameRules()
	position := &pb.Position{
		Moves: board.Log, Plies: uint32(board.Plies), Cells: convert[byte](board.Cells), State: board.State, Score: board.Score,
	}
	if board.Mode.Turn != nil {
		position.Turn, position.Movers = uint32(board.Turn()), convert[byte](board.Movers)
	}
	return position
}

func turn(m *pb.Match) game.Side { return game.Side(m.Position.ToMove()) }

// setBoard is the one way in which a player changes a position, so it also ends
// what was bound to the old one.
func setBoard(ctx *chain.Context, m *pb.Match, board *game.Board) {
	if contest := m.Contest; contest != nil {
		for _, offer := range contest.Offers {
			offer.Standing = false
		}
		if contest.Clock != nil && contest.Clock.Before == nil {
			contest.Clock.Before = m.Position
		}
	}
	m.Position = positionOf(board)
	m.Outcome, m.Reason = uint32(board.Outcome), board.Reason
	m.Revision = ctx.NewRevision()
}

func play(board *game.Board, move string) error {
	defer chain.BlameRules()
	return board.Play(move)
}

// rewind keeps only the first moves of a match.
func rewind(ctx *chain.Context, m *pb.Match, plies int) {
	setBoard(ctx, m, replayLog(modeOf(ctx, m), m.Position.Moves, plies))
}

// replayLog plays the first moves of a log that the rules wrote themselves, so they
// are to blame if it does not replay.
func replayLog(mode *game.BoardMode, log string, plies int) *game.Board {
	defer chain.BlameRules()
	board, err := mode.Replay(strings.Fields(log)[:plies])
	if err != nil {
		panic("the moves that they logged do not replay: " + err.Error())
	}
	return board
}
