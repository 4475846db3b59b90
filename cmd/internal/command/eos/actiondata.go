package eos

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/suggest"
)

// contractAction is an action as the EOS contract spells it.
type contractAction struct {
	// fields are in the order of an array, and those in optional may follow.
	fields, optional []string
	build            func(act *pb.Act) pb.ActionKind
}

var (
	playerFields = []string{"challenger", "host", "by"}
	cellFields   = []string{"challenger", "host", "by", "row", "column"}
	matchFields  = []string{"id", "revision"}
	// textFields are those of a move that is given as text, and not as a row and a column.
	textFields = []string{"challenger", "host", "by", "move"}

	contractActions = map[string]contractAction{
		"create":  {fields: playerFields[:2], optional: []string{"mode"}},
		"move":    {cellFields, matchFields, func(a *pb.Act) pb.ActionKind { return &pb.Action_Move{Move: a} }},
		"restart": {playerFields, matchFields, func(a *pb.Act) pb.ActionKind { return &pb.Action_Restart{Restart: a} }},
		"close":   {playerFields[:2], matchFields, func(a *pb.Act) pb.ActionKind { return &pb.Action_Close{Close: a} }},
		"undo":    {playerFields, matchFields, func(a *pb.Act) pb.ActionKind { return &pb.Action_Undo{Undo: a} }},
		"resign":  {playerFields, matchFields, func(a *pb.Act) pb.ActionKind { return &pb.Action_Resign{Resign: a} }},
		"draw":    {playerFields, matchFields, func(a *pb.Act) pb.ActionKind { return &pb.Action_Draw{Draw: a} }},
	}
)

func actionNames() []string { return slices.Sorted(maps.Keys(contractActions)) }

// parseAction reads an action's data: an object, or an array in the order of its fields.
func parseAction(gameName, name string, data []byte, signer string) (pb.ActionKind, error) {
	action, known := contractActions[arg.Word(name)]
	if !known {
		return nil, fmt.Errorf("unknown action %q%s", name, suggest.Hint(name, actionNames()))
	}
	if arg.Word(name) == "move" && givesText(data) {
		action.fields = textFields
	}
	values, err := action.read(data)
	if err != nil {
		return nil, fmt.Errorf("the data of %s: %w", arg.Word(name), err)
	}
	if action.build == nil {
		return &pb.Action_Create{Create: &pb.Create{Game: gameName, Challenger: values["challenger"], Host: values["host"], Mode: values["mode"]}}, nil
	}
	numbers := map[string]int64{}
	for _, field := range []string{"row", "column", "id", "revision"} {
		if text, given := values[field]; given {
			// A cell far off the board is still the chain's to refuse, after its other checks.
			numbers[field], err = strconv.ParseInt(text, 10, 64)
			if errors.Is(err, strconv.ErrSyntax) || numbers[field] < 0 && slices.Contains(matchFields, field) {
				return nil, fmt.Errorf("the data of %s: %q is a whole number, not %.40q", arg.Word(name), field, text)
			}
		}
	}
	act := &pb.Act{Game: gameName, Challenger: values["challenger"], Host: values["host"], By: signer, Move: values["move"], Id: uint64(numbers["id"]), Revision: uint64(numbers["revision"])}
	if by, given := values["by"]; given {
		act.By = by
	}
	if _, given := values["row"]; given {
		coordinate := func(field string) int { return int(max(-1e9, min(numbers[field], 1e9))) }
		act.Move = game.Point{Row: coordinate("row"), Column: coordinate("column")}.String()
	}
	return action.build(act), nil
}

// givesText reports whether the data of a move has its text. In an array that is a fourth
// value in quotes, unless it is a row that a column follows.
func givesText(data []byte) bool {
	var object map[string]any
	if json.Unmarshal(data, &object) == nil {
		return slices.ContainsFunc(slices.Collect(maps.Keys(object)), func(key string) bool { return arg.Word(key) == "move" })
	}
	var array []any
	if json.Unmarshal(data, &array) != nil || len(array) < len(textFields) {
		return false
	}
	text, quoted := array[len(textFields)-1].(string)
	_, notRow := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return quoted && (notRow != nil || len(array) == len(textFields))
}

// read returns the fields as text, whether they were quoted or not. All but a move are in lower case.
func (a contractAction) read(data []byte) (map[string]string, error) {
	names := slices.Concat(a.fields, a.optional)
	if err := checkJSON(data); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	opening, _ := decoder.Token()
	if opening != json.Delim('{') && opening != json.Delim('[') {
		return nil, fmt.Errorf("it must be an object or an array of %s", strings.Join(a.fields, ", "))
	}
	values := map[string]string{}
	for decoder.More() {
		var name string
		switch {
		case opening == json.Delim('{'):
			key, _ := decoder.Token()
			name = arg.Word(key.(string))
		case len(values) < len(names):
			name = names[len(values)]
		default:
			return nil, fmt.Errorf("it has more values than %s", strings.Join(names, ", "))
		}
		var value json.RawMessage
		_ = decoder.Decode(&value) // The JSON was checked.
		if slices.Equal(a.fields, cellFields) && (name == "mvt" || name == "row" && opening == json.Delim('[') && looksLikeJSON(value)) {
			if err := readMovement(value, values); err != nil {
				return nil, err
			}
			continue
		}
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("unknown field %.40q%s", name, suggest.Hint(name, names))
		}
		if _, twice := values[name]; twice {
			return nil, fmt.Errorf("the field %q is there twice", name)
		}
		var text string
		if string(value) == "null" || json.Unmarshal(value, &text) != nil && json.Unmarshal(value, (*json.Number)(&text)) != nil {
			return nil, fmt.Errorf("the field %q must be a name or a number", name)
		}
		if values[name] = strings.TrimSpace(text); name != "move" {
			values[name] = arg.Word(text)
		}
	}
	for _, name := range a.fields {
		if _, given := values[name]; !given {
			return nil, fmt.Errorf("the field %q is missing; the fields are %s", name, strings.Join(a.fields, ", "))
		}
	}
	return values, nil
}

// readMovement adds the row and column that older versions of the contract nest in one field.
func readMovement(data []byte, values map[string]string) error {
	cell, err := contractAction{fields: []string{"row", "column"}}.read(data)
	if err != nil {
		return fmt.Errorf("in mvt, %w", err)
	}
	if values["row"] != "" || values["column"] != "" {
		return errors.New("the cell is there twice: give either mvt, or row and column")
	}
	maps.Copy(values, cell)
	return nil
}
