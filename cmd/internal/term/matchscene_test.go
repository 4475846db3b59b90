package term

import (
	"testing"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
)

func TestAClockIsHeldInAnOutageAndNeverShowsZero(t *testing.T) {
	read := time.Unix(1000, 0)
	for name, c := range map[string]struct {
		held, ended, long bool
		lost              error
		passed            time.Duration
		want              string
	}{
		"running":              {passed: 5 * time.Second, want: "0:25"},
		"past the deadline":    {passed: time.Minute, want: "0:00.1"},
		"lost on time":         {passed: time.Minute, ended: true, want: "0:00.0"},
		"the chain stopped":    {passed: time.Minute, held: true, want: "0:30 (held)"},
		"a long clock runs on": {passed: 5 * time.Second, long: true, lost: client.ErrUnreachable, want: "0:25"},
		"the node went away":   {passed: time.Minute, lost: client.ErrUnreachable, want: "0:28 (held)"},
	} {
		screen := matchScreen{lost: c.lost, lostAt: read.Add(2 * time.Second)}
		screen.at, screen.Match = read, &row.Match{
			Game: row.Game{Host: "ann", Challenger: "ben"}, Ended: c.ended, Terms: &row.Terms{TotalMS: 60_000},
			Clocks: &row.Clocks{HostMS: 30_000, ChallengerMS: 40_000, Running: "ann", Held: c.held},
		}
		if c.long {
			screen.Match.Terms.TotalMS *= 1000
		}
		now := screen.withClocksAt(read.Add(c.passed))
		if thinker, other := draw.PlayerClock(now, "ann"), draw.PlayerClock(now, "ben"); thinker != c.want || other != "0:40" {
			t.Errorf("%s: the clocks show %s and %s, want %s and 0:40", name, thinker, other, c.want)
		}
	}
}
