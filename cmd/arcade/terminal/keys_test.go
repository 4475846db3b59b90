//go:build unix

package terminal

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/tetromino"
)

// What a terminal with the kitty keyboard protocol sends.
const (
	reportsReleases = "\x1b[?27u"
	repeatOfDown    = "\x1b[1;1:2B"
	releaseOfDown   = "\x1b[1;1:3B"
)

func TestKeysCanBeChosenAndRepeat(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	x := inTerminal(h, "play", "tetromino", "--offline")
	x.on("tab +change keys", "\t")
	x.on("the system's repeat applies", strings.Repeat(keyDown, 5)+"\r")
	x.on("Press the key for drop", " ")
	x.on(`(?s)drop +space.*pause +enter/v`, strings.Repeat(keyDown, 4)+"\r")
	x.on("Type a number", "0\r")
	x.on("no whole number from 1 to 1000", "50\r")
	x.on(`then every +50 ms`, keyCtrlC)
	x.ends(0)

	// Another session has the same keys. Я is in the place of Z.
	x = inTerminal(h, "play", "tetromino", "--offline")
	x.on("Any key starts", reportsReleases+"я"+keyDown+repeatOfDown)
	x.on(`Score +([5-9]|\d\d+)`, releaseOfDown+" м")
	x.on("Enter resumes", keyEsc)
	x.ends(0)
	if !strings.Contains(x.raw.String(), "27u") && !strings.Contains(x.raw.String(), "=27;1u") {
		t.Error("the terminal was not asked to report releases")
	}

	var saved struct{ Inputs []byte }
	data, err := os.ReadFile(savedRuns(h)[0])
	if err == nil {
		err = json.Unmarshal(data, &saved)
	}
	mode := tetromino.Game().Runs[0]
	log, broken := mode.Decode(saved.Inputs)
	if err != nil || broken != nil {
		t.Fatal(err, broken)
	}
	ticksOf := func(label string) (ticks []uint32) {
		key := mode.Keys[slices.IndexFunc(mode.Keys, func(k game.Key) bool { return k.Label == label })]
		for _, input := range log.Inputs {
			if input.Input == key.Input {
				ticks = append(ticks, input.Tick)
			}
		}
		return ticks
	}
	down := ticksOf("down")
	if len(ticksOf("turn back")) != 1 || len(down) < 4 || !slices.Equal(down[:4], []uint32{down[0], down[0] + 10, down[0] + 13, down[0] + 16}) {
		t.Errorf("the inputs are %v", log.Inputs)
	}

	if err := os.WriteFile(filepath.Join(h.Dir, "controls.toml"), []byte("[keys.tetromino]\ndrop = ['z']"), 0o600); err != nil {
		t.Fatal(err)
	}
	x = inTerminal(h, "play", "tetromino", "--offline")
	x.see(`"z" is the key of both`)
}
