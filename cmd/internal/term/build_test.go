package term

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/tictactoe"
)

func TestMovesThatShareTheirCellsBecomeButtons(t *testing.T) {
	view, played := tictactoe.Game().Boards[0].Start().View(), ""
	clear(view.Moves)
	view.Choices = []game.Choice{{Move: "a2a1Q", Cells: []int{3, 0}}, {Move: "a2a1N", Cells: []int{3, 0}}, {Move: "a2a1c1", Cells: []int{3, 0, 2}}}
	s, b := scene{view: &view, enter: func(move string) { played = move }}, &base{cursor: noCell}
	b.chooseCell(s, 3)
	b.chooseCell(s, 0)
	if o := b.offered(s); played != "" || !slices.Equal(o.buttons, []string{"a2a1Q", "a2a1N"}) || !slices.Equal(o.cells, []int{2}) {
		t.Fatalf("it played %q and offers %+v", played, o)
	}
	placed, clicked := new(newLook()).place(s, b), noCell
	for y, line := range strings.Split(ansi.Strip(placed.text), "\n") {
		if before, _, found := strings.Cut(line, "a2a1N"); found {
			clicked = placed.buttons.at(ansi.StringWidth(before), y)
		}
	}
	if clicked != 1 {
		t.Errorf("a click on the second button gives %d", clicked)
	}
	for _, key := range []string{"tab", "tab", "enter"} {
		b.edit(s, key, "")
	}
	if played != "a2a1N" || b.chosen != nil {
		t.Errorf("it played %q, and %v stay chosen", played, b.chosen)
	}
}

func TestABrokenViewCrashesNothing(t *testing.T) {
	for name, spoil := range map[string]func(*game.View){
		"a value beyond the tiles": func(v *game.View) { v.Grid.Cells[4] = 3 },
		"a negative value":         func(v *game.View) { v.Grid.Cells[4] = -1 },
		"no tiles":                 func(v *game.View) { v.Tiles = nil },
		"too few cells":            func(v *game.View) { v.Grid.Cells = v.Grid.Cells[:4] },
	} {
		for _, isBoard := range []bool{true, false} {
			view := tictactoe.Game().Boards[0].Start().View()
			if spoil(&view); !isBoard {
				view.Moves = nil
			}
			view.Panels = []game.Panel{{Label: "Next", Grid: &view.Grid}}
			drawn := placeIn(scene{view: &view, enter: func(string) {}}, 80, 24, colorprofile.ASCII).text
			if !strings.Contains(drawn, "?") || !strings.Contains(draw.View(view), "?") {
				t.Errorf("%s is drawn as\n%s\n%s", name, drawn, draw.View(view))
			}
		}
	}
}
