package term

import (
	"slices"
	"strings"

	"github.com/arcade/arcade/x/game"
)

// shownButtons is how many buttons stand beside a board at once.
const shownButtons = 6

// offer is what a player can do next on a board, after the cells chosen so far.
type offer struct {
	chosen []int
	// cells may be chosen next. They are left out where any empty cell will do.
	cells []int
	// buttons are the moves that need no further cell.
	buttons []string
	// onBoard is set if any cell can be chosen.
	onBoard bool
}

// movesFrom returns the legal moves that begin with the given cells.
func movesFrom(view *game.View, cells []int) []game.Choice {
	all := slices.Clone(view.Choices)
	for cell, move := range view.Moves {
		if move != "" {
			all = append(all, game.Choice{Move: move, Cells: []int{cell}})
		}
	}
	return slices.DeleteFunc(all, func(c game.Choice) bool {
		return len(c.Cells) < len(cells) || !slices.Equal(c.Cells[:len(cells)], cells)
	})
}

// offered returns nothing unless it is the player's turn on a board.
func (b *base) offered(s scene) (o offer) {
	if s.view == nil || s.enter == nil || s.waiting || s.busy {
		return o
	}
	if len(movesFrom(s.view, b.chosen)) > 0 {
		o.chosen = b.chosen
	}
	for _, move := range movesFrom(s.view, o.chosen) {
		if len(move.Cells) == len(o.chosen) {
			o.buttons = append(o.buttons, move.Move)
		} else {
			o.cells, o.onBoard = append(o.cells, move.Cells[len(o.chosen)]), true
		}
	}
	anywhere := len(o.chosen) == 0 && slices.Contains(s.view.Grid.Cells, 0)
	for cell, move := range s.view.Moves {
		anywhere = anywhere && (move != "" || s.view.Grid.At(cell) != 0)
	}
	if anywhere {
		o.cells = nil
	}
	return o
}

// focused returns the button that Enter presses, or noCell if it chooses the cursor's cell.
func (b *base) focused(o offer) int {
	switch {
	case len(o.buttons) == 0:
		return noCell
	case !o.onBoard:
		return max(min(b.button, len(o.buttons)), 1) - 1
	}
	return min(b.button, len(o.buttons)) - 1
}

// moveFocus steps through the buttons, and the board if that has a move.
func (b *base) moveFocus(o offer, step int) {
	if stops := len(o.buttons); o.onBoard {
		b.button = (b.focused(o) + 1 + step + stops + 1) % (stops + 1)
	} else if stops > 0 {
		b.button = (b.focused(o)+step+stops)%stops + 1
	}
}

func (b *base) makeMove(s scene, move string) {
	b.chosen, b.button, b.typed, b.notice = nil, 0, "", ""
	s.enter(move)
}

// chooseCell goes on with the move that is begun, or else begins another.
func (b *base) chooseCell(s scene, cell int) {
	b.cursor, b.typed, b.notice, b.button = cell, "", "", 0
	begun := b.offered(s).chosen
	if path := append(slices.Clone(begun), cell); len(movesFrom(s.view, path)) > 0 && !s.waiting && !s.busy {
		b.followPath(s, path)
		return
	}
	switch name := cellName(s.view, cell); {
	case len(begun) > 0 && begun[len(begun)-1] == cell:
		b.chosen = begun[:len(begun)-1]
	case len(begun) > 0 && len(movesFrom(s.view, []int{cell})) > 0:
		b.followPath(s, []int{cell})
	case len(begun) > 0:
		b.notice = "The move cannot go on to " + name + ". Esc takes it back."
	case !s.waiting && !s.busy && slices.ContainsFunc(s.view.Choices, func(c game.Choice) bool { return len(c.Cells) > 0 }):
		b.notice = "No move starts on " + name + "."
	default:
		s.enter(name) // The screen or the rules will say why not.
	}
}

// sayMove takes a typed move. On a screen, a typed cell that begins or continues a longer move is chosen.
func (b *base) sayMove(s scene, text string) {
	for _, cell := range b.offered(s).cells {
		if !b.Lines && strings.EqualFold(text, cellName(s.view, cell)) {
			b.chooseCell(s, cell)
			return
		}
	}
	b.makeMove(s, text)
}

func cellName(view *game.View, cell int) string {
	return game.Point{Row: cell / view.Grid.Columns, Column: cell % view.Grid.Columns}.String()
}

// followPath plays the one move that a path of cells can be, or waits for more.
func (b *base) followPath(s scene, path []int) {
	if moves := movesFrom(s.view, path); len(moves) == 1 && len(moves[0].Cells) == len(path) {
		b.makeMove(s, moves[0].Move)
		return
	}
	b.chosen = path
}

// buttonLines draws the buttons, and returns the number of the first that is shown.
func buttonLines(o offer, focused, width int) (lines []string, first int) {
	first = max(0, focused-shownButtons+1)
	for i := first; i < min(len(o.buttons), first+shownButtons); i++ {
		label := "[ " + clean(o.buttons[i]) + " ]"
		if i == focused {
			lines = append(lines, fit(accent.Render("> ")+accent.Reverse(true).Render(label), width))
		} else {
			lines = append(lines, fit("  "+bold.Render(label), width))
		}
	}
	switch {
	case len(o.buttons) > shownButtons:
		lines = append(lines, faint.Render(fit("  Tab shows more.", width)))
	case len(o.buttons) > 1 || len(o.buttons) == 1 && o.onBoard:
		lines = append(lines, faint.Render(fit("  Tab picks one.", width)))
	}
	return lines, first
}
