package bot

import (
	"testing"
	"time"

	"github.com/arcade/arcade/app/row"
)

func TestAHeldClockKeepsBackWhatTheOutageMayCost(t *testing.T) {
	for _, c := range []struct {
		leftMS int64
		held   bool
		want   time.Duration
	}{
		{5000, false, 5 * time.Second},
		{5000, true, 3500 * time.Millisecond},
		{60_000, true, 45 * time.Second},
		{1000, true, 250 * time.Millisecond},
	} {
		m := row.Match{Game: row.Game{Host: "ann", Challenger: "ben"}, Clocks: &row.Clocks{ChallengerMS: c.leftMS, Running: "ben", Held: c.held}}
		if got := thinkingTime(m, "ben"); got != c.want {
			t.Errorf("%d ms, held %t: got %s, want %s", c.leftMS, c.held, got, c.want)
		}
	}
}
