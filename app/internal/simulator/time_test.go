package simulator

import (
	"cmp"
	"slices"

	abci "github.com/cometbft/cometbft/abci/types"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// The machine's promises, written out again so that a change to them is noticed.
const (
	longestSilence = 15 * second
	longestBeat    = 10 * second
	overdueAtOnce  = 256
)

// roundsTake is how long a block that lost so many rounds has waited.
var roundsTake = map[int32]int64{1: 1_300_000, 2: 3_600_000, 5: 16_500_000}

func settles(request *abci.RequestFinalizeBlock, before *rows) bool {
	overdue := before.due != 0 && before.due <= request.Time.UnixMicro()
	if before.params.Protocol == 1 {
		return before.time.Unsettled || overdue && len(request.Txs) > 0
	}
	return before.time.Unsettled || overdue || before.time.BeatDue != 0 && request.DecidedLastCommit.Round > 0
}

// forgiven returns what a block that settles takes off every short clock, and the
// most that it gives back to a match that was held up.
func forgiven(request *abci.RequestFinalizeBlock, before *rows) (outage, refund int64) {
	stamp, was := request.Time.UnixMicro(), before.time
	if before.params.Protocol > 1 {
		refund = roundsTake[request.DecidedLastCommit.Round]
	}
	late := stamp - was.BeatDue - min(refund, roundsTake[2])
	switch {
	case was.BeatDue == 0 && stamp-was.SettledAt > longestSilence:
		return stamp - was.SettledAt, refund
	case was.BeatDue == 0:
		return 0, refund
	case late > 2*second:
		return stamp - was.SettledAt, 0
	}
	return max(0, late-1_100_000), refund
}

// auditClock checks that a settlement billed the side that was thinking, and no other.
func (w *world) auditClock(request *abci.RequestFinalizeBlock, old, m *pb.Match, before *rows) {
	was, clock, terms := old.Contest.Clock, m.Contest.Clock, m.Contest.Terms
	thinker := was.Running - 1
	turn, left := cmp.Or(was.Allowed, was.Remaining[thinker]), deadline(old, &w.rows.time)-w.rows.time.SettledAt
	if _, refund := forgiven(request, before); old.Contest.Unsettled {
		left = min(left+refund, turn)
	}
	// A refund may save a flag whose turn has just begun. Its size is checked below.
	saved := !old.Contest.Unsettled && clock.Running == was.Running && left+clock.Since-was.Since > 0
	switch fixture := old.Contest.Fixture; {
	case was.Fallen != 0:
		w.require(m.Position.Moves == old.Position.Moves && (m.Reason != "unclaimed flag" || left <= 0), "%v went on after a flag fell", m)
		return
	case fixture.GetClaims() && left <= 0 && !saved && m.Revision != old.Revision:
		w.require(clock.Fallen == was.Running || m.Reason == "abort", "%v was decided without a claim", m)
		return
	case m.Reason == "time" || m.Reason == "forfeit":
		w.require(left <= 0 && m.Outcome == 2-thinker, "%v lost on time with %d left", m, left)
		w.require((m.Reason == "forfeit") == (fixture != nil && !slices.Contains(fixture.Moved, was.Running)), "%v has the wrong reason", m)
		return
	}
	want := slices.Clone(was.Remaining)
	if old.Contest.Unsettled {
		w.require(before.time.Unsettled && left > 0, "%v was not lost on time", m)
		if fixture := old.Contest.Fixture; fixture == nil || slices.Contains(fixture.Moved, was.Running) {
			want[thinker] -= turn - left
		}
		if was.Restarted || terms.Total == 0 && was.Before != nil {
			want = slices.Repeat([]int64{cmp.Or(terms.Total, terms.PerMove)}, 2)
		}
		for _, side := range was.Presses {
			want[side-1] += terms.Increment
		}
	}
	w.require(slices.Equal(clock.Remaining, want), "the clock of %v should be %v", m, want)
	if !old.Contest.Unsettled && clock.Since != was.Since {
		_, refund := forgiven(request, before)
		fresh := deadline(old, &before.time)-turn == before.time.SettledAt
		w.require(fresh && clock.Since > was.Since && clock.Since-was.Since <= refund, "%v got time for nothing", m)
	}
}

// deadline is the true time at which a running clock is out, barring more outages.
func deadline(m *pb.Match, known *pb.Time) int64 {
	clock := m.Contest.Clock
	out := clock.Since + cmp.Or(clock.Allowed, clock.Remaining[clock.Running-1])
	if m.Contest.Terms.ShortClock() {
		return out + known.Outages
	}
	return out
}

func (w *world) auditTime(request *abci.RequestFinalizeBlock, before *rows) {
	was, now, stamp := before.time, w.rows.time, request.Time.UnixMicro()
	if settles(request, before) {
		outage, _ := forgiven(request, before)
		w.require(now.SettledAt == stamp && now.Outages == was.Outages+outage, "the time went from %v to %v at %d", &was, &now, stamp)
	} else {
		w.require(now.SettledAt == was.SettledAt && now.Outages == was.Outages, "the time went from %v to %v for no reason", &was, &now)
	}

	var deadlines []int64
	waiting := slices.ContainsFunc(w.rows.tickets, func(t *pb.Ticket) bool { return t.Seed == nil }) ||
		slices.ContainsFunc(w.rows.runs, func(r *pb.Run) bool { return r.SubmittedAt == 0 })
	beat := now.SettledAt + longestBeat
	if now.BeatDue != 0 {
		beat = now.BeatDue
	}
	for _, m := range w.rows.running {
		waiting = waiting || m.Contest.Unsettled
		clock := m.Contest.Clock
		w.require(m.Contest.Unsettled || m.Outcome == 0 && (clock == nil || clock.Fallen != 0 || clock.Running == m.Position.ToMove()), "%v is stuck", m)
		if clock.GetRunning() != 0 {
			if deadlines = append(deadlines, deadline(m, &now)); m.Contest.Terms.ShortClock() {
				deadlines = append(deadlines, beat)
				// A beat that is 1.1 s late is the longest stop that goes unnoticed.
				cost, left := beat+1_100_000-now.SettledAt, deadline(m, &now)-now.SettledAt
				w.require(before.params.Protocol == 1 || cost <= max(left/4, 1_500_000), "a stop could cost %v %d of %d", m, cost, left)
			}
		}
	}
	for _, c := range w.rows.challenges {
		if waiting = waiting || c.Expires == 0; c.Expires != 0 {
			deadlines = append(deadlines, c.Expires)
		}
	}
	for _, p := range w.rows.pending {
		if waiting = waiting || p.Expires == 0 && w.rows.params.Protocol > 1; p.Expires != 0 {
			deadlines = append(deadlines, p.Expires)
		}
	}
	stepsWait := false
	for _, p := range w.rows.progresses {
		if p.Due != 0 {
			deadlines, stepsWait = append(deadlines, p.Due), stepsWait || p.Due <= max(1, now.SettledAt)
		}
	}
	ofAttempts, attemptsWait := w.attemptDeadlines(beat)
	deadlines, waiting = append(deadlines, ofAttempts...), waiting || stepsWait || attemptsWait
	w.require(now.Unsettled || !waiting, "something waits for a time that no block will bring")
	if len(deadlines) == 0 {
		w.require(w.rows.due == 0, "a wake is due with no deadline")
		return
	}
	first := slices.Min(deadlines)
	w.require(w.rows.due == first, "a wake is due at %d, and the first deadline at %d", w.rows.due, first)
	backlog := now.Unsettled && max(len(before.running), len(before.challenges)) > overdueAtOnce
	w.require(first > now.SettledAt || backlog || stepsWait, "the deadline %d survived the settlement at %d", first, now.SettledAt)
}
