package record

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/arcade/arcade/cmd/internal/notation"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/suggest"
)

// Write returns the record as a file: "json", which the empty string means too,
// or one of its game's formats. Those hold a board game, or the board of a run
// against the computer, and are written only for a record that passes Check.
func (r Record) Write(games game.Set, format string) ([]byte, error) {
	return r.WriteWith(games, format, notation.FromTop)
}

// WriteWith is Write that counts rows as told, in a format that leaves that open.
func (r Record) WriteWith(games game.Set, format string, rows notation.Rows) ([]byte, error) {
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
		if f.Write == nil {
			continue
		}
		if f.Name == format {
			return r.writeAs(games, f, rows)
		}
		known = append(known, f.Name)
	}
	return nil, fmt.Errorf("%s cannot be written as %q%s", g.Name, format, suggest.Hint(format, known))
}

func (r Record) writeAs(games game.Set, f game.Format, rows notation.Rows) ([]byte, error) {
	result, err := r.Check(games)
	if err != nil {
		return nil, err
	}
	heading := game.Heading{First: r.Host, Second: r.Challenger, Event: r.Event, Round: r.Round, Note: r.Note, Reason: r.Reason}
	var b *game.Board
	if r.Run == nil {
		b = result.Board
	} else if b, heading.First, heading.Second = game.BoardOf(result.End), r.Run.Player, "computer"; b == nil {
		return nil, fmt.Errorf("%s holds only board games; write this run as json", f.Name)
	}
	if f.NamesCells {
		b = b.Clone()
		b.Log = rows.Turn(b.Mode, b.Log)
	}
	if r.Run != nil || f.WriteHeaded == nil {
		return []byte(f.Write(b, heading.First, heading.Second)), nil
	}
	heading.Outcome = cmp.Or(r.statedOutcome(), b.Outcome)
	if !r.Date.IsZero() {
		heading.Date = r.Date.Format(time.DateOnly)
	}
	return []byte(f.WriteHeaded(b, heading)), nil
}
