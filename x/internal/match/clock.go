package match

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	// Beat is how often the chain looks at the time while a short clock runs, so
	// that a longer silence can only be an outage.
	Beat = 10 * chain.Second
	// MaxLapses is the most entries of one index of deadlines that a settlement handles.
	MaxLapses = 256
)

// Settle gives the true time to the matches and challenges that wait for it, and
// ends those whose time is up. If too many are, it asks for another block.
func (mod Module) Settle(ctx *chain.Context, now *pb.Time) {
	for _, m := range matches.All(ctx.State, chain.Under(unsettledMatches)) {
		mod.settle(ctx, m, now)
	}
	for _, due := range []chain.Range{until(shortDeadlines, now.SettledAt-now.Outages), until(longDeadlines, now.SettledAt)} {
		for _, m := range matches.List(ctx.State, due, MaxLapses) {
			mod.settle(ctx, m, now)
		}
		if ctx.Count(due) > 0 {
			ctx.NeedTime()
		}
	}
	settleChallenges(ctx, now.SettledAt)
}

// until is the part of an index of deadlines that has passed.
func until(deadlines chain.Key, now int64) chain.Range {
	return chain.Range{From: deadlines, To: deadlines.Number(uint64(now) + 1)}
}

// NextDue returns when the chain must next look at the time, if it must.
func (r Reader) NextDue() (due int64, ok bool) {
	consider := func(t int64) {
		if !ok || t < due {
			due, ok = t, true
		}
	}
	for _, m := range matches.List(r.state, chain.Under(shortDeadlines), 1) {
		now := r.state.Time()
		consider(deadline(m.Contest.Clock) + now.Outages)
		consider(now.SettledAt + Beat)
	}
	for _, m := range matches.List(r.state, chain.Under(longDeadlines), 1) {
		consider(deadline(m.Contest.Clock))
	}
	for _, c := range challenges.List(r.state, chain.Under(expiries), 1) {
		consider(c.Expires)
	}
	return due, ok
}

func deadline(clock *pb.Clock) int64 { return clock.Since + clock.Remaining[clock.Running-1] }

func (mod Module) settle(ctx *chain.Context, m *pb.Match, now *pb.Time) {
	contest := m.Contest
	contest.Unsettled = false
	if contest.StartedAt == 0 {
		contest.StartedAt = now.SettledAt
	}
	if contest.Clock != nil {
		charge(m, contest.Terms.ClockTime(now.SettledAt, now))
	}
	if game.Outcome(m.Outcome) == game.Open {
		matches.Put(ctx, m)
		ctx.Emit(event(m, "clock", "", ""))
		return
	}
	contest.EndedAt, contest.Offers = now.SettledAt, nil
	contest.Ratings = mod.Score(ctx, m)
	m.Revision = ctx.NewRevision()
	matches.Put(ctx, m)
	ctx.Emit(event(m, "finish", "", m.Winner()))
}

// charge bills the time since the last settlement to the side that was thinking.
// If that side had none left, whatever happened in the match since came too late.
func charge(m *pb.Match, now int64) {
	clock, terms := m.Contest.Clock, m.Contest.Terms
	thinker := game.Side(clock.Running)
	if thinker != game.Empty {
		clock.Remaining[thinker-1] = max(0, deadline(clock)-now)
	}
	if thinker != game.Empty && clock.Remaining[thinker-1] == 0 {
		if clock.Before != nil {
			m.Position = clock.Before
		}
		m.Outcome, m.Reason = uint32(thinker.Other()), "time"
	} else {
		if clock.Restarted || terms.PerMove != 0 && clock.Before != nil {
			clock.Remaining = fullClock(terms)
		}
		for _, side := range clock.Presses {
			clock.Remaining[side-1] = min(clock.Remaining[side-1]+terms.Increment, MaxRemaining)
		}
	}
	*clock = pb.Clock{Remaining: clock.Remaining}
	if game.Outcome(m.Outcome) == game.Open {
		clock.Running, clock.Since = uint32(turn(m)), now
	}
}

func fullClock(terms *pb.Terms) []int64 {
	each := max(terms.Total, terms.PerMove)
	return []int64{each, each}
}
