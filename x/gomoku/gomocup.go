package gomoku

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/arcade/arcade/x/game"
)

const (
	// forever is the most time that an engine with 32-bit numbers can be told.
	forever = math.MaxInt32 * time.Millisecond
	// defaultMemory is the limit of the Gomocup tournament, in bytes.
	defaultMemory = 350 << 20
)

func (v *variant) gomocup() *game.Protocol {
	return &game.Protocol{
		Name: "Gomocup", LineEnd: "\r\n",
		Start: []string{fmt.Sprint("START ", v.size)}, Restart: []string{"RESTART"}, End: []string{"END"},
		Ask: v.askEngine, Read: v.readEngine, Configure: configureEngine,
	}
}

func configureEngine(options []game.Option) ([]string, error) {
	lines := []string{fmt.Sprint("INFO max_memory ", defaultMemory)}
	for _, option := range options {
		line := "INFO " + option.Key + " " + option.Value
		switch strings.ToLower(option.Key) {
		case "rule", "timeout_match", "timeout_turn", "time_left":
			return nil, fmt.Errorf("%s follows from the mode and the clock, and is no option", option.Key)
		case "max_memory":
			if _, err := strconv.ParseUint(option.Value, 10, 64); err != nil {
				return nil, fmt.Errorf("max_memory is a number of bytes, such as %d, and not %q", defaultMemory, option.Value)
			}
			lines[0] = line
		default:
			lines = append(lines, line)
		}
	}
	return lines, nil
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
	return append(v.tellLimits(known == 0, budget), showStones(b, known, b.Turn())...)
}

func (v *variant) tellLimits(newEngine bool, budget game.Budget) (lines []string) {
	tell := func(key string, length time.Duration) {
		lines = append(lines, fmt.Sprintf("INFO %s %d", key, min(length, forever).Milliseconds()))
	}
	if newEngine {
		lines = append(lines, fmt.Sprint("INFO rule ", v.gomocupRule()))
		tell("timeout_match", budget.Match)
	}
	tell("timeout_turn", budget.Move)
	tell("time_left", cmp.Or(budget.Left, forever))
	return lines
}

// showStones asks for a stone of a colour, from an engine that has seen the first known.
func showStones(b *game.Board, known int, colour game.Side) []string {
	switch stones := points(b); len(stones) {
	case 0:
		return []string{"BEGIN"}
	case known + 1:
		return []string{fmt.Sprintf("TURN %d,%d", stones[known].Column, stones[known].Row)}
	}
	return showBoard(b, colour)
}

func showBoard(b *game.Board, colour game.Side) []string {
	lines := []string{"BOARD"}
	for _, p := range points(b) {
		owner := 2
		if b.At(p) == colour {
			owner = 1
		}
		lines = append(lines, fmt.Sprintf("%d,%d,%d", p.Column, p.Row, owner))
	}
	return append(lines, "DONE")
}

var (
	engineReady      = regexp.MustCompile(`^(?i:ok)\b`)
	engineRefusal    = regexp.MustCompile(`^((?i:error)|UNKNOWN)\b`)
	engineSuggestion = regexp.MustCompile(`^(?i:suggest)\s+(\d{1,9})\s*,\s*(\d{1,9})$`)
	engineMove       = regexp.MustCompile(`^(-?\d{1,9})\s*,\s*(-?\d{1,9})$`)
)

// readEngine takes any line that it does not know for a remark, as other managers do.
// Real engines print banners, and complain of the INFO that they should ignore.
func (v *variant) readEngine(line string) (game.Reply, error) {
	line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	if engineReady.MatchString(line) {
		return game.Reply{Ready: true}, nil
	}
	if engineRefusal.MatchString(line) {
		return game.Reply{Refusal: line}, nil
	}
	if move := engineSuggestion.FindStringSubmatch(line); move != nil {
		return game.Reply{Response: "PLAY " + move[1] + "," + move[2]}, nil
	}
	move := engineMove.FindStringSubmatch(line)
	if move == nil {
		return game.Reply{}, nil
	}
	x, y := integer(move[1]), integer(move[2])
	if min(x, y) < 0 || max(x, y) >= v.size {
		return game.Reply{}, fmt.Errorf("played %d,%d, but the board runs from 0,0 to %d,%[3]d", x, y, v.size-1)
	}
	return game.Reply{Move: game.Point{Row: y, Column: x}.String()}, nil
}
