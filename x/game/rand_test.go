package game_test

import (
	"strings"
	"testing"

	"github.com/arcade/arcade/internal/testkit"
	"github.com/arcade/arcade/x/game"
)

// The vectors come from Python's hashlib.
func TestRandVectors(t *testing.T) {
	for _, c := range []struct {
		seed   string
		draws  [3]uint64
		below7 int
	}{
		{"0", [3]uint64{0x2c34ce1df23b838c, 0x08e00266fff0aacc, 0x975674ca07642178}, 2},
		{"c0ffee", [3]uint64{0x9377d65da0986fd7, 0x9f79a862efe9f6ce, 0xfe124c3261a55b29}, 0},
	} {
		r := game.NewRand(must(game.ParseSeed(c.seed)))
		if got := [3]uint64{r.Uint64(), r.Uint64(), r.Uint64()}; got != c.draws {
			t.Errorf("seed %s draws %x, want %x", c.seed, got, c.draws)
		}
		if got := r.Below(7); got != c.below7 {
			t.Errorf("seed %s: the fourth draw below 7 is %d, want %d", c.seed, got, c.below7)
		}
	}
}

func TestParseSeed(t *testing.T) {
	if got := must(game.ParseSeed(" 0xABC\n")); got != (game.Seed{30: 0x0a, 31: 0xbc}) {
		t.Errorf("got %s", got)
	}
	for _, text := range []string{"", "0x", "g", "-1", strings.Repeat("1", 65)} {
		_, err := game.ParseSeed(text)
		testkit.WantError(t, err, "1 to 64 hexadecimal digits")
	}
}

func FuzzParseSeed(f *testing.F) {
	f.Add("0xC0ffee")
	f.Fuzz(func(t *testing.T, text string) {
		if seed, err := game.ParseSeed(text); err == nil && must(game.ParseSeed(seed.String())) != seed {
			t.Errorf("%q does not survive being written", text)
		}
	})
}
