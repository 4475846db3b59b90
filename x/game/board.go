package game

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Side is a player of a board game, and the value of a cell that holds their piece.
// Further kinds of piece, such as kings, take the values from 3.
type Side uint8

// The sides. The host of a match is First.
const (
	Empty Side = iota
	First
	Second
)

// Other returns the opponent.
func (s Side) Other() Side { return First + Second - s }

// Outcome is how a board stands. A side's win has that side's number.
type Outcome uint8

// The outcomes.
const (
	Open Outcome = iota
	FirstWins
	SecondWins
	Draw
)

// String returns "none", "first", "second" or "draw".
func (o Outcome) String() string { return [...]string{"none", "first", "second", "draw"}[o] }

// Limits that hold for every board game.
const (
	// MaxBoardSide is the most rows or columns: a column is named by one letter.
	MaxBoardSide = 26
	// MaxMoves is the length at which a game that is still open is drawn.
	MaxMoves = MaxBoardSide * MaxBoardSide
	// MaxMoveLength is the most bytes in the text of a move.
	MaxMoveLength = 48
	// MaxStateBytes is the most that a board keeps beside its cells.
	MaxStateBytes = 1024
	// MaxMoveWork is the most for BoardMode.Work. A takeback replays a whole game,
	// and that must fit in one transaction.
	MaxMoveWork = 200_000
)

// BoardMode is one way for two players to play a game. Unless Turn says
// otherwise they move in turn, and a game in which a player may pass makes "pass" a move.
type BoardMode struct {
	// Name is 1 to 32 of a-z and 0-9. Summary is one line for a menu.
	Name, Summary string
	Rows, Columns int

	// Play makes the move for b.Turn() by changing b.Cells and b.State, and calls
	// b.Win, b.Tie or b.EndWithScore if that ends the game. It returns the move in
	// the one spelling that the log keeps, without spaces. If the move is not legal
	// it changes nothing and says why. The move may be any text at all. Validators
	// budget a few microseconds for a call, and Work more.
	Play func(b *Board, move string) (string, error)

	// The rest is optional.

	// Pieces draws the cell values 1 and up. The default is black and white stones.
	Pieces []Tile
	// Chequered draws the board with light and dark cells. The top left is light.
	Chequered bool
	// Setup places the pieces of a game that does not start empty.
	Setup func(b *Board)
	// Legal lists the moves of an open board. The default tries every cell's name.
	// Screens make their controls from it: a move that names cells, such as "c3-d4",
	// is made by choosing them in order, and one that names none is a button.
	Legal func(b *Board) []string
	// Prompt tells the player on turn what to do, where the board does not make it plain.
	Prompt func(b *Board) string
	// Bot chooses a legal move on an open board. The default wins if it can, and
	// else avoids losing at once.
	Bot func(b *Board, chance *Rand) string
	// Openings are even starts for a series between engines, each a list of moves
	// with spaces between.
	Openings []string
	// Protocol lets outside engines play this mode.
	Protocol *Protocol

	// A mode that sets any of the following needs a chain at protocol 2.

	// StateBytes is the length of Board.State, up to MaxStateBytes.
	StateBytes int
	// Turn says who moves next, First or Second, on any board and at once.
	Turn func(b *Board) Side
	// Piece returns the cell value of the pieces that a player has on this board.
	// By default that is the player's own number.
	Piece func(b *Board, player Side) Side
	// Work bounds a call of Play or Setup that takes more than a few microseconds,
	// in nanoseconds of one ordinary core, up to MaxMoveWork.
	Work uint64
}

// NeedsProtocol returns the lowest protocol under which a chain can referee the mode.
func (m *BoardMode) NeedsProtocol() uint32 {
	if m.StateBytes != 0 || m.Turn != nil || m.Piece != nil || m.Work != 0 {
		return 2
	}
	return 1
}

// Board is a position and the moves that led to it.
type Board struct {
	Mode *BoardMode
	// Cells holds the board row by row, from the top.
	Cells []Side
	// Log holds the moves with single spaces between, and Plies counts them.
	Log   string
	Plies int
	// Outcome, Reason and Line are set by Win and Tie.
	Outcome Outcome
	Reason  string
	Line    []Point
	// State is whatever the rules must remember beside the cells, such as a right to
	// castle. It starts as Mode.StateBytes zeros, and keeps that length.
	State []byte
	// Movers holds the player who made each move, if the mode has a Turn.
	Movers []Side
	// Score is the first and the second player's, once EndWithScore has ended the game.
	Score []uint32
}

// Start returns the board before the first move.
func (m *BoardMode) Start() *Board {
	b := &Board{Mode: m, Cells: make([]Side, m.Rows*m.Columns)}
	if m.StateBytes > 0 {
		b.State = make([]byte, m.StateBytes)
	}
	if m.Setup != nil {
		m.Setup(b)
	}
	return b
}

