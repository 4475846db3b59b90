package engine

import (
	"encoding/json"
	"fmt"

	"github.com/arcade/arcade/x/game"
)

// JSON is the name of the protocol that serves every game: one object a line, in both directions.
const JSON = "json"

const jsonVersion = 1

type jsonStart struct {
	Type     string            `json:"type"`
	Protocol int               `json:"protocol"`
	Game     string            `json:"game"`
	Mode     string            `json:"mode"`
	Options  map[string]string `json:"options"`
	*jsonRunMode
}

type jsonRunMode struct {
	TickMS float64    `json:"tick_ms"`
	Inputs int        `json:"inputs"`
	Keys   []game.Key `json:"keys"`
}

type jsonMatchTurn struct {
	Type    string    `json:"type"`
	Side    string    `json:"side"`
	Moves   []string  `json:"moves"`
	Legal   []string  `json:"legal"`
	View    game.View `json:"view"`
	TimeMS  int64     `json:"time_ms"`
	ClockMS int64     `json:"clock_ms,omitempty"`
}

// Result is how a match ended, as its engine is told.
type Result struct {
	// Result is "win", "loss", "draw" or "aborted".
	Result string   `json:"result,omitempty"`
	Reason string   `json:"reason,omitempty"`
	Moves  []string `json:"moves,omitempty"`
}

type jsonMatchEnd struct {
	Type string `json:"type"`
	Result
}

// jsonRunState is a run's turn, or without the view its end.
type jsonRunState struct {
	Type  string     `json:"type"`
	Tick  uint32     `json:"tick"`
	Score uint64     `json:"score"`
	View  *game.View `json:"view,omitempty"`
}

func jsonLine(message any) []string {
	line, _ := json.Marshal(message) // Each message is plain data.
	return []string{string(line)}
}

func jsonEnd(result Result) []string { return jsonLine(jsonMatchEnd{"end", result}) }

func (c *Command) jsonStart(mode string, run *jsonRunMode) []string {
	options := map[string]string{}
	for _, option := range c.Options {
		options[option.Key] = option.Value
	}
	return jsonLine(jsonStart{"start", jsonVersion, c.Game, mode, options, run})
}

func (c *Command) jsonProtocol(mode *game.BoardMode) *game.Protocol {
	return &game.Protocol{
		Name: JSON, LineEnd: "\n", Start: c.jsonStart(mode.Name, nil), End: jsonEnd(Result{}),
		Ask: func(b *game.Board, _ int, budget game.Budget) []string {
			side := game.Outcome(b.Turn()).String()
			return jsonLine(jsonMatchTurn{"turn", side, b.Moves(), b.Legal(), b.View(), budget.Move.Milliseconds(), budget.Left.Milliseconds()})
		},
		Read: func(line string) (game.Reply, error) {
			fields, reply := readJSON(line)
			if reply.Ready {
				c.spares.offered.Store(string(fields["reusable"]) == "true")
			}
			if move, found := fields["move"]; found && (json.Unmarshal(move, &reply.Move) != nil || reply.Move == "") {
				return reply, fmt.Errorf("answered the move %.80s, which is not one of the texts in \"legal\"", move)
			}
			return reply, nil
		},
	}
}

// readJSON returns an object's fields, and what they say other than an answer. A line
// that is no object is a remark.
func readJSON(line string) (fields map[string]json.RawMessage, reply game.Reply) {
	if json.Unmarshal([]byte(line), &fields) != nil {
		return nil, reply
	}
	if reply.Ready = string(fields["ready"]) == "true"; string(fields["ready"]) == "false" {
		reply.Refusal = line
	}
	return fields, reply
}
