package chain

import pb "github.com/arcade/arcade/proto/arcade/v1"

// Lengths of time, in the chain's unit.
const (
	Millisecond int64 = 1000
	Second            = 1000 * Millisecond
	Minute            = 60 * Second
	Hour              = 60 * Minute
	Day               = 24 * Hour
)

// While a short clock runs, the chain settles at a steady beat, so that a beat that
// comes late shows that the chain had stopped.
const (
	// MaxBeat is the longest time between beats, and the only one of protocol 1.
	MaxBeat = 10 * Second
	// minBeat and beatGrace add up to 1.5 s, which is the most that a stop may cost a
	// player who is short of time.
	minBeat = 400 * Millisecond
	// beatGrace is how late a beat may be with nothing forgiven. It is more than the
	// second for which one proposer can hold up a block without losing its round.
	beatGrace = 1100 * Millisecond
	// stopProof is a lateness that no single validator can bring about.
	stopProof = 2 * Second
	// maxExcusedRounds is how many lost rounds are put down to absent proposers.
	// More than that is a stop.
	maxExcusedRounds = 2
)

// MaxOverdue is the most entries of one index of deadlines that a settlement handles.
const MaxOverdue = 256

// Settlement is the true time, as a block brings it.
type Settlement struct {
	*pb.Time
	// Lost is how long the previous block waited for proposers who were absent.
	Lost int64
}

// BeginSettlement moves the chain's time up to that of the block.
func (ctx *Context) BeginSettlement() Settlement {
	now := Settlement{Time: ctx.Time()}
	gap := ctx.Header.Time - now.SettledAt
	if ctx.Protocol >= 2 {
		now.Lost = lengthOfRounds(ctx.Header.LostRounds)
	}
	if now.BeatDue == 0 {
		if gap > pb.MaxSilence {
			now.Outages += gap
		}
	} else {
		// Lost rounds are no outage, or a validator could give every player time by
		// skipping its turns. Only the matches that they held up get them back.
		excused := min(now.Lost, lengthOfRounds(maxExcusedRounds))
		switch late := ctx.Header.Time - now.BeatDue - excused; {
		case late > stopProof:
			now.Outages += gap
			now.Lost = 0
		case late > beatGrace:
			now.Outages += late - beatGrace
		}
	}
	now.Unsettled, now.SettledAt, now.BeatDue = false, ctx.Header.Time, 0
	timeTable.Put(ctx, now.Time)
	return now
}

// lengthOfRounds is how long a block's first rounds take when nobody proposes. The
// first waits 1 s for a proposal and 0.3 s for votes, and each later one a second
// more. These are a node's default timeouts, since a block does not say how long it took.
func lengthOfRounds(rounds int32) int64 {
	n := int64(min(max(rounds, 0), 1000))
	return n*1300*Millisecond + n*(n-1)/2*Second
}

// ScheduleBeat sets the next beat so that a stop cannot cost more than a quarter of
// the time that a player has left. Of several calls in a settlement, the shortest counts.
func (ctx *Context) ScheduleBeat(shortest int64) {
	now := ctx.Time()
	if due := now.SettledAt + min(max(shortest/4-beatGrace, minBeat), MaxBeat); now.BeatDue == 0 || due < now.BeatDue {
		now.BeatDue = due
		timeTable.Put(ctx, now)
	}
}

// NextBeat returns when a beat is due, provided that a short clock runs.
func NextBeat(known *pb.Time) int64 {
	if known.BeatDue == 0 {
		return known.SettledAt + MaxBeat
	}
	return known.BeatDue
}

// OutageAfter returns the moment after which a chain that has not settled again
// counts as stopped, provided that a short clock runs.
func OutageAfter(known *pb.Time) int64 {
	if known.BeatDue == 0 {
		return known.SettledAt + pb.MaxSilence
	}
	return known.BeatDue + stopProof
}

// NeedTime has the next block follow at once and bring the true time of this one.
func (ctx *Context) NeedTime() {
	ctx.effects.Receipt.Settles = true
	if t := ctx.Time(); !t.Unsettled {
		t.Unsettled = true
		timeTable.Put(ctx, t)
	}
}

// Overdue returns the rows whose deadline has passed, from an index whose keys are a
// prefix, a deadline and an ID. If they are too many for one settlement, it returns
// the earliest and asks for another block. The caller must take each out of the index.
func (t *Table[T, P]) Overdue(ctx *Context, deadlines Key, now int64) []P {
	return t.Batch(ctx, Range{From: deadlines, To: deadlines.Number(uint64(now) + 1)})
}

// Batch is Overdue for any range.
func (t *Table[T, P]) Batch(ctx *Context, r Range) []P {
	if ctx.Count(r) > MaxOverdue {
		ctx.NeedTime()
	}
	return t.List(ctx.State, r, MaxOverdue)
}

// Earliest collects deadlines, and keeps the first.
type Earliest struct {
	Due int64
	Any bool
}

// Add considers one more deadline.
func (e *Earliest) Add(due int64) {
	if !e.Any || due < e.Due {
		e.Due, e.Any = due, true
	}
}
