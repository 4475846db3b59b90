package promises

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// The lists in testdata/released say what the release offered. If their test fails,
// mend the program. A later release adds to them, and nothing is ever taken out:
//
//	go test ./cmd/arcade/promises -run StillOffered -survey -extend-lists
var (
	survey      = flag.Bool("survey", false, "go through every command and route")
	extendLists = flag.Bool("extend-lists", false, "add what the program now offers to the lists in testdata/released")
)

func startSurvey(t *testing.T) {
	if !*survey {
		t.Skip("it starts the program some hundred times: pass -survey, or run scripts/check-promises")
	}
	t.Parallel()
}

func TestCommandsAndFlagsAreStillOffered(t *testing.T) {
	startSurvey(t)
	surveyCommands(harness.NewHome(t)).mustCover(t, "commands.txt")
}

func TestRoutesAndJSONAreStillOffered(t *testing.T) {
	startSurvey(t)
	tour := startTour(t)
	tour.runCommands().mustCover(t, "command-json.txt")
	tour.surveyRoutes().mustCover(t, "routes.txt")
}

func TestErrorCodesAreStillOffered(t *testing.T) {
	codes := offers{}
	for number, name := range pb.Code_name {
		codes.add(fmt.Sprintf("code %3d", number), name)
	}
	codes.mustCover(t, "error-codes.txt")
}

// offers holds, for each subject such as a command or a route, a set of words such as
// its flags or fields. In a file a subject has a line, and its words follow, indented.
type offers map[string]map[string]bool

func (o offers) add(subject string, words ...string) {
	if o[subject] == nil {
		o[subject] = map[string]bool{}
	}
	for _, word := range words {
		o[subject][word] = true
	}
}

func parseOffers(text string) offers {
	o, subject := offers{}, ""
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "\t") {
			o.add(subject, strings.Fields(line)...)
		} else {
			subject = strings.TrimSpace(line)
			o.add(subject)
		}
	}
	return o
}

func (o offers) String() string {
	var text strings.Builder
	for _, subject := range slices.Sorted(maps.Keys(o)) {
		fmt.Fprintln(&text, subject)
		for words := range slices.Chunk(slices.Sorted(maps.Keys(o[subject])), 6) {
			fmt.Fprintf(&text, "\t%s\n", strings.Join(words, " "))
		}
	}
	return text.String()
}

// mustCover fails the test for all that a released list has and these offers lack.
func (o offers) mustCover(t *testing.T, list string) {
	t.Helper()
	path := "testdata/released/" + list
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for subject, words := range parseOffers(string(text)) {
		if o[subject] == nil {
			t.Errorf("%s promises %q, which is gone", list, subject)
			continue
		}
		for word := range words {
			if !o[subject][word] {
				t.Errorf("%s promises %s for %q, which is gone", list, word, subject)
			}
		}
	}
	if *extendLists && !t.Failed() {
		if err := os.WriteFile(path, []byte(o.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// fieldsOf names each field in some lines of JSON by its path and type, as .rows[].id:number.
func fieldsOf(t *testing.T, lines string) (fields []string) {
	t.Helper()
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for name, inner := range value {
				if strings.HasSuffix(path, ".reasons") {
					name = "*" // These names are data: how the games of a series ended.
				}
				walk(path+"."+name, inner)
			}
		case []any:
			fields = append(fields, path+":array")
			for _, inner := range value {
				walk(path+"[]", inner)
			}
		case string:
			fields = append(fields, path+":string")
		case float64:
			fields = append(fields, path+":number")
		case bool:
			fields = append(fields, path+":boolean")
		}
	}
	for decoder := json.NewDecoder(strings.NewReader(lines)); decoder.More(); {
		var value any
		if err := decoder.Decode(&value); err != nil {
			t.Fatalf("%v: %s", err, lines)
		}
		walk("", value)
	}
	return fields
}
