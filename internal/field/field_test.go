package field

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
)

type sample struct {
	Name  string
	Seats []struct {
		Rank uint8
		Seed []byte
	}
	Notes map[string]bool
}

func TestJSONMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"{\"seats\":[{},\n{\"rank\":\n300}]}": "line 2: seats[1].rank must be a whole number from 0 to 255, without quotes",
		`{"seats":[{"seed":"a secret"}]}`:     "line 1: seats[0].seed must be base64 in quotes",
		"{\"seats\":[{},\n\n7]}":              "line 3: seats[1] must be an object in braces",
		`{"notes":{"\u001b":1}}`:              `line 1: notes.\x1b must be true or false, without quotes`,
		`{"namme":""}`:                        `line 1: unknown field "namme"; did you mean "name"?`,
		`{"name":1,"name":""}`:                errUnplaced.Error(),
		`[]`:                                  "the whole must be an object in braces",
		"{\n\"name\":\"\",\n}":                "line 3: the JSON is broken: invalid character '}' looking for beginning of object key string",
	} {
		if err := ReadJSON([]byte(text), new(sample), StrictJSON); fmt.Sprint(err) != want {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestOnlyAnErrorAboutAFieldOfTheFileGetsALine(t *testing.T) {
	for message, want := range map[string]string{"a.b is wrong": "line 2: ", "the disk is full": "", "c.b is wrong": ""} {
		for _, err := range []error{InJSON([]byte("{\"a\":{\"c\":1,\n\"b\":2}}"), errors.New(message)), InTOML([]byte("[a]\nb = 2\n[c]"), errors.New(message))} {
			if err.Error() != want+message {
				t.Errorf("%q becomes %q", message, err)
			}
		}
	}
}

func FuzzExplanations(f *testing.F) {
	f.Add([]byte(`{"name":1,"seats":[{"rank":-1,"seed":"*"}],"notes":{"a":0}}`))
	f.Add([]byte("name = 1\n[[seats]]\nrank = -1\n[notes]\na.b = 1979-05-27"))
	f.Fuzz(func(t *testing.T, data []byte) {
		err := ReadJSON(data, new(sample), json.Unmarshal)
		if (err == nil) != (json.Unmarshal(data, new(sample)) == nil) {
			t.Fatalf("%q gives %v", data, err)
		}
		for _, err := range []error{err, ReadTOML(data, new(sample))} {
			if err != nil && strings.ContainsAny(err.Error(), "\n\x1b") {
				t.Fatalf("%q gives %q, which is not one line of text", data, err)
			}
		}
	})
}
