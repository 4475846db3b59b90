package game

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Scores and limits of a run against the computer.
const (
	winScore      = 1000
	leastWinScore = 200
	drawScore     = 100
	maxTurns      = 1000
	// defaultCellWork covers the default bot, which plays each cell up to
	// 2 × (maxCandidates + 1) times.
	defaultCellWork = 10_000
	undoLabel       = "undo"
)

// Opponent is the computer's side of a board game played as a run. Validators
// replay its moves, so it is as frozen as the rules. Every field is optional.
type Opponent struct {
	// Name and Summary describe the run mode. The defaults are the board mode's.
	Name, Summary string
	// Move chooses a legal move on an open board. The default is Board.Suggest.
	Move func(b *Board, chance *Rand) string
	// Work bounds the player's move and the reply together, in nanoseconds of one
	// ordinary core. The default suits the default bot.
	Work uint64
}

// Versus returns the mode in which one player, who moves first, meets the
// computer. Input i chooses cell i, and one more input takes back the last move
// of both sides. A win scores 1000 less the player's moves and undos but at
// least 200, a draw 100, and anything else 0.
func (m BoardMode) Versus(opponent Opponent) RunMode {
	cells := m.Rows * m.Columns
	work := cmp.Or(opponent.Work, uint64(max(cells, 1))*defaultCellWork)
	if opponent.Move == nil {
		opponent.Move = (*Board).Suggest
	}
	return RunMode{
		Name:      cmp.Or(opponent.Name, m.Name),
		Summary:   cmp.Or(opponent.Summary, m.Summary),
		MaxTicks:  uint32(min(maxTurns, MaxWork/work)),
		Inputs:    cells + 1,
		Keys:      []Key{{Names: []string{"u"}, Label: undoLabel, Input: Input(cells)}},
		InputWork: work,
		Board:     &m,
		Start: func(seed Seed) Run {
			return &versus{now: &turn{board: m.Start()}, reply: opponent.Move, chance: NewRand(seed)}
		},
		Bot: func() func(Run) []Input { return versusBot },
	}
}

// BoardOf returns a copy of the board of a run that Versus made, and nil for any other.
func BoardOf(run Run) *Board {
	if v, ok := unpaced(run).(*versus); ok {
		return v.now.board.Clone()
	}
	return nil
}

// turn is a board on which the player is to move. It never changes, so clones
// share it and an undo costs nothing.
type turn struct {
	board    *Board
	previous *turn
}

type versus struct {
	now    *turn
	reply  func(*Board, *Rand) string
	chance Rand
	undos  int
	paced  bool
}

// Reseed also ends undos, which would let a player ask for another reply.
func (v *versus) Reseed(seed Seed) { v.chance, v.paced = NewRand(seed), true }

func (v *versus) Step(inputs []Input) error {
	if len(inputs) != 1 {
		return fmt.Errorf("a turn takes one input, not %d", len(inputs))
	}
	cell := int(inputs[0])
	if cell == len(v.now.board.Cells) {
		if v.paced {
			return errors.New("a paced run has no undo")
		}
		if v.now.previous == nil {
			return errors.New("there is no move to undo")
		}
		v.now = v.now.previous
		v.undos++
		return nil
	}
	b, chance := v.now.board.Clone(), v.chance
	if err := b.Play(b.PointAt(cell).String()); err != nil {
		return err
	}
	if b.Outcome == Open {
		if err := b.Play(v.reply(b.Clone(), &chance)); err != nil {
			return fmt.Errorf("the computer's reply is illegal: %w", err)
		}
	}
	v.now, v.chance = &turn{b, v.now}, chance
	return nil
}

func (v *versus) Over() bool { return v.now.board.Outcome != Open }

func (v *versus) moves() int { return (v.now.board.Plies + 1) / 2 }

func (v *versus) Score() uint64 {
	switch v.now.board.Outcome {
	case FirstWins:
		return uint64(max(leastWinScore, winScore-v.moves()-v.undos))
	case Draw:
		return drawScore
	default:
		return 0
	}
}

func (v *versus) View() View {
	view := v.now.board.View()
	view.Panels = []Panel{
		{Label: "Score", Text: strconv.FormatUint(v.Score(), 10)},
		{Label: "Moves", Text: strconv.Itoa(v.moves())},
		{Label: "Undos", Text: strconv.Itoa(v.undos)},
	}
	return view
}

func (v *versus) Clone() Run {
	clone := *v
	return &clone
}

func versusBot(run Run) []Input {
	v := run.(*versus)
	// Another stream than the opponent's, or their choices would move together.
	chance := v.chance
	chance.seed[0] ^= 0xff
	move := v.now.board.Clone().Suggest(&chance)
	if cell := slices.Index(v.now.board.cellMoves(), move); cell >= 0 {
		return []Input{Input(cell)}
	}
	return nil
}
