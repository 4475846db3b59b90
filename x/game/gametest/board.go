package gametest

import (
	"errors"
	"fmt"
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

const (
	// Trying every cell is costly, so on long games only some positions are examined.
	firstExamined = 10
	examineEvery  = 23
	// moveBudget ends the games early where they are long or dear. A position takes its legal
	// moves from it, and the microseconds of a move's Work.
	moveBudget = 120_000
	// mistypedGames is in how many games each move is also mistyped.
	mistypedGames = 16
	// One game in botEvery is the bot's.
	botEvery = 4
)

// boardGame is one game that is being checked.
type boardGame struct {
	*game.Board
	at     *trail
	number int
	chance game.Rand
	cost   int
}

// doing notes where the game is, and what is about to be tried.
func (g *boardGame) doing(format string, args ...any) {
	number, log := g.number, g.Log
	g.at.mark(func() string { return fmt.Sprintf("seed %x, after %q", number, log) + fmt.Sprintf(format, args...) })
}

func checkBoardMode(at *trail, g game.Game, m *game.BoardMode) error {
	for _, opening := range m.Openings {
		at.mark(func() string { return fmt.Sprintf("opening %q", opening) })
		if b, err := m.Replay(strings.Fields(opening)); err != nil {
			return err
		} else if b.Outcome != game.Open {
			return errors.New("it ends the game")
		}
	}
	for n, budget := 0, moveBudget; n <= examinedGames || n < maxSeeds && budget > 0; n++ {
		at.mark(func() string { return "setting up the board" })
		played := &boardGame{Board: m.Start(), at: at, number: n, chance: game.NewRand(seed(n))}
		for played.Outcome == game.Open {
			if err := played.playOne(); err != nil {
				return err
			}
		}
		played.doing("")
		if err := checkEnd(g, played.Board); err != nil {
			return err
		}
		budget -= played.cost
	}
	return nil
}

func (g *boardGame) playOne() error {
	g.doing("")
	before, legal := g.Clone(), g.Legal()
	if len(legal) == 0 {
		return errors.New("the game is open but has no legal move; call Win or Tie")
	}
	if g.Mode.Legal != nil && !slices.Equal(legal, g.Legal()) {
		return fmt.Errorf("the list of legal moves: %w", errUnsteady)
	}
	g.cost += len(legal) + int(g.Mode.Work/1000)
	move := legal[g.chance.Below(len(legal))]
	if g.number%botEvery == 0 {
		g.doing(": the bot")
		twin := g.chance
		if move = g.Suggest(&g.chance); move != g.Suggest(&twin) {
			return errUnsteady
		}
	}
	if g.number <= examinedGames && (g.Plies < firstExamined || g.Plies%examineEvery == 0) {
		if err := g.examine(legal); err != nil {
			return err
		}
	}
	if g.number < mistypedGames {
		if err := g.mistype(move); err != nil {
			return err
		}
	}
	g.doing(": the move %q", move)
	if !sameBoard(g.Board, before) {
		return errors.New("listing or choosing moves changed the board")
	}
	if err := g.Play(move); err != nil {
		return fmt.Errorf("it came from the bot or from Legal, but is refused: %w", err)
	}
	if err := before.Play(move); err != nil || !sameBoard(g.Board, before) {
		return errUnsteady
	}
	return checkShape(g.Board)
}

// typos are what one character of a move becomes, beside any other in a few positions.
const typos = "0189az-x"

// mistype tries a legal move with one character changed, left out or added. Such text
// passes the first checks of a careless Play. Over many positions, every place meets every character.
func (g *boardGame) mistype(move string) error {
	for i := range len(move) + 1 {
		before, rest := move[:i], move[min(i+1, len(move)):]
		common, rare := string(typos[g.chance.Below(len(typos))]), string([]byte{byte(g.chance.Below(0x81))})
		for _, text := range []string{before + common + rest, before + rare + rest, before + rest, before + common + move[i:]} {
			g.doing(": the move %q", text)
			if _, err := try(g.Board, text); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *boardGame) examine(legal []string) error {
	texts := slices.Concat(legal, oddMoves)
	for i := range g.Cells {
		texts = append(texts, g.PointAt(i).String())
	}
	longest := slices.MaxFunc(legal, func(a, b string) int { return len(a) - len(b) })
	for i := range len(longest) {
		for c := byte(' '); c <= '~' && g.number == 0; c++ {
			texts = append(texts, longest[:i]+string(c)+longest[i+1:])
		}
	}
	listed := map[string]bool{}
	for i, text := range texts {
		g.doing(": the move %q", text)
		switch logged, err := try(g.Board, text); {
		case err != nil:
			return err
		case i < len(legal) && logged == "":
			return errors.New("it is listed by Legal, but is refused")
		case i < len(legal):
			listed[logged] = true
		case logged != "" && !listed[logged]:
			return errors.New("it can be played, but Legal does not list it")
		}
	}
	g.doing(": the view")
	return g.View().Validate()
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
	stored := &game.Board{Mode: b.Mode, Cells: slices.Clone(b.Cells), Log: b.Log, Plies: b.Plies, State: slices.Clone(b.State), Movers: b.Movers}
	if err := stored.Play(logged); err != nil || !sameBoard(stored, after) {
		return "", fmt.Errorf("it is logged as %q, which does not play the same move", logged)
	}
	return logged, nil
}

// checkShape looks for what a chain could not store.
func checkShape(b *game.Board) error {
	switch turn := b.Turn(); {
	case b.Outcome > game.Draw:
		return fmt.Errorf("the outcome is %d", uint8(b.Outcome))
	case len(b.Cells) != b.Mode.Rows*b.Mode.Columns:
		return errors.New("the number of cells has changed")
	case len(b.State) != b.Mode.StateBytes:
		return fmt.Errorf("the state has %d bytes, but StateBytes is %d", len(b.State), b.Mode.StateBytes)
	case turn != game.First && turn != game.Second:
		return fmt.Errorf("it is the turn of player %d, who is neither First nor Second", turn)
	}
	return nil
}

func checkEnd(g game.Game, b *game.Board) error {
	if err := b.View().Validate(); err != nil {
		return err
	}
	if b.Reason == "" {
		return errors.New("the game ended without a reason")
	}
	for range replays {
		if again, err := b.Mode.Replay(b.Moves()); err != nil || !sameBoard(again, b) {
			return errUnsteady
		}
	}
	for _, f := range g.Formats {
		if f.Write == nil {
			continue
		}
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
		a.Outcome == b.Outcome && a.Reason == b.Reason && slices.Equal(a.Line, b.Line) &&
		slices.Equal(a.State, b.State) && slices.Equal(a.Movers, b.Movers) && slices.Equal(a.Score, b.Score)
}
