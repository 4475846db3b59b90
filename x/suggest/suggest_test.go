package suggest

import "testing"

func TestHint(t *testing.T) {
	known := []string{"challenger", "host", "by", "row", "column"}
	for typed, want := range map[string]string{
		"chalenger": `; did you mean "challenger"?`,
		"HSOT":      `; did you mean "host"?`,
		"col":       `; did you mean "column"?`,
		"zz":        "; choose from challenger, host, by, row, column",
	} {
		if got := Hint(typed, known); got != want {
			t.Errorf("Hint(%q) = %q, want %q", typed, got, want)
		}
	}
}
