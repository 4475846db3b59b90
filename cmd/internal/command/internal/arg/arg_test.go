package arg

import (
	"slices"
	"testing"
)

func TestAListOfNamesMayBeAWholeFile(t *testing.T) {
	for _, typed := range [][]string{{"ann,ben,cat"}, {"Ann", "ben, cat,", "ann"}, {"\ufeffann\r\nben\r\n\r\ncat\r"}, {`"ann";"ben"` + "\tcat"}} {
		if got := Words(typed); !slices.Equal(got, []string{"ann", "ben", "cat"}) {
			t.Errorf("%q is read as %q", typed, got)
		}
	}
}
