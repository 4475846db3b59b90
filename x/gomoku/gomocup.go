package gomoku

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/arcade/arcade/x/game"
)

// forever is the most time that an engine with 32-bit numbers can be told.
const forever = math.MaxInt32 * time.Millisecond

func (v *variant) gomocup() *game.Protocol {
	return &game.Protocol{
		Name: "Gomocup", LineEnd: "\r\n",
		Start: []string{fmt.Sprint("START ", v.size)}, End: []string{"END"},
		Ask: v.askEngine, Read: v.readEngine,
	}
}

func (v *variant) gomocupRule() int {
	switch {
	case v.fouls:
		return 4
	case v.exact[black]:
		return 1
	}
	return 0
}

func (v *variant) askEngine(b *game.Board, known int, budget game.Budget) []string {
	var lines []string
	tell := func(key string, length time.Duration) {
		lines = append(lines, fmt.Sprintf("INFO %s %d", key, min(length, forever).Milliseconds()))
	}
	if known == 0 {
		lines = append(lines, fmt.Sprint("INFO rule ", v.gomocupRule()))
		tell("timeout_match", budget.Match)
	}
	tell("timeout_turn", budget.Move)
	tell("time_left", cmp.Or(budget.Left, forever))

	stones := points(b)
	switch len(stones) {
	case 0:
		return append(lines, "BEGIN")
	case known + 1:
		return append(lines, fmt.Sprintf("TURN %d,%d", stones[known].Column, stones[known].Row))
	}
	lines = append(lines, "BOARD")
	for _, p := range stones {
		owner := 2
		if b.At(p) == b.Turn() {
			owner = 1
		}
		lines = append(lines, fmt.Sprintf("%d,%d,%d", p.Column, p.Row, owner))
	}
	return append(lines, "DONE")
}

var (
	engineRemark  = regexp.MustCompile(`^(?i:message|debug)\b|^$`)
	engineRefusal = regexp.MustCompile(`^(?i:error|unknown)\b`)
	engineMove    = regexp.MustCompile(`^(-?\d{1,9})\s*,\s*(-?\d{1,9})$`)
)

func (v *variant) readEngine(line string) (game.Reply, error) {
	line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	switch {
	case engineRemark.MatchString(line):
		return game.Reply{}, nil
	case strings.EqualFold(line, "OK"):
		return game.Reply{Ready: true}, nil
	case engineRefusal.MatchString(line):
		return game.Reply{}, fmt.Errorf("refused with %.200q", line)
	}
	move := engineMove.FindStringSubmatch(line)
	if move == nil {
		return game.Reply{}, fmt.Errorf("answered %.80q, which is neither OK nor a move x,y (a remark starts with MESSAGE or DEBUG)", line)
	}
	x, y := integer(move[1]), integer(move[2])
	if min(x, y) < 0 || max(x, y) >= v.size {
		return game.Reply{}, fmt.Errorf("played %d,%d, but the board runs from 0,0 to %d,%[3]d", x, y, v.size-1)
	}
	return game.Reply{Move: game.Point{Row: y, Column: x}.String()}, nil
}
