package gomoku

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/arcade/arcade/x/game"
)

// swapAnswer is how an engine takes black, after three stones and after five.
const swapAnswer = "SWAP"

var (
	enginePoint  = regexp.MustCompile(`-?\d{1,9}\s*,\s*-?\d{1,9}`)
	enginePoints = regexp.MustCompile(fmt.Sprintf(`^%s(\s+%[1]s){1,2}$`, enginePoint))
)

// swap2Gomocup is Gomocup with SWAP2BOARD, whose one answer is up to three moves here.
func swap2Gomocup() *game.Protocol {
	protocol := standard.gomocup()
	protocol.Ask, protocol.Read, protocol.Moves = askInSwap2, readInSwap2, movesInSwap2
	return protocol
}

// opensSwap2 reports whether the board is one that SWAP2BOARD can show. An engine that
// comes in between, after a restart or a book's opening, is asked for a stone like any other.
func opensSwap2(b *game.Board) bool { return b.Plies == 0 || choosing(b) }

func askInSwap2(b *game.Board, known int, budget game.Budget) []string {
	lines, stones := standard.tellLimits(known == 0, budget), points(b)
	if opensSwap2(b) {
		lines = append(lines, "SWAP2BOARD")
		for i, p := range stones {
			// The specification has no third number, but Rapfi insists on one.
			lines = append(lines, fmt.Sprintf("%d,%d,%d", p.Column, p.Row, 1+i%2))
		}
		return append(lines, "DONE")
	}
	// Until it has answered an ordinary board, an engine cannot be trusted to know its colour.
	chosenAt := slices.IndexFunc(b.Moves(), func(move string) bool { return move == takeBlack || move == takeWhite })
	if chosenAt >= 0 && known > chosenAt+2 {
		return append(lines, showStones(b, known-1, nextStone(b))...)
	}
	return append(lines, showBoard(b, nextStone(b))...)
}

func readInSwap2(line string) (game.Reply, error) {
	line = strings.TrimSpace(line)
	if strings.EqualFold(line, swapAnswer) {
		return game.Reply{Move: swapAnswer}, nil
	}
	if !enginePoints.MatchString(line) {
		return standard.readEngine(line)
	}
	var cells []string
	for _, point := range enginePoint.FindAllString(line, -1) {
		reply, err := standard.readEngine(point)
		if err != nil {
			return reply, err
		}
		cells = append(cells, reply.Move)
	}
	return game.Reply{Move: strings.Join(cells, " ")}, nil
}

func movesInSwap2(b *game.Board, answer string) ([]string, error) {
	cells := strings.Fields(answer)
	switch {
	case choosing(b) && answer == swapAnswer:
		return []string{takeBlack}, nil
	case choosing(b) && len(cells) == 1:
		return []string{takeWhite, answer}, nil
	case b.Plies == 0 && len(cells) == firstChoice,
		choosing(b) && b.Plies == firstChoice && len(cells) == secondChoice-firstChoice,
		!opensSwap2(b) && len(cells) == 1 && answer != swapAnswer:
		return cells, nil
	}
	return nil, fmt.Errorf("answered %q, which swap2 does not allow with %d stones on the board", answer, len(points(b)))
}
