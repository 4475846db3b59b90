// Package field words the mistakes in a JSON or TOML file that a person has edited: it
// names the field and its line, and says what belongs there without the types of Go.
//
// A field's path is written as in app_state.accounts[0].key. An error about a field begins
// with that path, so whoever checks a value needs to know nothing of the file, and
// [InJSON] or [InTOML] can add the line afterwards.
package field

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/arcade/arcade/x/suggest"
)

// A Reader is one library's way to fill a Go value from maps, lists and plain values.
type Reader struct {
	// Tag is the struct tag that names the fields.
	Tag  string
	Read func(value, into any) error
}

// Blame explains why a reader cannot fill a type from a value, whose own path may be empty.
// Libraries do not say where they failed, so it hands them each part alone, and follows the
// first that fails. It returns nil if none does. It never quotes a value, which may be a secret.
func (r Reader) Blame(path string, value any, t reflect.Type) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if r.fits(value, t) {
		return nil
	}
	switch parts := value.(type) {
	case []any:
		for i := 0; t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8 && i < len(parts); i++ {
			if err := r.Blame(fmt.Sprintf("%s[%d]", path, i), parts[i], t.Elem()); err != nil {
				return err
			}
		}
	case map[string]any:
		if t.Kind() != reflect.Struct && t.Kind() != reflect.Map {
			break
		}
		for _, name := range slices.Sorted(maps.Keys(parts)) {
			if err := r.blameMember(path, name, parts[name], t); err != nil {
				return err
			}
		}
	}
	if path == "" {
		path = "the whole"
	}
	return fmt.Errorf("%s must be %s", path, r.describe(t))
}

func (r Reader) blameMember(parent, name string, value any, t reflect.Type) error {
	if r.fits(map[string]any{name: value}, t) {
		return nil
	}
	path := join(parent, name)
	if t.Kind() == reflect.Map {
		return r.Blame(printable(path), value, t.Elem())
	}
	for known, member := range r.members(t) {
		if strings.EqualFold(known, name) {
			return r.Blame(path, value, member)
		}
	}
	noun := "setting"
	if r.Tag == "json" {
		noun = "field"
	}
	return fmt.Errorf("unknown %s %.80q%s", noun, path, r.hint(parent, name, t))
}

// hint offers a field that was put outside its section, or else one that is spelled nearly so.
func (r Reader) hint(parent, name string, t reflect.Type) string {
	members := r.members(t)
	known := slices.Sorted(maps.Keys(members))
	for _, section := range known {
		if r.members(members[section])[name] != nil {
			return fmt.Sprintf("; did you mean %q?", join(parent, section+"."+name))
		}
	}
	if nearest := suggest.Nearest(name, known); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", join(parent, nearest))
	}
	return suggest.Hint(name, known)
}

func (r Reader) fits(value any, t reflect.Type) bool {
	return r.Read(value, reflect.New(t).Interface()) == nil
}

// members returns the types of a struct's fields, by their names in a file. Other types have none.
func (r Reader) members(t reflect.Type) map[string]reflect.Type {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	members := map[string]reflect.Type{}
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(f.Tag.Get(r.Tag), ",")
		if name == "" {
			name = strings.ToLower(f.Name)
		}
		if f.IsExported() && !f.Anonymous && name != "-" {
			members[name] = f.Type
		}
	}
	return members
}

// describe says what a field of a type takes. Where libraries differ, it tries the reader.
func (r Reader) describe(t reflect.Type) string {
	switch kind, zero := t.Kind(), reflect.Zero(t); {
	case t == reflect.TypeFor[time.Time]():
		return `a time in UTC, such as "2027-01-31T18:00:00Z"`
	case t == reflect.TypeFor[time.Duration]() && r.fits("1s", t):
		return `a length of time in quotes, such as "500ms" or "2s"`
	case kind == reflect.Bool:
		return "true or false, without quotes"
	case kind == reflect.String:
		return "text in quotes"
	case zero.CanFloat():
		return "a number, without quotes"
	case (zero.CanInt() || zero.CanUint()) && !r.fits(1, t):
		return `a whole number in quotes, such as "10"`
	case zero.CanInt():
		return "a whole number, without quotes"
	case zero.CanUint():
		return fmt.Sprintf("a whole number from 0 to %d, without quotes", ^uint64(0)>>(64-t.Bits()))
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && r.fits("AB", t):
		return "pairs of hexadecimal digits (0-9, A-F) in quotes"
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return "base64 in quotes"
	case kind == reflect.Slice && t.Elem().Kind() == reflect.String:
		return `a list in square brackets, such as ["first"] or ["first", "second"]`
	case kind == reflect.Slice:
		return "a list in square brackets"
	case kind == reflect.Interface: // Only CometBFT's keys are such fields.
		return `a whole key, with its "type" and its "value" in base64`
	case r.Tag == "json":
		return "an object in braces"
	}
	return "a section, which starts with its name in square brackets"
}

func join(parent, name string) string { return strings.TrimPrefix(parent+"."+name, ".") }

// printable keeps a name that a user chose from reaching a terminal as anything but text.
func printable(path string) string { return strings.Trim(fmt.Sprintf("%.80q", path), `"`) }

var (
	leadingPath = regexp.MustCompile(`^(?:unknown \w+ ")?([\w.\[\]-]+)`)
	pathStep    = regexp.MustCompile(`[^.\[\]]+`)
)

// withLine puts before an error the line that find gives for the names and numbers of its path, unless that is 0.
func withLine(err error, find func(steps []string) int) error {
	if err == nil {
		return nil
	}
	if path := leadingPath.FindStringSubmatch(err.Error()); path != nil {
		if line := find(pathStep.FindAllString(path[1], -1)); line > 0 {
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
	return err
}

// errUnplaced stands in for a library's words, which would name the types of Go.
var errUnplaced = errors.New("a field holds the wrong kind of value, or is there twice")
