package record

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/suggest"
)

// Write returns the record as a file: "json", which the empty string means too,
// or one of its game's formats. Those hold a board game, or the board of a run
// against the computer, and are written only for a record that passes Check.
func (r Record) Write(games game.Set, format string) ([]byte, error) {
	format = strings.ToLower(format)
	if format == "" || format == "json" {
		data, err := json.MarshalIndent(r, "", "  ")
		return append(data, '\n'), err
	}
	g, err := games.Version(r.Game, r.Rules)
	if err != nil {
		return nil, err
	}
	known := []string{"json"}
	for _, f := range g.Formats {
		if f.Name == format {
			return r.writeAs(games, f)
		}
		known = append(known, f.Name)
	}
	return nil, fmt.Errorf("%s cannot be written as %q%s", g.Name, format, suggest.Hint(format, known))
}

func (r Record) writeAs(games game.Set, f game.Format) ([]byte, error) {
	result, err := r.Check(games)
	if err != nil {
		return nil, err
	}
	if r.Run == nil && f.WriteHeaded != nil {
		heading := game.Heading{
			First: r.Host, Second: r.Challenger, Event: r.Event, Round: r.Round, Note: r.Note,
			Outcome: cmp.Or(r.statedOutcome(), result.Board.Outcome), Reason: r.Reason,
		}
		if !r.Date.IsZero() {
			heading.Date = r.Date.Format(time.DateOnly)
		}
		return []byte(f.WriteHeaded(result.Board, heading)), nil
	}
	if r.Run == nil {
		return []byte(f.Write(result.Board, r.Host, r.Challenger)), nil
	}
	b := game.BoardOf(result.End)
	if b == nil {
		return nil, fmt.Errorf("%s holds only board games; write this run as json", f.Name)
	}
	return []byte(f.Write(b, r.Run.Player, "computer")), nil
}
