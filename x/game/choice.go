package game

import (
	"regexp"
	"slices"
)

// Choice is a legal move that takes more than choosing one cell.
type Choice struct {
	// Move is its text.
	Move string `json:"move"`
	// Cells are those that it names, which a player chooses in this order. With none it is a
	// button. So it is, once its cells are chosen, if another move starts with the same cells.
	Cells []int `json:"cells,omitempty"`
	// Inputs play it in a run against the computer, one a tick.
	Inputs []Input `json:"inputs,omitempty"`
}

// choices lists the legal moves that are not among cellMoves.
func (b *Board) choices(cellMoves []string) []Choice {
	if b.Mode.Legal == nil {
		return nil
	}
	listed := make(map[string]bool, len(cellMoves))
	for _, move := range cellMoves {
		listed[move] = true
	}
	var (
		choices []Choice
		trial   Board
	)
	for _, move := range b.Legal() {
		if listed[move] {
			continue
		}
		// Legal may spell a move otherwise than the log does.
		if logged := trial.try(b, move); logged != "" && !listed[logged] {
			listed[logged] = true
			choices = append(choices, Choice{Move: logged, Cells: b.cellsNamed(logged)})
		}
	}
	return choices
}

var lettersAndDigits = regexp.MustCompile(`([A-Za-z]+)([0-9]+)`)

// cellsNamed finds the names of cells in a move. One letter may stand before a name, as
// in "c3xe5" and "Nf3", but the "e1" of "take1" is the end of a word.
func (b *Board) cellsNamed(move string) (cells []int) {
	for _, found := range lettersAndDigits.FindAllStringSubmatch(move, -1) {
		letters, digits := found[1], found[2]
		if p, err := b.Parse(letters[len(letters)-1:] + digits); err == nil && len(letters) <= 2 {
			cells = append(cells, p.Row*b.Mode.Columns+p.Column)
		}
	}
	return cells
}

// choicesWithInputs returns the choices of a run against the computer. A run has just
// an input for each cell and one for undo, and more would change how logs are encoded.
// So a choice is its cells, and where those do not settle it, one more input: the lowest
// that means nothing else at that point. A choice for which none is left is left out.
func (b *Board) choicesWithInputs(cellMoves []string) []Choice {
	choices := b.choices(cellMoves)
	paths := make([][]Input, len(choices))
	for i, choice := range choices {
		// A first cell that plays a move by itself cannot begin another.
		if len(choice.Cells) > 0 && cellMoves[choice.Cells[0]] == "" {
			for _, cell := range choice.Cells {
				paths[i] = append(paths[i], Input(cell))
			}
		}
	}
	for i, path := range paths {
		taken, settled := make([]bool, len(b.Cells)), len(path) > 0
		for j, other := range paths {
			if j == i || !startsWith(other, path) {
				continue
			}
			if settled = false; len(other) > len(path) {
				taken[other[len(path)]] = true
			}
		}
		for cell, move := range cellMoves {
			taken[cell] = taken[cell] || len(path) == 0 && move != ""
		}
		if spare := slices.Index(taken, false); settled {
			choices[i].Inputs = path
		} else if spare >= 0 {
			paths[i] = append(path, Input(spare))
			choices[i].Inputs = paths[i]
		}
	}
	return slices.DeleteFunc(choices, func(c Choice) bool { return c.Inputs == nil })
}

func startsWith(inputs, start []Input) bool {
	return len(inputs) >= len(start) && slices.Equal(inputs[:len(start)], start)
}
