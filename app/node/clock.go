package node

import "time"

// systemClock is a variable so that a test can give a home's node a wrong clock.
var systemClock = func(Home) func() time.Time { return time.Now }

// clock is the time that a node goes by.
type clock struct{ system func() time.Time }

func newClock(folder Home) *clock { return &clock{system: systemClock(folder)} }

func (c *clock) Now() time.Time { return c.system() }
