package game

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Side is a player of a board game, and the value of a cell that holds their piece.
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
)

// BoardMode is one way for two players to play a game. They move strictly in
// turn; a game in which a player may pass makes "pass" a move.
type BoardMode struct {
	// Name is 1 to 32 of a-z and 0-9. Summary is one line for a menu.
	Name, Summary string
	Rows, Columns int

	// Play makes the move for b.Turn() by changing b.Cells, and calls b.Win or
	// b.Tie if that ends the game. It returns the move in the one spelling that
	// the log keeps, without spaces. If the move is not legal it changes nothing
	// and says why. The move may be any text at all. Validators budget a few
	// microseconds for a call.
	Play func(b *Board, move string) (string, error)

	// The rest is optional.

	// Pieces draws the cell values 1 and up. The default is black and white stones.
	Pieces []Tile
	// Setup places the pieces of a game that does not start empty.
	Setup func(b *Board)
	// Legal lists the moves of an open board. The default tries every cell's name.
	Legal func(b *Board) []string
	// Bot chooses a legal move on an open board. The default wins if it can, and
	// else avoids losing at once.
	Bot func(b *Board, chance *Rand) string
	// Openings are even starts for a series between engines, each a list of moves
	// with spaces between.
	Openings []string
	// Protocol lets outside engines play this mode.
	Protocol *Protocol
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
}

// Start returns the board before the first move.
func (m *BoardMode) Start() *Board {
	b := &Board{Mode: m, Cells: make([]Side, m.Rows*m.Columns)}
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

// Turn returns the side to move. It passes after the last move too.
func (b *Board) Turn() Side { return First + Side(b.Plies%2) }

// Moves returns the log as a list.
func (b *Board) Moves() []string { return strings.Fields(b.Log) }

// Clone returns a board that can be played on without changing b.
func (b *Board) Clone() *Board {
	clone := *b
	clone.Cells = slices.Clone(b.Cells)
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
	if logged, err = b.Mode.Play(b, move); err != nil {
		return "", err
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

// Win ends the game in favour of side. The reason completes "won by", and
// screens highlight the line.
func (b *Board) Win(side Side, reason string, line []Point) {
	b.Outcome, b.Reason, b.Line = Outcome(side), reason, line
}

// Tie ends the game in a draw. The reason completes "drawn by".
func (b *Board) Tie(reason string) { b.Outcome, b.Reason = Draw, reason }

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
		trial.copyFrom(b)
		moves[i], _ = trial.advance(b.PointAt(i).String())
	}
	return moves
}

// copyFrom is Clone into a board whose cells can be used again.
func (b *Board) copyFrom(from *Board) {
	cells := b.Cells[:0]
	*b = *from
	cells = append(cells, from.Cells...)
	b.Cells = cells
}
