package controls

import (
	"slices"
	"time"

	"github.com/arcade/arcade/x/game"
)

// slowTick is where a key begins to steer, as in snake, so that an earlier one must
// not come back after a later one.
const slowTick = 50 * time.Millisecond

// Repeats reports whether one of a game's own keys repeats while held. Any other
// would turn or drop piece after piece.
func Repeats(key game.Key) bool { return sideways(key) || slices.Contains(key.Names, "down") }

func sideways(key game.Key) bool {
	return slices.Contains(key.Names, "left") || slices.Contains(key.Names, "right")
}

type hold struct {
	code  rune
	key   game.Key
	ticks int
}

// Held is the keys that are held down. They repeat by the game's ticks, as in the page.
type Held struct {
	holds           []hold
	delay, interval int
}

// Press notes that the key with a code has gone down, and stands for one of the game's own.
func (h *Held) Press(code rune, key game.Key, s Settings, tick time.Duration) {
	inTicks := func(ms int) int { return int((time.Duration(ms)*time.Millisecond + tick/2) / tick) }
	// A tap may span the end of one tick, which must not count as holding it.
	h.delay, h.interval = max(inTicks(s.RepeatDelay), 2), max(inTicks(s.RepeatInterval), 1)
	if h.Release(code); tick >= slowTick {
		h.holds = nil
	}
	if Repeats(key) {
		h.holds = append(h.holds, hold{code: code, key: key})
	}
}

// Release notes that the key with a code has come up.
func (h *Held) Release(code rune) {
	h.holds = slices.DeleteFunc(h.holds, func(held hold) bool { return held.code == code })
}

// Tick counts a tick, and returns the inputs that repeat after it. Of left and right, the later one wins.
func (h *Held) Tick() (inputs []game.Input) {
	for i := range h.holds {
		held := &h.holds[i]
		if held.ticks++; slices.ContainsFunc(h.holds[i+1:], func(later hold) bool { return sideways(later.key) == sideways(held.key) }) {
			held.ticks = 0
		}
		if held.ticks >= h.delay && (held.ticks-h.delay)%h.interval == 0 {
			inputs = append(inputs, held.key.Input)
		}
	}
	return inputs
}
