package controls

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
)

var games = game.Set{tetromino.Game(), snake.Game()}

func TestAnyChoiceLeavesEveryActionAKeyOfItsOwn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "controls.toml")
	rapid.Check(t, func(t *rapid.T) {
		s, g := Defaults(), rapid.SampledFrom(games).Draw(t, "game")
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(strings.Fields(`left up enter space x v w ' " \`)), 1, 12).Draw(t, "keys") {
			s.Bind(g, rapid.SampledFrom(s.Actions(g.Name, KeysOf(g))).Draw(t, "action"), name)
		}
		for label, names := range s.Keys[g.Name] {
			if len(names) == 0 {
				t.Fatalf("%s has no key", label)
			}
		}
		if err := s.Save(path); err != nil {
			t.Fatal(err)
		}
		if read, err := Load(path, games); err != nil || !reflect.DeepEqual(read, s) {
			t.Fatalf("%v was read as %v: %v", s, read, err)
		}
	})
}

func TestAnEditedFileIsReadOrItsFaultNamed(t *testing.T) {
	for contents, fault := range map[string]string{
		"": "",
		"\ufeffrepeat_delay_ms = 90\r\n[keys.snake]\r\nup = ['I']\r\n": "",
		"repeat_interval_ms = 0":     "from 1 to 1000",
		"repeat_delay_ms = '90'":     "a whole number",
		"\nrepeat = 3":               "line 2",
		"[keys.snake]\nfly = ['f']":  `no action "fly"`,
		"[keys.snake]\nup = ['esc']": `"esc" is not one character`,
		strings.Repeat("#", 1<<20):   "over 65536 bytes",
	} {
		path := filepath.Join(t.TempDir(), "controls.toml")
		if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path, games); (err == nil) != (fault == "") || err != nil && !strings.Contains(err.Error(), fault) {
			t.Errorf("%.40q gave %v, want %q", contents, err, fault)
		}
	}
}

func TestOfTwoHeldKeysTheLaterWins(t *testing.T) {
	left, right := game.Key{Names: []string{"left"}, Input: 1}, game.Key{Names: []string{"right"}, Input: 2}
	for tick, afterRelease := range map[time.Duration][]game.Input{time.Second / 60: {1}, 100 * time.Millisecond: nil} {
		var h Held
		repeated := func() (inputs []game.Input) {
			for range 20 {
				inputs = append(inputs, h.Tick()...)
			}
			return slices.Compact(inputs)
		}
		h.Press('a', left, Defaults(), tick)
		h.Press('d', right, Defaults(), tick)
		both := repeated()
		h.Release('d')
		if one := repeated(); !slices.Equal(both, []game.Input{2}) || !slices.Equal(one, afterRelease) {
			t.Errorf("with ticks of %s both keys gave %v, and the first alone %v", tick, both, one)
		}
	}
}
