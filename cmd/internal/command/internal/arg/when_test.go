package arg

import (
	"strings"
	"testing"
	"time"
)

// now is a Friday, in the night before Europe's clocks go forward on Sunday.
func now(t *testing.T) time.Time {
	paris, err := time.LoadLocation("Europe/Paris")
	if err != nil {
		t.Fatal(err)
	}
	return time.Date(2027, 3, 26, 20, 0, 0, 0, paris)
}

func TestWhenAsPeopleTypeIt(t *testing.T) {
	for want, spellings := range map[string][]string{
		"03-26 19:00:00": {"now", "0s", " NOW "},
		"03-26 19:01:30": {"90s", "+90s", "1m30s", "in 90 seconds", "1 min 30 sec"},
		"04-02 19:00:00": {"7d", "7 days", "in 7d", "168h"},
		"03-26 20:30:00": {"21:30", "9:30pm", "9:30 PM", "today at 21:30", "friday 21:30", "20:30 UTC", "20:30z"},
		"03-27 17:00:00": {"18:00", "6pm", "tomorrow 18:00", "Sat, 6 pm", "on Saturday at 18:00"},
		"04-02 16:00:00": {
			"friday 18:00", "2027-04-02 18:00", "2027-04-02T18:00", "2027-4-2 18:00:00", "2027/04/02 18:00", "2.4.2027 18:00", "2 April 2027, 18:00", "Apr 2nd, 2027 6pm",
			"2027-04-02T16:00:00Z", "2027-04-02T16:00:00.000Z", "2027-04-02T17:00:00+01:00", "2027-04-02 11:00 -0500", "2027-04-02 16:00 utc", "2027-04-02 12:00 America/New_York",
		},
		"04-01 22:00:00": {"2027-04-02", "2 apr 2027"},
	} {
		for _, typed := range spellings {
			if got, err := When("--starts", typed, now(t), Future); err != nil || got.UTC().Format("01-02 15:04:05") != want {
				t.Errorf("%q gives %s, %v, want %s UTC", typed, got.UTC(), err, want)
			}
		}
	}
}

func TestWhenLooksBack(t *testing.T) {
	for typed, want := range map[string]string{"2h": "03-26 18:00", "2 days ago": "03-24 20:00", "21:00": "03-25 21:00", "monday": "03-22 00:00", "yesterday": "03-25 00:00"} {
		if got, err := When("--since", typed, now(t), Past); err != nil || got.Format("01-02 15:04") != want {
			t.Errorf("%q gives %s, %v, want %s", typed, got, err, want)
		}
	}
}

func TestADayEndsAtItsOwnMidnight(t *testing.T) {
	for typed, want := range map[string]string{"sunday": "03-29 00:00", "sunday 18:00": "03-28 18:00"} {
		if got, err := When("--ends", typed, now(t), Future); err != nil || got.End().Format("01-02 15:04") != want {
			t.Errorf("%q ends at %s, %v, want %s", typed, got.End(), err, want)
		}
	}
}

func TestWhenDoesNotGuess(t *testing.T) {
	for _, typed := range []string{"", "18", "soon", "-5m", "2h ago", "25:00", "2027-02-30 10:00", "2027-04-02 18:00 CET", "2027-04-02 18:00 EST", "18:00 Mars/Olympus", "02/04/2027 18:00"} {
		if got, err := When("--starts", typed, now(t), Future); !IsUsage(err) || strings.Contains(typed, "/2027") != strings.Contains(err.Error(), "year first") {
			t.Errorf("%q gives %s, %v", typed, got, err)
		}
	}
}
