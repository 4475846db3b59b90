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
	// defaultCellPlays times.
	defaultCellWork  = 10_000
	defaultCellPlays = 2 * (maxCandidates + 1)
	undoLabel        = "undo"
)

// Opponent is the computer's side of a board game played as a run. Validators
// replay its moves, so it is as frozen as the rules. Every field is optional.
type Opponent struct {
	// Name and Summary describe the run mode. The defaults are the board mode's.
	Name, Summary string
	// Move chooses a legal move on an open board. The default is Board.Suggest.
	Move func(b *Board, chance *Rand) string
	// Work bounds the player's move and the replies to it together, in nanoseconds of
	// one ordinary core. The default suits the default bot. Where moves are dear it
	// leaves a run few turns, so such a game sets Move and Work.
	Work uint64
}

// Versus returns the mode in which the first player meets the computer. Input i
// chooses cell i, and one more input takes back the player's last move and the
// replies to it. A move that no single cell plays takes the Inputs of its Choice.
//
// A win scores 1000 less the player's moves and undos but at least 200, a draw 100,
// and anything else 0. A win by a score gets its margin, and loses nothing for moves.
func (m BoardMode) Versus(opponent Opponent) RunMode {
	cells := m.Rows * m.Columns
	work := cmp.Or(opponent.Work, min(MaxWork, uint64(max(cells, 1))*(defaultCellWork+defaultCellPlays*m.Work)))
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
			v := &versus{now: &turn{board: m.Start()}, reply: opponent.Move, chance: NewRand(seed)}
			if err := v.answer(v.now.board, &v.chance); err != nil {
				panic(err)
			}
			return v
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
	// moves counts the player's.
	moves int
}

type versus struct {
	now    *turn
	reply  func(*Board, *Rand) string
	chance Rand
	undos  int
	paced  bool
	// begun holds the choices that the turn's inputs so far may become, each with the inputs that it still needs.
	begun []Choice
	// built is set once an input has been taken as part of a Choice.
	built bool
}

// Reseed also ends undos, which would let a player ask for another reply.
func (v *versus) Reseed(seed Seed) { v.chance, v.paced = NewRand(seed), true }

func (v *versus) Step(inputs []Input) error {
	if len(inputs) != 1 {
		return fmt.Errorf("a turn takes one input, not %d", len(inputs))
	}
	cell := int(inputs[0])
	if cell == len(v.now.board.Cells) {
		return v.undo()
	}
	b, choices := v.now.board.Clone(), v.begun
	refusal := fmt.Errorf("%s does not continue the move", b.PointAt(cell))
	if choices == nil {
		if refusal = b.Play(b.PointAt(cell).String()); refusal == nil {
			return v.conclude(b)
		}
		b = v.now.board.Clone()
		choices = b.choicesWithInputs(b.cellMoves())
	}
	var continued []Choice
	for _, choice := range choices {
		if choice.Inputs[0] == inputs[0] {
			choice.Inputs = choice.Inputs[1:]
			continued = append(continued, choice)
		}
	}
	switch {
	case continued == nil:
		return refusal
	case len(continued[0].Inputs) > 0:
		v.begun = continued
	default:
		if err := b.Play(continued[0].Move); err != nil {
			return err
		}
		if err := v.conclude(b); err != nil {
			return err
		}
	}
	v.built = true
	return nil
}

func (v *versus) undo() error {
	switch {
	case v.paced:
		return errors.New("a paced run has no undo")
	case v.begun != nil:
		v.begun = nil
	case v.now.previous == nil:
		return errors.New("there is no move to undo")
	default:
		v.now = v.now.previous
		v.undos++
	}
	return nil
}

// conclude ends a turn whose move has been played on b.
func (v *versus) conclude(b *Board) error {
	chance := v.chance
	if err := v.answer(b, &chance); err != nil {
		return err
	}
	v.now, v.chance, v.begun = &turn{b, v.now, v.now.moves + 1}, chance, nil
	return nil
}

// answer plays the computer's moves for as long as it is on turn.
func (v *versus) answer(b *Board, chance *Rand) error {
	for b.Outcome == Open && b.Turn() == Second {
		if err := b.Play(v.reply(b.Clone(), chance)); err != nil {
			return fmt.Errorf("the computer's reply is illegal: %w", err)
		}
	}
	return nil
}

// NeedsProtocol tells a chain that the first release would have refused these inputs.
func (v *versus) NeedsProtocol() uint32 {
	if v.built {
		return 2
	}
	return 1
}

func (v *versus) Over() bool { return v.now.board.Outcome != Open }

func (v *versus) Score() uint64 {
	switch v.now.board.Outcome {
	case FirstWins:
		bonus := -int64(v.now.moves)
		if score := v.now.board.Score; score != nil {
			bonus = int64(score[0]) - int64(score[1])
		}
		return uint64(max(leastWinScore, winScore+bonus-int64(v.undos)))
	case Draw:
		return drawScore
	default:
		return 0
	}
}

func (v *versus) View() View {
	view := v.now.board.View()
	if v.begun != nil {
		view.Choices = v.begun
		clear(view.Moves)
	} else if view.Choices != nil {
		view.Choices = v.now.board.choicesWithInputs(view.Moves)
	}
	view.Panels = []Panel{
		{Label: "Score", Text: strconv.FormatUint(v.Score(), 10)},
		{Label: "Moves", Text: strconv.Itoa(v.now.moves)},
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
	b, choices := v.now.board, v.begun
	move := new(Board).try(b, b.Clone().Suggest(&chance))
	if choices == nil {
		cellMoves := b.cellMoves()
		if cell := slices.Index(cellMoves, move); cell >= 0 && move != "" {
			return []Input{Input(cell)}
		}
		choices = b.choicesWithInputs(cellMoves)
	}
	if len(choices) == 0 || move == "" {
		return nil
	}
	// With fresh chance the bot may have changed its mind in the middle of a move.
	return choices[max(0, slices.IndexFunc(choices, func(c Choice) bool { return c.Move == move }))].Inputs[:1:1]
}