// Replay plays moves from the start. Its error names the move that is illegal.
func (m *BoardMode) Replay(moves []string) (*Board, error) {
	b := m.Start()
	// One growing buffer keeps a long replay linear.
	var log strings.Builder
	for i, move := range moves {
		logged, err := b.advance(move)
		if err != nil {
			return nil, fmt.Errorf("move %d: %w", i+1, err)
		}
		if i > 0 {
			log.WriteByte(' ')
		}
		log.WriteString(logged)
		b.Log = log.String()
	}
	return b, nil
}

// Turn returns the player to move. It passes after the last move too.
func (b *Board) Turn() Side {
	if b.Mode != nil && b.Mode.Turn != nil {
		return b.Mode.Turn(b)
	}
	return First + Side(b.Plies%2)
}

// Piece returns the cell value of a player's pieces.
func (b *Board) Piece(player Side) Side {
	if b.Mode.Piece != nil {
		return b.Mode.Piece(b, player)
	}
	return player
}

// Moves returns the log as a list.
func (b *Board) Moves() []string { return strings.Fields(b.Log) }

// Clone returns a board that can be played on without changing b.
func (b *Board) Clone() *Board {
	clone := *b
	clone.Cells, clone.State = slices.Clone(b.Cells), slices.Clone(b.State)
	return &clone
}

// Play makes a move for the side whose turn it is, or says why it cannot.
func (b *Board) Play(move string) error {
	logged, err := b.advance(move)
	if err != nil {
		return err
	}
	if b.Plies == 1 {
		b.Log = logged
	} else {
		b.Log += " " + logged
	}
	return nil
}

// advance does all that Play does but extend the log.
func (b *Board) advance(move string) (logged string, err error) {
	if b.Outcome != Open {
		return "", errors.New("the game has ended")
	}
	if len(move) > MaxMoveLength {
		return "", fmt.Errorf("a move has at most %d characters", MaxMoveLength)
	}
	mover := b.Turn()
	if logged, err = b.Mode.Play(b, move); err != nil {
		return "", err
	}
	if b.Mode.Turn != nil {
		// Clones share the list, so it is never extended in place.
		b.Movers = append(slices.Clip(b.Movers), mover)
	}
	b.Plies++
	if b.Plies == MaxMoves && b.Outcome == Open {
		b.Tie("the move limit")
	}
	return logged, nil
}

// Undo takes back the last move, after a win too.
func (b *Board) Undo() error {
	if b.Plies == 0 {
		return errors.New("there is no move to undo")
	}
	earlier, err := b.Mode.Replay(b.Moves()[:b.Plies-1])
	if err != nil {
		return err
	}
	*b = *earlier
	return nil
}

// Win ends the game in favour of a player. The reason completes "won by", and
// screens highlight the line.
func (b *Board) Win(side Side, reason string, line []Point) {
	b.Outcome, b.Reason, b.Line = Outcome(side), reason, line
}

// Tie ends the game in a draw. The reason completes "drawn by".
func (b *Board) Tie(reason string) { b.Outcome, b.Reason = Draw, reason }

// EndWithScore ends the game in favour of the player with the higher score, or in a
// draw. The unit says what was counted: with "discs" the reason is "40 discs to 24".
func (b *Board) EndWithScore(first, second uint32, unit string) {
	b.Score = []uint32{first, second}
	switch reason := fmt.Sprintf("%d %s to %d", max(first, second), unit, min(first, second)); {
	case first > second:
		b.Win(First, reason, nil)
	case second > first:
		b.Win(Second, reason, nil)
	default:
		b.Tie(reason)
	}
}

// Legal lists the moves that can be played, none once the game has ended.
func (b *Board) Legal() []string {
	if b.Outcome != Open {
		return nil
	}
	if b.Mode.Legal != nil {
		return b.Mode.Legal(b)
	}
	var moves []string
	listed := map[string]bool{}
	for _, move := range b.cellMoves() {
		if move != "" && !listed[move] {
			listed[move] = true
			moves = append(moves, move)
		}
	}
	return moves
}

// cellMoves returns for each cell the move that choosing it plays, or "".
func (b *Board) cellMoves() []string {
	moves := make([]string, len(b.Cells))
	var trial Board
	for i := range moves {
		moves[i] = trial.try(b, b.PointAt(i).String())
	}
	return moves
}

// try plays a move on a copy of from, and returns its spelling in the log, or "".
func (b *Board) try(from *Board, move string) string {
	b.copyFrom(from)
	logged, _ := b.advance(move)
	return logged
}

// copyFrom is Clone into a board whose cells can be used again.
func (b *Board) copyFrom(from *Board) {
	cells, state := b.Cells[:0], b.State[:0]
	*b = *from
	cells, state = append(cells, from.Cells...), append(state, from.State...)
	b.Cells, b.State = cells, state
}
