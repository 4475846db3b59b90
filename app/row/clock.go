package row

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const day = 24 * time.Hour

var leadingDays = regexp.MustCompile(`^(\d{1,4})d`)

// ParseDuration reads a length of time such as "90s", "1h30m" or "30d".
func ParseDuration(text string) (time.Duration, error) {
	rest, whole := strings.ToLower(strings.Join(strings.Fields(text), "")), time.Duration(0)
	if days := leadingDays.FindStringSubmatch(rest); days != nil {
		count, _ := strconv.Atoi(days[1])
		if rest, whole = rest[len(days[0]):], time.Duration(count)*day; rest == "" {
			return whole, nil
		}
	}
	part, err := time.ParseDuration(rest)
	if err != nil || part < 0 || whole+part < 0 {
		return 0, fmt.Errorf("%q is not a length of time, such as 30s, 5m, 2h or 3d", text)
	}
	return whole + part, nil
}

// ParseClock reads a time control into new terms: a total with an optional
// increment ("5m+3s", or "5+3" as chess players write it), a limit for each move
// ("30s/move", "3d/move"), both ("2m+0s,5s/move"), or "none".
func ParseClock(text string) (*pb.Terms, error) {
	clock := strings.ToLower(strings.Join(strings.Fields(text), ""))
	if clock == "" || clock == "none" {
		return new(pb.Terms), nil
	}
	wrong := fmt.Errorf("%q is not a clock: write a total and an increment (5m+3s), a limit for each move (30s/move), both (2m+0s,5s/move), or none", text)
	terms := new(pb.Terms)
	for part := range strings.SplitSeq(clock, ",") {
		if !readClockPart(part, terms) {
			return nil, wrong
		}
	}
	return terms, nil
}

// readClockPart reads a total or a limit for each move into terms that have none yet.
func readClockPart(clock string, terms *pb.Terms) bool {
	if limit, ok := strings.CutSuffix(clock, "/move"); ok {
		perMove, err := ParseDuration(limit)
		if err != nil || perMove < time.Microsecond || terms.PerMove != 0 {
			return false
		}
		terms.PerMove = perMove.Microseconds()
		return true
	}
	totalText, incrementText, plus := strings.Cut(clock, "+")
	if !plus {
		incrementText = "0"
	} else if strings.Trim(clock, "0123456789.+") == "" {
		totalText, incrementText = totalText+"m", incrementText+"s"
	}
	total, totalErr := ParseDuration(totalText)
	increment, incrementErr := ParseDuration(incrementText)
	if totalErr != nil || incrementErr != nil || total < time.Microsecond || terms.Total != 0 {
		return false
	}
	terms.Total, terms.Increment = total.Microseconds(), increment.Microseconds()
	return true
}

func formatClock(t *pb.Terms) string {
	var parts []string
	if t.GetTotal() != 0 {
		parts = append(parts, formatLength(t.Total)+"+"+formatLength(t.Increment))
	}
	if t.GetPerMove() != 0 {
		parts = append(parts, formatLength(t.PerMove)+"/move")
	}
	return cmp.Or(strings.Join(parts, ","), "none")
}

// formatLength uses the largest unit that is exact.
func formatLength(microseconds int64) string {
	length := time.Duration(microseconds) * time.Microsecond
	for i, unit := range [...]time.Duration{day, time.Hour, time.Minute, time.Second} {
		if length >= unit && length%unit == 0 {
			return fmt.Sprintf("%d%c", length/unit, "dhms"[i])
		}
	}
	return length.String()
}

func clocksOf(m *pb.Match, players Game) *Clocks {
	clock, terms, fixture := m.Contest.Clock, m.Contest.Terms, m.Contest.Fixture
	firstMove := func(side uint32) bool { return fixture != nil && !m.Ended() && !slices.Contains(fixture.Moved, side) }
	untilFlag := func(side uint32) int64 {
		lostOnTime := m.Outcome == 3-side && (m.Reason == rulebook.ReasonTime || rulebook.Forfeited(m))
		switch {
		case side == clock.Running && clock.Allowed != 0:
			return clock.Allowed
		case side == clock.Fallen || lostOnTime:
			return 0
		case firstMove(side):
			return fixture.FirstMove
		case terms.GetPerMove() != 0:
			return min(terms.PerMove, clock.Remaining[side-1])
		}
		return clock.Remaining[side-1]
	}
	clocks := &Clocks{
		HostMS: untilFlag(1) / 1000, ChallengerMS: untilFlag(2) / 1000, Running: players.player(clock.Running), Fallen: players.player(clock.Fallen),
		FirstMove: clock.Running != 0 && clock.Fallen == 0 && firstMove(clock.Running),
	}
	if terms.GetTotal() != 0 && (terms.PerMove != 0 || fixture != nil) {
		clocks.HostTotalMS, clocks.ChallengerTotalMS = clock.Remaining[0]/1000, clock.Remaining[1]/1000
	}
	return clocks
}

// After returns the clocks as they stand once more time has passed in a match. Held clocks stay as they are.
func (c Clocks) After(m Match, passed time.Duration) Clocks {
	if c.Held || c.Running == "" {
		return c
	}
	left, total := &c.HostMS, &c.HostTotalMS
	if c.Running == m.Challenger {
		left, total = &c.ChallengerMS, &c.ChallengerTotalMS
	}
	spent := min(max(0, passed.Milliseconds()), *left)
	if *left -= spent; !c.FirstMove && c.Fallen == "" {
		*total = max(0, *total-spent)
	}
	return c
}
