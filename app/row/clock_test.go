package row

import "testing"

func TestClocksAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"5m+3s": "5m+3s", "5+3": "5m+3s", "5M + 3S": "5m+3s", "0.5+0": "30s+0s", "90s": "90s+0s", "1h30m+0": "90m+0s",
		"2s+100ms": "2s+100ms", "3d/move": "3d/move", "1d12h/Move": "36h/move", "none": "none", "": "none",
	} {
		terms, err := ParseClock(typed)
		if err != nil || formatClock(terms) != want {
			t.Errorf("ParseClock(%q) = %v, %v; want %s", typed, terms, err, want)
		}
	}
	for _, typed := range []string{"5", "fast", "5m+", "+3s", "-5m", "0s/move", "0+3", "5m+3s+1s", "99999d"} {
		if terms, err := ParseClock(typed); err == nil {
			t.Errorf("ParseClock(%q) = %v, want an error", typed, terms)
		}
	}
}

func FuzzParseClock(f *testing.F) {
	for _, seed := range []string{"5m+3s", "5+3", "3d/move", "1.5s+20us"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		terms, err := ParseClock(text)
		if err != nil || max(terms.Total, terms.Increment, terms.PerMove) > (9999*day).Microseconds() {
			return
		}
		again, err := ParseClock(formatClock(terms))
		if err != nil || *again != *terms {
			t.Fatalf("%q is %v, which prints as %q and reads back as %v, %v", text, terms, formatClock(terms), again, err)
		}
	})
}
