package row

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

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
// ("30s/move", "3d/move"), or "none".
func ParseClock(text string) (*pb.Terms, error) {
	clock := strings.ToLower(strings.Join(strings.Fields(text), ""))
	if clock == "" || clock == "none" {
		return new(pb.Terms), nil
	}
	wrong := fmt.Errorf("%q is not a clock: write a total and an increment (5m+3s), a limit for each move (30s/move), or none", text)
	if limit, ok := strings.CutSuffix(clock, "/move"); ok {
		perMove, err := ParseDuration(limit)
		if err != nil || perMove < time.Microsecond {
			return nil, wrong
		}
		return &pb.Terms{PerMove: perMove.Microseconds()}, nil
	}
	totalText, incrementText, plus := strings.Cut(clock, "+")
	if !plus {
		incrementText = "0"
	} else if strings.Trim(clock, "0123456789.+") == "" {
		totalText, incrementText = totalText+"m", incrementText+"s"
	}
	total, totalErr := ParseDuration(totalText)
	increment, incrementErr := ParseDuration(incrementText)
	if totalErr != nil || incrementErr != nil || total < time.Microsecond {
		return nil, wrong
	}
	return &pb.Terms{Total: total.Microseconds(), Increment: increment.Microseconds()}, nil
}

func formatClock(t *pb.Terms) string {
	switch {
	case t.GetPerMove() != 0:
		return formatLength(t.PerMove) + "/move"
	case t.GetTotal() != 0:
		return formatLength(t.Total) + "+" + formatLength(t.Increment)
	}
	return "none"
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
