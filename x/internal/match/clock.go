package match

import (
	"cmp"
	"slices"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

// clockTime is a moment as a match's clock sees it. A short clock stands still
// through outages, so its time falls behind the true time by their length.
type clockTime int64

// settledTime returns the moment of the last settlement, for a clock on these terms.
func settledTime(terms *pb.Terms, known *pb.Time) clockTime {
	if terms.ShortClock() {
		return clockTime(known.SettledAt - known.Outages)
	}
	return clockTime(known.SettledAt)
}

// deadline returns when a running clock will be out of time.
func deadline(clock *pb.Clock) clockTime {
	return clockTime(clock.Since + cmp.Or(clock.Allowed, clock.Remaining[clock.Running-1]))
}

var clockStarts = chain.Table[pb.ClockStarts, *pb.ClockStarts]{Prefix: "clockstarts"}

// settleMatches gives the true time to the matches that wait for it, and ends those
// whose time is up.
func (mod Module) settleMatches(ctx *chain.Context, now chain.Settlement) {
	refundStarts(ctx, now)
	var started []uint64
	for _, m := range matches.All(ctx.State, chain.Under(unsettledMatches)) {
		if m.Contest.Clock.GetRunning() != 0 {
			refund(m, now)
		}
		mod.settle(ctx, m, now.Time)
		if m.Contest.Clock.GetRunning() != 0 && m.Contest.Terms.ShortClock() {
			started = append(started, m.Id)
		}
	}
	for _, m := range matches.Overdue(ctx, shortDeadlines, now.SettledAt-now.Outages) {
		mod.settle(ctx, m, now.Time)
	}
	for _, m := range matches.Overdue(ctx, longDeadlines, now.SettledAt) {
		mod.settle(ctx, m, now.Time)
	}
	if ctx.Protocol < 2 {
		return
	}
	for _, m := range matches.Batch(ctx, chain.Under(decidedFixtures)) {
		mod.finish(ctx, m, now.SettledAt)
	}
	if len(started) > 0 {
		clockStarts.Put(ctx, &pb.ClockStarts{Height: ctx.Header.Height, Ids: started})
	}
	for _, m := range matches.List(ctx.State, chain.Under(shortDeadlines), 1) {
		ctx.ScheduleBeat(int64(deadline(m.Contest.Clock) - settledTime(m.Contest.Terms, now.Time)))
	}
}

// refundStarts gives back the rounds that the previous block lost to the players whose
// clocks it started: until it was committed, they had not been told that their time ran.
func refundStarts(ctx *chain.Context, now chain.Settlement) {
	if now.Lost == 0 {
		return
	}
	starts := clockStarts.Get(ctx.State, clockStarts.Prefix)
	if starts.GetHeight() != ctx.Header.Height-1 {
		return
	}
	for _, id := range starts.GetIds() {
		// One that is unsettled had a move in that block too, and is refunded for the move.
		if m := Read(ctx.State).Match(id); !m.Contest.Unsettled && m.Contest.Clock.Running != 0 {
			refund(m, now)
			matches.Put(ctx, m)
			ctx.Emit(event(m, "clock", "", ""))
		}
	}
}

// refund gives the thinker back the rounds that the previous block lost, but never
// more than this turn has taken.
func refund(m *pb.Match, now chain.Settlement) {
	clock := m.Contest.Clock
	clock.Since += min(now.Lost, max(0, int64(settledTime(m.Contest.Terms, now.Time))-clock.Since))
}

func (mod Module) settle(ctx *chain.Context, m *pb.Match, now *pb.Time) {
	contest := m.Contest
	contest.Unsettled = false
	if contest.StartedAt == 0 {
		contest.StartedAt = now.SettledAt
	}
	if contest.Clock != nil {
		charge(m, settledTime(contest.Terms, now))
	}
	switch {
	case !decided(m):
		if contest.Clock.GetFallen() != 0 {
			m.Revision = ctx.NewRevision() // A late move may have been taken back.
		}
		matches.Put(ctx, m)
		ctx.Emit(event(m, "clock", "", ""))
	case contest.Fixture != nil:
		// Ending a tournament's match costs more than its last action paid for, so a
		// settlement takes only so many of them from the index of those that are decided.
		m.Revision = ctx.NewRevision()
		matches.Put(ctx, m)
	default:
		mod.finish(ctx, m, now.SettledAt)
	}
}

// finish makes the record of a match that is decided, and whose clock has stopped.
func (mod Module) finish(ctx *chain.Context, m *pb.Match, now int64) {
	contest := m.Contest
	contest.EndedAt, contest.Offers = now, nil
	if m.Reason == rulebook.ReasonTime && awaitsFirstMove(m, game.Side(m.Outcome).Other()) {
		m.Reason = rulebook.ReasonForfeit
	}
	if contest.Aborted || rulebook.Forfeited(m) {
		contest.Terms.Rated = false
	} else {
		contest.Ratings = mod.Score(ctx, m)
	}
	m.Revision = ctx.NewRevision()
	matches.Put(ctx, m)
	ctx.Emit(event(m, "finish", "", m.Winner()))
	if contest.Fixture != nil {
		mod.Report(ctx, m)
	}
}

// claimTime is how long a player has to claim the opponent's fallen flag, where the terms ask for that.
const claimTime = 10 * chain.Second

// charge bills the time since the last settlement to the side that was thinking, and starts the next turn.
func charge(m *pb.Match, now clockTime) {
	clock := m.Contest.Clock
	thinker := game.Side(clock.Running)
	late := thinker != game.Empty && now >= deadline(clock)
	if thinker != game.Empty && clock.Fallen == 0 && !awaitsFirstMove(m, thinker) {
		clock.Remaining[thinker-1] = max(0, clock.Since+clock.Remaining[thinker-1]-int64(now))
	}
	switch {
	case clock.Fallen != 0:
		if late && !decided(m) {
			m.Contest.Aborted, m.Reason = true, rulebook.ReasonUnclaimed
		}
	case late:
		dropFlag(m, thinker)
	default:
		press(m)
	}
	*clock = pb.Clock{Remaining: clock.Remaining, Fallen: clock.Fallen}
	if decided(m) {
		clock.Fallen = 0
		return
	}
	clock.Running, clock.Since, clock.Allowed = uint32(awaited(m)), int64(now), allowed(m)
}

// dropFlag is for a side that had no time left. Whatever happened in the match since came too late.
func dropFlag(m *pb.Match, side game.Side) {
	contest := m.Contest
	if contest.Clock.Before != nil {
		m.Position = contest.Clock.Before
	}
	switch {
	case !contest.Fixture.GetClaims():
		m.Outcome, m.Reason, contest.Aborted = uint32(side.Other()), rulebook.ReasonTime, false
	case !contest.Aborted:
		m.Outcome, m.Reason, contest.Clock.Fallen = uint32(game.Open), "", uint32(side)
	}
}

// press credits the moves that were made in time.
func press(m *pb.Match) {
	clock, terms := m.Contest.Clock, m.Contest.Terms
	if clock.Restarted || terms.Total == 0 && clock.Before != nil {
		clock.Remaining = fullClock(terms)
	}
	for _, side := range clock.Presses {
		clock.Remaining[side-1] = min(clock.Remaining[side-1]+terms.Increment, MaxRemaining)
		if awaitsFirstMove(m, game.Side(side)) {
			m.Contest.Fixture.Moved = append(m.Contest.Fixture.Moved, side)
		}
	}
}

// awaited returns the side that a match waits for: to move, or to claim a fallen flag.
func awaited(m *pb.Match) game.Side {
	if fallen := m.Contest.Clock.GetFallen(); fallen != 0 {
		return game.Side(fallen).Other()
	}
	return turn(m)
}

// allowed returns the time for the turn that begins, or zero if that is simply what remains on the clock.
func allowed(m *pb.Match) int64 {
	clock, terms, side := m.Contest.Clock, m.Contest.Terms, awaited(m)
	switch {
	case clock.Fallen != 0:
		return claimTime
	case awaitsFirstMove(m, side):
		return m.Contest.Fixture.FirstMove
	case terms.Total != 0 && terms.PerMove != 0:
		return min(terms.PerMove, clock.Remaining[side-1])
	}
	return 0
}

// awaitsFirstMove reports whether a side has yet to move in a tournament's match.
func awaitsFirstMove(m *pb.Match, side game.Side) bool {
	return m.Contest.Fixture != nil && !slices.Contains(m.Contest.Fixture.Moved, uint32(side))
}

func fullClock(terms *pb.Terms) []int64 {
	each := cmp.Or(terms.Total, terms.PerMove)
	return []int64{each, each}
}

// HeldFrom returns the moment after which short clocks stand still, unless a block
// settles the time before then. It reports false if no short clock runs.
func (r Reader) HeldFrom() (at int64, ok bool) {
	return chain.OutageAfter(r.state.Time()), r.state.Count(chain.Under(shortDeadlines)) > 0
}

// TimeLeft returns what the player on turn has left at a moment, in a match whose
// clock runs. A clock is held during an outage, at what it had when the chain last settled.
func (r Reader) TimeLeft(m *pb.Match, now int64) (left int64, held bool) {
	known, terms := r.state.Time(), m.Contest.Terms
	left = int64(deadline(m.Contest.Clock) - settledTime(terms, known))
	if held = terms.ShortClock() && now > chain.OutageAfter(known); !held {
		left -= max(0, now-known.SettledAt)
	}
	return max(0, left), held
}
