package gametest

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/arcade/arcade/x/game"
)

// oddMoves is text that a player, or a hostile client, might send.
var oddMoves = []string{
	"", " ", "\x00", "\xff\xfe", "é", "a", "A", "z", "{", "0", "1", "9", "10", "-1", "+1", "27", "65536",
	"a0", "a-1", "A1", "a01", "a1 ", " a1", "a1\n", "a1a2", "a1 a2", "a27", "z26", "a65537", "1a", "1,1",
	"a99999999999999999999", "row -1, column 0", "pass", strings.Repeat("9", game.MaxMoveLength),
}

// Trying every cell is costly, so on long games only some positions are examined.
const (
	firstExamined = 10
	examineEvery  = 23
)

func checkBoardMode(g game.Game, m *game.BoardMode) error {
	for _, opening := range m.Openings {
		if b, err := m.Replay(strings.Fields(opening)); err != nil {
			return fmt.Errorf("opening %q: %w", opening, err)
		} else if b.Outcome != game.Open {
			return fmt.Errorf("opening %q ends the game", opening)
		}
	}
	for n := range randomGames + 1 {
		b, chance := m.Start(), game.NewRand(seed(n))
		for b.Outcome == game.Open {
			if err := playOne(b, &chance, n == 0); err != nil {
				return fmt.Errorf("after %q: %w", b.Log, err)
			}
		}
		if err := checkEnd(g, b); err != nil {
			return fmt.Errorf("after %q: %w", b.Log, err)
		}
	}
	return nil
}

func playOne(b *game.Board, chance *game.Rand, bot bool) error {
	before := b.Clone()
	legal := b.Legal()
	if len(legal) == 0 {
		return errors.New("the game is open but has no legal move; call Win or Tie")
	}
	if b.Plies < firstExamined || b.Plies%examineEvery == 0 {
		if err := examine(b, legal); err != nil {
			return err
		}
	}
	move := legal[chance.Below(len(legal))]
	if bot {
		twin := *chance
		if move = b.Suggest(chance); move != b.Suggest(&twin) {
			return fmt.Errorf("the bot: %w", errUnsteady)
		}
	}
	if !sameBoard(b, before) {
		return errors.New("listing or choosing moves changed the board")
	}
	if err := b.Play(move); err != nil {
		return fmt.Errorf("%q came from the bot or from Legal, but is refused: %w", move, err)
	}
	if err := before.Play(move); err != nil || !sameBoard(b, before) {
		return errUnsteady
	}
	return nil
}

func examine(b *game.Board, legal []string) error {
	texts := slices.Concat(legal, oddMoves)
	for i := range b.Cells {
		texts = append(texts, b.PointAt(i).String())
	}
	listed, logged := map[string]bool{}, ""
	for i, text := range texts {
		err := guarded(func() (err error) {
			logged, err = try(b, text)
			return err
		})
		switch {
		case err != nil:
			return fmt.Errorf("the move %q: %w", text, err)
		case i < len(legal) && logged == "":
			return fmt.Errorf("%q is listed by Legal, but is refused", text)
		case i < len(legal):
			listed[logged] = true
		case logged != "" && !listed[logged]:
			return fmt.Errorf("%q can be played, but Legal does not list it", text)
		}
	}
	return checkView(b)
}

// try plays text on a copy, and returns its spelling in the log, or "" if it is refused.
func try(b *game.Board, text string) (string, error) {
	after := b.Clone()
	if after.Play(text) != nil {
		if !sameBoard(after, b) {
			return "", errors.New("it was refused, but changed the board")
		}
		return "", nil //nolint:nilerr // A refusal is a right answer.
	}
	logged := strings.TrimPrefix(after.Log[len(b.Log):], " ")
	if logged == "" || len(logged) > game.MaxMoveLength || strings.EqualFold(logged, "undo") ||
		strings.ContainsFunc(logged, func(c rune) bool { return c <= ' ' || c > '~' }) {
		return "", fmt.Errorf("it is logged as %q, but a move is one word of ASCII, and not undo", logged)
	}
	stored := &game.Board{Mode: b.Mode, Cells: slices.Clone(b.Cells), Log: b.Log, Plies: b.Plies}
	if err := stored.Play(logged); err != nil || !sameBoard(stored, after) {
		return "", fmt.Errorf("it is logged as %q, which does not play the same move", logged)
	}
	return logged, nil
}

func checkView(b *game.Board) error {
	if b.Outcome > game.Draw {
		return fmt.Errorf("the outcome is %d", uint8(b.Outcome))
	}
	if len(b.Cells) != b.Mode.Rows*b.Mode.Columns {
		return errors.New("the number of cells has changed")
	}
	return b.View().Validate()
}

func checkEnd(g game.Game, b *game.Board) error {
	if err := checkView(b); err != nil {
		return err
	}
	if b.Reason == "" {
		return errors.New("the game ended without a reason")
	}
	if again, err := b.Mode.Replay(b.Moves()); err != nil || !sameBoard(again, b) {
		return errUnsteady
	}
	for _, f := range g.Formats {
		text := strings.ReplaceAll(f.Write(b.Clone(), "alice", "bob"), "\r\n", "\n")
		t, err := f.Read(text, b.Mode.Name)
		if err != nil {
			return fmt.Errorf("format %s cannot read what it wrote: %w", f.Name, err)
		}
		if again, err := b.Mode.Replay(t.Moves); err != nil || !sameBoard(again, b) {
			return fmt.Errorf("format %s reads back another game", f.Name)
		}
	}
	return nil
}

func sameBoard(a, b *game.Board) bool {
	return slices.Equal(a.Cells, b.Cells) && a.Log == b.Log && a.Plies == b.Plies &&
		a.Outcome == b.Outcome && a.Reason == b.Reason && reflect.DeepEqual(a.Line, b.Line)
}
