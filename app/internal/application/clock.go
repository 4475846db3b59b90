package application

import (
	"sync/atomic"
	"time"
)

// maxLag is the most that a slow clock is corrected by. CometBFT stops a node that is further behind.
const maxLag = time.Minute

// clock is the node's own, put forward when the chain shows it to be slow. Otherwise a
// slow validator would refuse each beat until its own clock agreed. Where the chain
// needs that validator, every beat would be late, and the players' clocks would stand.
type clock struct {
	local func() time.Time
	lag   atomic.Int64
	// sawBlock is the local time at which the previous block arrived.
	sawBlock time.Time
}

// observe is given each block's time, which is when the block before was committed.
func (c *clock) observe(blockTime time.Time) {
	now := c.local()
	if c.sawBlock.IsZero() {
		c.sawBlock = now
	}
	c.lag.Store(int64(min(max(blockTime.Sub(c.sawBlock), 0), maxLag)))
	c.sawBlock = now
}

// Now returns the time by which the node judges deadlines and expiries.
func (a *App) Now() time.Time { return a.clock.local().Add(time.Duration(a.clock.lag.Load())) }
