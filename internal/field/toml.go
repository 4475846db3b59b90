package field

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/arcade/arcade/internal/text"
)

func strictTOML(data []byte, into any) error {
	return toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(into)
}

// tomlReader puts each value under a key, since a document can only be a table.
var tomlReader = Reader{"toml", func(value, into any) error {
	document, err := toml.Marshal(map[string]any{"value": value})
	if err != nil {
		return err
	}
	holder := reflect.StructOf([]reflect.StructField{{Name: "Value", Type: reflect.TypeOf(into).Elem()}})
	return strictTOML(document, reflect.New(holder).Interface())
}}

// ReadTOML fills a struct, and explains any failure. It refuses a setting that it does not know.
func ReadTOML(data []byte, into any) error {
	data = TidyTOML(data)
	var tables map[string]any
	if broken, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal(data, &tables)); ok {
		return explainSyntax(data, broken)
	}
	if strictTOML(data, into) == nil {
		return nil
	}
	return InTOML(data, cmp.Or(tomlReader.Blame("", tables, reflect.TypeOf(into)), errUnplaced))
}

// TidyTOML lets settings be pasted from a web page or a mail, whose spaces and line ends TOML would refuse.
func TidyTOML(data []byte) []byte { return text.Unfence([]byte(text.Tidy(string(data)))) }

var assignment = regexp.MustCompile(`^\s*([\w.-]{1,80})\s*=\s*(.*)`)

func explainSyntax(data []byte, broken *toml.DecodeError) error {
	line, _ := broken.Position()
	why, lines := printable(strings.TrimPrefix(broken.Error(), "toml: ")), strings.Split(string(data), "\n")
	parts := assignment.FindStringSubmatch(lines[min(max(line, 1), len(lines))-1])
	if parts == nil {
		return fmt.Errorf("line %d: %s", line, why)
	}
	switch value := parts[2]; {
	case strings.Contains(why, "already"):
	case strings.ContainsAny(value, "“”‘’"):
		why = "use straight quotes in place of curly ones"
	case !strings.ContainsAny(value, `"'`):
		why = "text goes in quotes, a number is written as 1000 or 0.5, and true and false are in lower case"
	}
	return fmt.Errorf("line %d: %s cannot be read: %s", line, parts[1], why)
}

// InTOML puts before an error the line of its setting, if the file has that.
func InTOML(data []byte, err error) error {
	data = TidyTOML(data)
	return withLine(err, func(steps []string) (line int) {
		var parser unstable.Parser
		var section []string
		for parser.Reset(data); parser.NextExpression(); {
			expression := parser.Expression()
			path, at := []string(nil), 0
			if expression.Kind == unstable.KeyValue {
				path = slices.Clone(section)
			}
			for key := expression.Key(); key.Next(); {
				path, at = append(path, string(key.Node().Data)), int(key.Node().Raw.Offset)
			}
			shared := min(len(path), len(steps))
			if expression.Kind != unstable.KeyValue {
				if section = path; shared < len(steps) {
					continue
				}
			}
			if slices.EqualFunc(path[:shared], steps[:shared], strings.EqualFold) {
				return lineAt(data, at)
			}
		}
		return 0
	})
}
