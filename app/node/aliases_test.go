package node_test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/app/node"
)

// An alias offers all that its type exports, and apidiff does not look through it. So this
// lists those methods and fields, to catch one that goes, changes, or is promised by accident.
func TestAliasesOfferWhatIsPromised(t *testing.T) {
	var offered []string
	var describe func(name string, of reflect.Type)
	describe = func(name string, of reflect.Type) {
		for method := range reflect.PointerTo(of).Methods() {
			offered = append(offered, fmt.Sprintf("%s.%s %s", name, method.Name, method.Type))
		}
		if of.Kind() != reflect.Struct {
			return
		}
		for field := range of.Fields() {
			if field.Type.Kind() == reflect.Struct && field.Type != reflect.TypeFor[time.Time]() {
				describe(name+"."+field.Name, field.Type)
			} else if field.IsExported() {
				offered = append(offered, fmt.Sprintf("%s.%s %s", name, field.Name, field.Type))
			}
		}
	}
	for _, value := range []any{
		node.Home(""), node.Config{}, node.Kind(""), node.Card{}, node.Founding{}, node.Sync(""),
		node.JoinOptions{}, node.Joined{}, node.Backup{}, node.RestoreOptions{},
	} {
		describe(reflect.TypeOf(value).Name(), reflect.TypeOf(value))
	}
	promised := strings.Split(strings.TrimSpace(string(must(os.ReadFile("testdata/aliases.txt")))), "\n")
	for _, line := range promised {
		if !slices.Contains(offered, line) {
			t.Errorf("programs rely on %s", line)
		}
	}
	for _, line := range offered {
		// A new setting is a new field, as it must be. A new method is more likely a slip.
		if strings.Contains(line, " func(") && !slices.Contains(promised, line) {
			t.Errorf("%s would be promised for ever: make it a function of package home, or add it to testdata/aliases.txt", line)
		}
	}
}
