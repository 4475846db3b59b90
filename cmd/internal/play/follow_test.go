package play

import (
	"slices"
	"testing"

	"github.com/arcade/arcade/app/row"
)

func TestTheHoldingOfAClockIsAChangeAndItsRunningIsNot(t *testing.T) {
	at := func(leftMS int64, held bool) row.Match {
		return row.Match{Clocks: &row.Clocks{HostMS: leftMS, Held: held}}
	}
	readings := []row.Match{at(9000, false), at(8000, false), at(9000, true), at(9000, true), at(7500, false)}
	var told []string
	for i := range len(readings) - 1 {
		changes, err := Changes(readings[i], readings[i+1], nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, change := range changes {
			told = append(told, change.Text)
		}
	}
	if want := []string{"the chain has stopped, and the clock is held", "the clock runs again"}; !slices.Equal(told, want) {
		t.Errorf("got %q, want %q", told, want)
	}
}
