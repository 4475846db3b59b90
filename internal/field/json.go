package field

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// maxExplainedBytes bounds the memory of an explanation, which holds the whole file as maps and lists.
const maxExplainedBytes = 2 << 20

// StrictJSON is json.Unmarshal, but refuses a field that it does not know.
func StrictJSON(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// ReadJSON fills a struct with a library's unmarshal, and explains any failure.
func ReadJSON(data []byte, into any, unmarshal func([]byte, any) error) error {
	if syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); broken {
		// The offset is just past the byte at fault, which may itself be a line end.
		return fmt.Errorf("line %d: the JSON is broken: %w", lineAt(data, int(syntax.Offset)-1), syntax)
	}
	if unmarshal(data, into) == nil {
		return nil
	}
	return InJSON(data, BlameJSON("", data, reflect.TypeOf(into), unmarshal))
}

// BlameJSON explains why unmarshal has failed on the sound JSON at a path.
func BlameJSON(path string, data []byte, t reflect.Type, unmarshal func([]byte, any) error) error {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if len(data) > maxExplainedBytes || decoder.Decode(&value) != nil {
		return errUnplaced
	}
	reader := Reader{"json", func(value, into any) error {
		part, _ := json.Marshal(value) // It was read from JSON.
		return unmarshal(part, into)
	}}
	return cmp.Or(reader.Blame(path, value, t), errUnplaced)
}

// InJSON puts before an error the line of its field, or of the nearest field around one that is missing.
func InJSON(data []byte, err error) error {
	return withLine(err, func(steps []string) (line int) {
		decoder := json.NewDecoder(bytes.NewReader(data))
		for _, step := range steps {
			if !enter(decoder, step) {
				break
			}
			rest := bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n,")
			line = lineAt(data, len(data)-len(rest))
		}
		return line
	})
}

// enter moves a decoder that is before an object or a list to the member that has a name or a number.
func enter(decoder *json.Decoder, step string) bool {
	opening, _ := decoder.Token()
	for i := 0; (opening == json.Delim('{') || opening == json.Delim('[')) && decoder.More(); i++ {
		name := strconv.Itoa(i)
		if opening == json.Delim('{') {
			token, _ := decoder.Token()
			name, _ = token.(string)
		}
		if strings.EqualFold(name, step) {
			return true
		}
		if decoder.Decode(new(json.RawMessage)) != nil {
			break
		}
	}
	return false
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:max(0, offset)], []byte("\n")) }
