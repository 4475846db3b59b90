package record

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/arcade/arcade/x/game"
)

// The versions of the JSON files. A paced run has its own, since a reader that knows
// nothing of its chance would replay another game.
const (
	plainFormat = 1
	pacedFormat = 2
)

// file is both kinds of JSON file. A pointer tells a missing field from a zero.
type file struct {
	Format *int    `json:"format"`
	Game   string  `json:"game"`
	Mode   string  `json:"mode"`
	Rules  *uint32 `json:"rules"`

	ID      uint64 `json:"id,omitempty"`
	ChainID string `json:"chain_id,omitempty"`

	Player string  `json:"player,omitempty"`
	Ticket uint64  `json:"ticket,omitempty"`
	Bot    bool    `json:"bot,omitempty"`
	Score  *uint64 `json:"score,omitempty"`
	Ticks  *uint32 `json:"ticks,omitempty"`
	Seed   *string `json:"seed,omitempty"`
	Inputs *string `json:"inputs,omitempty"`

	PacedInputs *string        `json:"paced_inputs,omitempty"`
	Chance      *[]game.Chance `json:"chance,omitempty"`

	Host       string    `json:"host,omitempty"`
	Challenger string    `json:"challenger,omitempty"`
	Winner     string    `json:"winner,omitempty"`
	Reason     string    `json:"reason,omitempty"`
	Moves      *moveList `json:"moves,omitempty"`
}

// moveList is written as an array, and read from one string with spaces too.
type moveList []string

func (m *moveList) UnmarshalJSON(data []byte) error {
	var log string
	if json.Unmarshal(data, &log) == nil {
		*m = strings.Fields(log)
		return nil
	}
	if json.Unmarshal(data, (*[]string)(m)) != nil {
		return errors.New(`"moves" must be a list of strings, such as ["h8","i9"]`)
	}
	return nil
}

// MarshalJSON returns the record's JSON file on one line.
func (r Record) MarshalJSON() ([]byte, error) {
	f := file{Format: new(plainFormat), Game: r.Game, Mode: r.Mode, Rules: &r.Rules, ID: r.ID, ChainID: r.ChainID}
	if run := r.Run; run != nil {
		f.Player, f.Ticket, f.Bot, f.Score, f.Ticks = run.Player, run.Ticket, run.Bot, &run.Score, &run.Ticks
		f.Seed, f.Inputs = new(run.Seed.String()), new(base64.StdEncoding.EncodeToString(run.Inputs))
		if run.Paced {
			f.Format, f.Inputs, f.PacedInputs, f.Chance = new(pacedFormat), nil, f.Inputs, new(append([]game.Chance{}, run.Chance...))
		}
	} else {
		f.Host, f.Challenger, f.Winner, f.Reason = r.Host, r.Challenger, r.Winner, r.Reason
		f.Moves = new(append(moveList{}, r.Moves...))
	}
	return json.Marshal(struct {
		file
		Occasion
	}{f, r.Occasion})
}

func readJSON(games game.Set, text string) (Record, error) {
	// The version comes first: a later one may give the other fields new types.
	var version struct{ Format *int }
	if err := unmarshal(text, &version); err != nil {
		return Record{}, err
	}
	if version.Format != nil && *version.Format != plainFormat && *version.Format != pacedFormat {
		return Record{}, fmt.Errorf("the file has format %d, and this program reads only formats %d and %d; use a newer one",
			*version.Format, plainFormat, pacedFormat)
	}
	var f file
	if err := unmarshal(text, &f); err != nil {
		return Record{}, err
	}
	switch paced := f.PacedInputs != nil; {
	case paced && f.Inputs != nil:
		return Record{}, errors.New(`the file has both "inputs" and "paced_inputs", and a run has one or the other`)
	case paced:
		f.Inputs = f.PacedInputs
	case f.Format != nil && *f.Format == pacedFormat:
		return Record{}, fmt.Errorf(`the file has format %d, which is that of a paced run, but no "paced_inputs"`, pacedFormat)
	}
	if missing := f.missing(); missing != "" {
		return Record{}, fmt.Errorf("the JSON has no %q, so it is not a whole run or game record", missing)
	}
	g, err := games.Find(f.Game)
	if err != nil {
		return Record{}, err
	}
	r := Record{Game: g.Name, Mode: strings.TrimSpace(f.Mode), Rules: *f.Rules, ID: f.ID, ChainID: f.ChainID}
	if f.Inputs == nil {
		r.Moves, r.Host, r.Challenger, r.Winner, r.Reason = *f.Moves, printable(f.Host), printable(f.Challenger), printable(f.Winner), f.Reason
		return r, nil
	}
	r.Run = &Run{Score: *f.Score, Player: f.Player, Ticket: f.Ticket, Bot: f.Bot}
	if r.Run.Paced = f.PacedInputs != nil; r.Run.Paced {
		r.Run.Chance = *f.Chance
	}
	if f.Ticks != nil {
		r.Run.Ticks = *f.Ticks
	}
	if r.Run.Seed, err = game.ParseSeed(*f.Seed); err != nil {
		return Record{}, err
	}
	if r.Run.Inputs, err = base64.StdEncoding.DecodeString(strings.TrimSpace(*f.Inputs)); err != nil {
		return Record{}, fmt.Errorf(`%q is cut short or damaged: %w`, map[bool]string{false: "inputs", true: "paced_inputs"}[r.Run.Paced], err)
	}
	return r, nil
}

// missing returns the name of a field that the file needs and lacks.
func (f file) missing() string {
	switch {
	case f.Game == "":
		return "game"
	case f.Mode == "":
		return "mode"
	case f.Rules == nil:
		return "rules"
	case f.Moves != nil && f.Inputs == nil:
		return ""
	case f.Inputs == nil && f.Seed == nil && f.Score == nil:
		return "moves"
	case f.Inputs == nil:
		return "inputs"
	case f.Seed == nil:
		return "seed"
	case f.Score == nil:
		return "score"
	case f.PacedInputs != nil && f.Chance == nil:
		return "chance"
	}
	return ""
}

func unmarshal(text string, into any) error {
	err := json.Unmarshal([]byte(text), into)
	// An offset is just past the byte at fault, which may itself be a line end.
	line := func(offset int64) int { return 1 + strings.Count(text[:max(0, min(int(offset), len(text))-1)], "\n") }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: the JSON is cut short or damaged: %w", line(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		want := "a whole number, not negative and without quotes"
		switch wrong.Type.String() {
		case "string":
			want = "a string"
		case "game.Chance", "[]game.Chance":
			want = "a list of strings of hexadecimal digits"
		case "bool":
			want = "true or false"
		}
		return fmt.Errorf("line %d: %q must be %s", line(wrong.Offset), strings.ToLower(wrong.Field), want)
	}
	return err
}
