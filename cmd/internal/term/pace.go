package term

import "time"

const (
	// maxLag is the most lateness that is made up for. Beyond it the game waits, as the
	// player could not see those ticks.
	maxLag = 100 * time.Millisecond
	// maxStall is the lateness at which a run pauses: the machine was asleep or stopped.
	maxStall = 2 * time.Second
)

// pace says when ticks are due. Each is measured from when the one before was due and
// not from when it ran, so small delays do not add up.
type pace struct {
	tick time.Duration
	next time.Time
}

func startPace(tick time.Duration, now time.Time) pace { return pace{tick, now.Add(tick)} }

// due returns how many ticks to play now.
func (p *pace) due(now time.Time) int {
	late := now.Sub(p.next)
	if late < 0 {
		return 0
	}
	if late > maxLag {
		p.next, late = now, 0
	}
	ticks := 1 + late/p.tick
	p.next = p.next.Add(ticks * p.tick)
	return int(ticks)
}

// alarmClock wakes a screen. Setting it again, or silencing it, calls off the last alarm.
type alarmClock struct{ set int }

func (c *alarmClock) silence() { c.set++ }

func (c *alarmClock) ring(b *base, wait time.Duration, then callback) {
	c.set++
	set := c.set
	b.after(wait, func() {
		if set == c.set {
			then()
		}
	})
}
