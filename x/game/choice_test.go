package game_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/internal/examples/draughts"
	"github.com/arcade/arcade/internal/examples/othello"
	"github.com/arcade/arcade/internal/testkit"
	"github.com/arcade/arcade/x/game"
)

// listed is a game on 8×8 whose moves are just those given. The first that is played wins.
func listed(moves ...string) game.BoardMode {
	return game.BoardMode{
		Name: "listed", Rows: 8, Columns: 8,
		Legal: func(*game.Board) []string { return moves },
		Play: func(b *game.Board, move string) (string, error) {
			if !slices.Contains(moves, move) {
				return "", errors.New("it is not listed")
			}
			b.Win(game.First, move, nil)
			return move, nil
		},
	}
}

func TestAMoveNamesItsCellsInOrder(t *testing.T) {
	for move, want := range map[string]string{
		"c1-a1": "[2 0]", "a1xc3xa1": "[0 18 0]", "b1a2": "[1 8]", "e7e8q": "[52 60]", "Nf3": "[21]", "R@A1": "[0]",
		"pass": "[]", "take1": "[]", "11x18": "[]", "z9": "[]", "a1-a9": "[0]",
	} {
		if choices := new(listed(move)).Start().View().Choices; len(choices) != 1 || fmt.Sprint(choices[0].Cells) != want {
			t.Errorf("%s gives the choices %v, want the cells %s", move, choices, want)
		}
	}
}

func TestAMoveThatACellPlaysIsNoChoice(t *testing.T) {
	mode := connectFour().Boards[0]
	mode.Legal = func(*game.Board) []string { return []string{"a", "B", "c4"} }
	if choices := mode.Start().View().Choices; choices != nil {
		t.Errorf("the choices are %v", choices)
	}
}

func step(t *testing.T, run game.Run, inputs ...game.Input) {
	t.Helper()
	for _, input := range inputs {
		if err := run.Step([]game.Input{input}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEveryChoiceCanBePlayedAgainstTheComputer(t *testing.T) {
	moves := strings.Fields("pass a1 a1-b2 b1-c2 b1-c2-d3 b1-c2-a1 e7e8q e7e8r swap h8!")
	mode := listed(moves...).Versus(game.Opponent{})
	if mode.Inputs != 65 {
		t.Fatalf("there are %d inputs, so logs are not encoded as they were", mode.Inputs)
	}
	choices := mode.Start(game.Seed{}).View().Choices
	if len(choices) != len(moves)-1 {
		t.Fatalf("the choices are %v", choices)
	}
	for _, choice := range choices {
		run := mode.Start(game.Seed{})
		if step(t, run, choice.Inputs...); game.BoardOf(run).Log != choice.Move {
			t.Errorf("the inputs of %v play %q", choice, game.BoardOf(run).Log)
		}
	}
}

func TestAMoveThatIsBegunAgainstTheComputer(t *testing.T) {
	const c6, b5, d5, a1, undo = 42, 33, 35, 0, 64
	run := draughts.Game().Runs[0].Start(game.Seed{})
	testkit.WantError(t, run.Step([]game.Input{a1}), `"a1" is not a move`)
	step(t, run, c6)
	testkit.WantError(t, run.Step([]game.Input{a1}), "a1 does not continue the move")
	if got := fmt.Sprint(run.View().Choices); got != "[{c6-b5 [42 33] [33]} {c6-d5 [42 35] [35]}]" {
		t.Errorf("the choices are %s", got)
	}
	other := run.Clone()
	step(t, other, b5)
	step(t, run, undo, c6, d5)
	if first, second := game.BoardOf(run), game.BoardOf(other); first.Plies != 2 || first.Moves()[0] != "c6-d5" || second.Moves()[0] != "c6-b5" {
		t.Errorf("the run has %q, and its clone %q", first.Log, second.Log)
	}
	if undos := run.View().Panels[2].Text; undos != "0" {
		t.Errorf("putting a piece down again counts as %s undos", undos)
	}
}

func TestTheBotPassesAndAWinByScoreGetsItsMargin(t *testing.T) {
	passes, wins := 0, 0
	for n := range 30 {
		played := must(othello.Game().Runs[0].PlayBot(game.Seed{byte(n)})).Run()
		b := game.BoardOf(played)
		for i, move := range b.Moves() {
			if move == "pass" && i%2 == 0 {
				passes++
			}
		}
		if b.Outcome != game.FirstWins {
			continue
		}
		wins++
		if b.Reason != fmt.Sprintf("%d discs to %d", b.Score[0], b.Score[1]) || played.Score() != uint64(1000+b.Score[0]-b.Score[1]) {
			t.Errorf("a win by %s, %v, scores %d", b.Reason, b.Score, played.Score())
		}
	}
	if passes == 0 || wins == 0 {
		t.Errorf("there were %d passes and %d wins", passes, wins)
	}
}

func TestEndWithScore(t *testing.T) {
	for want, score := range map[string][2]uint32{"first 5 seeds to 3": {5, 3}, "second 9 seeds to 0": {0, 9}, "draw 4 seeds to 4": {4, 4}} {
		b := columns("")
		if b.EndWithScore(score[0], score[1], "seeds"); b.Outcome.String()+" "+b.Reason != want {
			t.Errorf("%v ends as %s by %s", score, b.Outcome, b.Reason)
		}
	}
}

func TestTheGameSaysWhoMoves(t *testing.T) {
	// The second player begins, and then each moves twice.
	mode := connectFour().Boards[0]
	mode.Turn = func(b *game.Board) game.Side { return game.Second - game.Side((b.Plies+1)/2%2) }
	b := must(mode.Replay(strings.Fields("a b c")))
	clone := b.Clone()
	if err := errors.Join(clone.Play("d"), b.Undo(), b.Play("e")); err != nil || fmt.Sprintf("%v %v", b.Movers, clone.Movers) != "[2 1 1] [2 1 1 2]" {
		t.Errorf("the movers are %v and %v: %v", b.Movers, clone.Movers, err)
	}
	run := mode.Versus(game.Opponent{}).Start(game.Seed{})
	for _, want := range []int{1, 2, 5} {
		if got := game.BoardOf(run); got.Plies != want || got.Turn() != game.First {
			t.Fatalf("the player is asked after %q, want %d moves", got.Log, want)
		}
		step(t, run, 0)
	}
}

func TestACellWithNoTileIsAQuestionMark(t *testing.T) {
	view := columns("").View()
	for _, value := range []int{-1, len(view.Tiles), view.Grid.At(len(view.Grid.Cells))} {
		if tile := view.Tile(value); tile.Glyph != "?" {
			t.Errorf("the value %d looks like %v", value, tile)
		}
	}
}
