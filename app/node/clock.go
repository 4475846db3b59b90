package node

import (
	"fmt"
	"strings"
	"sync/atomic"
	"time"
)

// noticeableSkew is the least difference between clocks that is not put down to delays.
const noticeableSkew = 3 * time.Second

// systemClock is a variable so that a test can give a home's node a wrong clock.
var systemClock = func(Home) func() time.Time { return time.Now }

// clock is the time that a node goes by, for its votes, its mempool and its answers.
//
// A chain's time can never go back. Once a fast clock has pushed it ahead, validators with
// right clocks can make no block until that time has come. With followChain the node instead
// runs ahead of its machine's clock by as much as the chain is, and so at the right pace.
type clock struct {
	system      func() time.Time
	followChain bool
	// ahead is the time.Duration that is added to the machine's clock.
	ahead atomic.Int64
	// chain is the time of the chain's next block.
	chain atomic.Pointer[time.Time]
}

func newClock(folder Home, config Config) *clock {
	c := &clock{system: systemClock(folder), followChain: config.Clock.FollowChain}
	c.chain.Store(new(time.Time))
	return c
}

func (c *clock) Now() time.Time { return c.system().Add(c.aheadOfSystem()) }

func (c *clock) aheadOfSystem() time.Duration { return time.Duration(c.ahead.Load()) }

// behindChain is negative on a chain that has been idle.
func (c *clock) behindChain() time.Duration { return c.chain.Load().Sub(c.Now()) }

// setChainTime is for the start, and for each new block. A start thus takes the time for
// which the chain has been idle off the lead, until none is left.
func (c *clock) setChainTime(chain time.Time) {
	c.chain.Store(&chain)
	if c.followChain && c.behindChain().Abs() >= noticeableSkew {
		c.ahead.Store(int64(max(0, chain.Sub(c.system()))))
	}
}

// roughly writes a difference between clocks for people.
func roughly(d time.Duration) string {
	const day = 24 * time.Hour
	switch d = d.Abs(); {
	case d >= 3*day:
		return fmt.Sprintf("%d days", d.Round(day)/day)
	case d >= time.Hour:
		return strings.TrimSuffix(d.Round(time.Minute).String(), "0s")
	}
	return d.Round(time.Second).String()
}

// aheadOrBehind completes "one clock is … the other".
func aheadOrBehind(skew time.Duration) string {
	if skew < 0 {
		return roughly(skew) + " behind"
	}
	return roughly(skew) + " ahead of"
}

func utc(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") }
