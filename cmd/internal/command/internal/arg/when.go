package arg

import (
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zones of its own under these names.

	"github.com/arcade/arcade/app/row"
)

// Direction says which way a time is looked for, where what was typed leaves that open.
type Direction int

// A length of time counts from now, and a time of day or a weekday is the nearest that way.
const (
	Past   Direction = -1
	Future Direction = 1
)

var (
	unitWords = regexp.MustCompile(`(\d) ?(?:(d)ays?|(h)(?:ours?|rs?)|(m)in(?:ute)?s?|(s)ec(?:ond)?s?)\b`)
	timeOfDay = regexp.MustCompile(`(?:^|[ t])(\d{1,2}(?::\d\d){0,2} ?[ap]m|\d{1,2}(?::\d\d){1,2}(?:\.\d+)?) ?(z|[+-]\d\d(?::?\d\d)?)?$`)
	filler    = regexp.MustCompile(`,|\b(at|on)\b|(\d)(st|nd|rd|th)\b`)

	timeLayouts = []string{"15:04", "15:04:05", "3pm", "3:04pm", "3:04:05pm"}
	zoneLayouts = []string{"Z07:00", "Z0700", "Z07"}
	dateLayouts = []string{"2006-1-2", "2006/1/2", "2.1.2006", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006"}
)

// Moment is a time that somebody typed.
type Moment struct {
	time.Time
	// WholeDay is set if they gave no time of day. The Time is then the day's first moment.
	WholeDay bool
}

// End returns the time, or the end of the whole day.
func (m Moment) End() time.Time {
	if m.WholeDay {
		return m.AddDate(0, 0, 1)
	}
	return m.Time
}

// When reads the time that the flag with a name was given: a length of time from now, or a date, a time
// of day or both. That is in now's zone, unless it ends with an offset, UTC or a name such as Europe/Paris.
func When(name, typed string, now time.Time, toward Direction) (Moment, error) {
	words := strings.Fields(typed)
	if len(words) > 1 {
		// Go takes a few abbreviations, such as EST, for fixed offsets, which is not what people mean by them in summer.
		last := words[len(words)-1]
		if upper := strings.ToUpper(last); upper == "UTC" || upper == "GMT" {
			now, words = now.UTC(), words[:len(words)-1]
		} else if zone, err := time.LoadLocation(last); err == nil && strings.Contains(last, "/") {
			now, words = now.In(zone), words[:len(words)-1]
		}
	}
	text := strings.Join(strings.Fields(filler.ReplaceAllString(strings.ToLower(strings.Join(words, " ")), "$2 ")), " ")
	if length, ok := lengthFromNow(text, toward); ok {
		return Moment{Time: now.Add(length * time.Duration(toward))}, nil
	}
	if moment, ok := dateAndTime(text, now, toward); ok {
		return moment, nil
	}
	hint := ""
	if strings.Count(text, "/") == 2 {
		hint = " Write the year first, since countries differ on whether the day or the month follows."
	}
	return Moment{}, Usage(`%s takes a length of time (90s, 7d), a time of day (18:00, "friday 6pm") or a date and time ("2031-12-31 18:00"), `+
		`which may end with UTC, +01:00 or Europe/Paris. %.60q is none of these.%s`, name, typed, hint)
}

func lengthFromNow(text string, toward Direction) (time.Duration, bool) {
	if text == "now" {
		return 0, true
	}
	if toward == Future {
		text = strings.TrimPrefix(strings.TrimPrefix(text, "in "), "+")
	} else {
		text = strings.TrimSuffix(text, " ago")
	}
	length, err := row.ParseDuration(unitWords.ReplaceAllString(text, "$1$2$3$4$5"))
	return length, err == nil
}

func dateAndTime(text string, now time.Time, toward Direction) (Moment, bool) {
	var clock time.Time
	parts := timeOfDay.FindStringSubmatch(text)
	if parts != nil {
		var ok bool
		if clock, ok = parseAny(timeLayouts, strings.ReplaceAll(parts[1], " ", "")); !ok {
			return Moment{}, false
		}
		if parts[2] != "" {
			offset, ok := parseAny(zoneLayouts, strings.ToUpper(parts[2]))
			if !ok {
				return Moment{}, false
			}
			_, seconds := offset.Zone()
			now = now.In(time.FixedZone("", seconds))
		}
		text = strings.TrimSpace(strings.TrimSuffix(text, parts[0]))
	}
	on := func(day time.Time) Moment {
		return Moment{time.Date(day.Year(), day.Month(), day.Day(), clock.Hour(), clock.Minute(), clock.Second(), 0, now.Location()), parts == nil}
	}
	if day, ok := parseAny(dateLayouts, text); ok {
		return on(day), true
	}
	if days, ok := map[string]int{"yesterday": -1, "today": 0, "tomorrow": 1}[text]; ok {
		return on(now.AddDate(0, 0, days)), true
	}
	for days := range 8 {
		day := now.AddDate(0, 0, days*int(toward))
		weekday := strings.ToLower(day.Weekday().String())
		if named := text == weekday || text == weekday[:3] || text == "" && parts != nil; named && on(day).Compare(now) == int(toward) {
			return on(day), true
		}
	}
	return Moment{}, false
}

func parseAny(layouts []string, text string) (time.Time, bool) {
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}

// Length reads the length of time that the flag with a name was given, in microseconds. Nothing typed is 0.
func Length(name, typed string) (int64, error) {
	if typed == "" {
		return 0, nil
	}
	length, err := row.ParseDuration(unitWords.ReplaceAllString(Word(typed), "$1$2$3$4$5"))
	if err != nil {
		return 0, Usage("%s takes a length of time such as 30s, 10m or 3d, not %q", name, typed)
	}
	return length.Microseconds(), nil
}
