package attempt

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	// countdown is the time between the start of an attempt and its first tick.
	countdown = 3 * chain.Second
	// minPause is the least that lateness spends, so that many small pauses buy no more than a few long ones.
	minPause = 5 * chain.Second
	// legsAhead is how many legs of a run in real time have their chance before they are
	// committed: the one in play, and the next, so that play does not wait for the chain.
	legsAhead = 2
	// beatClock makes the chain beat as for a clock with this much left, of which a stop
	// can cost a quarter. That is one leg.
	beatClock = 8 * chain.Second
)

// clockTime is the moment of the last settlement on the scale of Attempt.Due, which
// stands still through outages.
func clockTime(known *pb.Time) int64 { return known.SettledAt - known.Outages }

// deadline returns the first moment at which the next checkpoint is too late.
func deadline(a *pb.Attempt) int64 {
	if a.LegLength == 0 {
		return a.Due
	}
	return a.Due + rulebook.Slack + a.PauseLeft
}

// owedChance returns how many legs have earned their chance.
func owedChance(a *pb.Attempt) uint32 {
	if a.LegLength == 0 || a.Closing {
		return a.Legs
	}
	return min(a.Legs+legsAhead, allLegs(a))
}

// releaseTime returns the moment before which the next chance is not drawn. Among
// people that is when the checkpoint that earns it was due.
func releaseTime(a *pb.Attempt) int64 {
	if !a.Withholds || a.Drawn < legsAhead {
		return 0
	}
	return a.Due - int64(a.Legs+legsAhead-a.Drawn)*a.LegLength
}

// nextLook returns when a settlement must next look at an attempt that waits for its player.
func nextLook(a *pb.Attempt) int64 {
	if a.Drawn < owedChance(a) {
		return releaseTime(a)
	}
	return deadline(a)
}

func settle(ctx *chain.Context, now chain.Settlement) {
	for _, a := range attempts.All(ctx.State, chain.Under(unsettled)) {
		if a.StartedAt == 0 {
			start(ctx, a, now)
		} else {
			judge(ctx, a, now)
		}
		advance(ctx, a, now)
	}
	for _, deadlines := range []chain.Key{legDeadlines, turnDeadlines} {
		for _, a := range attempts.Overdue(ctx, deadlines, clockTime(now.Time)) {
			advance(ctx, a, now)
		}
	}
	if ctx.Count(chain.Under(legDeadlines)) > 0 {
		ctx.ScheduleBeat(beatClock)
	}
	for _, a := range attempts.List(ctx.State, chain.Under(turnDeadlines), 1) {
		ctx.ScheduleBeat(a.Due - clockTime(now.Time))
	}
}

func start(ctx *chain.Context, a *pb.Attempt, now chain.Settlement) {
	seed := draw(ctx, chain.Key("arcade/attempt").Number(a.Id))
	a.Seed, a.StartedAt, a.CheckpointAt, a.Due = seed[:], now.SettledAt, now.SettledAt, a.Due+clockTime(now.Time)
	// The action saw a stale time.
	if now.SettledAt > a.StartBy {
		a.Ending = pb.Ending_ENDING_CLOSED
	}
}

// draw gives chance by the hash of this block, which came after all that the player has committed.
func draw(ctx *chain.Context, purpose chain.Key) [sha256.Size]byte {
	return sha256.Sum256([]byte(purpose + chain.Key(ctx.Header.Hash)))
}

// judge says of each checkpoint of the last block whether it was in time.
func judge(ctx *chain.Context, a *pb.Attempt, now chain.Settlement) {
	// The rounds that the block lost are not the player's doing.
	arrived, paused := clockTime(now.Time)-now.Lost, a.Paused
	for ; a.Legs < a.Received && arrived < deadline(a); a.Legs++ {
		if late := arrived - a.Due; late > rulebook.Slack {
			// All of the lateness, so that the slack is whole again.
			pause := min(max(late, minPause), a.PauseLeft)
			a.Due, a.PauseLeft, a.Paused = a.Due+pause, a.PauseLeft-pause, a.Paused+pause
		}
		a.Due, a.CheckpointAt = a.Due+a.LegLength, now.SettledAt
	}
	if a.Legs < a.Received {
		a.Ending = pb.Ending_ENDING_LATE
	} else if a.Closing {
		a.Ending = pb.Ending_ENDING_FINISHED
	}
	ctx.Emit(&pb.Event{Type: "leg", Id: a.Id, Detail: strconv.Itoa(int(a.Legs))})
	if a.Paused != paused {
		ctx.Emit(&pb.Event{Type: "pause", Id: a.Id, Detail: strconv.FormatInt((a.Paused-paused)/chain.Millisecond, 10)})
	}
}

// advance draws the chance that is due, stops an attempt that cannot go on, and stores it.
func advance(ctx *chain.Context, a *pb.Attempt, now chain.Settlement) {
	if a.Ending == pb.Ending_ENDING_UNSET && clockTime(now.Time) >= deadline(a) {
		a.Ending = pb.Ending_ENDING_LATE
	}
	a.Closing = a.Ending != pb.Ending_ENDING_UNSET
	for ; a.Drawn < owedChance(a) && releaseTime(a) <= clockTime(now.Time); a.Drawn++ {
		leg, drawn := legOf(ctx.State, a, a.Drawn), draw(ctx, chain.Key("arcade/leg").Number(a.Id).Number(uint64(a.Drawn)))
		leg.Chance = binary.BigEndian.Uint64(drawn[:])
		legs.Put(ctx, leg)
		ctx.Emit(&pb.Event{Type: "chance", Id: a.Id, Detail: fmt.Sprintf("%d %016x", leg.Number, leg.Chance)})
	}
	if a.Closing {
		a.StoppedAt = now.SettledAt
		ctx.Emit(event(a, "stop", rulebook.EndingWord(a.Ending)))
	}
	attempts.Put(ctx, a)
}

func nextDue(s chain.State) (int64, bool) {
	var first chain.Earliest
	for _, deadlines := range []chain.Key{legDeadlines, turnDeadlines} {
		for _, a := range attempts.List(s, chain.Under(deadlines), 1) {
			known := s.Time()
			first.Add(nextLook(a) + known.Outages)
			first.Add(chain.NextBeat(known))
		}
	}
	if s.Count(chain.Under(heavyReplays)) > 0 && resting(s) {
		first.Add(rests.Get(s, rests.Prefix).Until)
	}
	return first.Due, first.Any
}
