package bot

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// maxDeclines is how many challenges are declined before the bot looks up again.
	maxDeclines = 8
	// maxOpenPerTarget is how many challenges to one target are open at once.
	maxOpenPerTarget = 4
	// maxParked is how many matches an opponent can leave waiting and still get another.
	maxParked = 4
	// maxPages bounds a reading of the challenges, at a hundred senders a page.
	maxPages = 10
	// A sent challenge reserves a slot for between one and two defaultSlotHold. After that it is
	// stale, and is withdrawn if the slot is wanted. The time is random, so that bots
	// that all wait for each other do not all withdraw at the same moment.
	defaultSlotHold = 5 * time.Second
	// cooldown is how long a target that declined or kept silent is left alone.
	cooldown = time.Minute
	// ignoreFor is how long a sender is ignored after accepting their challenge failed.
	ignoreFor = 5 * time.Second
	// expiryMargin is how near its expiry a challenge is too late to answer.
	expiryMargin = 2 * time.Second
)

// round is the decisions that follow from one reading of the inbox.
type round struct {
	*running
	// room is how many more matches can start, and slowRoom how many of those may lack a
	// short clock. sendable is how many more challenges the chain would take.
	room, slowRoom, sendable int
	// load counts each opponent's matches and challenges, and parked their parked matches.
	load, parked map[string]int
	// engines is how many of each mode are wanted on standby.
	engines map[string]int
	// unclaimed is the bot's challenges that this round has not given up.
	unclaimed map[uint64]sentChallenge
	// tasks send the round's transactions, all at once. Each may return a follow-up,
	// which runs after all have finished and so may change the bot's state.
	tasks []func() (func(), error)
}

func (r *running) matchmake(ctx context.Context, inbox row.Inbox) error {
	maps.DeleteFunc(r.ignored, func(_ string, until time.Time) bool { return time.Now().After(until) })
	offered, err := r.offered(ctx, r.Name(), inbox.Received)
	if err != nil {
		return err
	}
	next := r.newRound(inbox)
	if r.Lobby && (next.room > 0 || len(r.sent) > 0) {
		open, err := r.offered(ctx, "", row.Page[row.Challenge]{More: true})
		if err != nil {
			return err
		}
		offered = append(offered, open...)
	}
	next.answer(ctx, offered)
	next.challenge(ctx)
	r.keepOnStandby(ctx, next.engines)

	followUps, failures := make([]func(), len(next.tasks)), make([]error, len(next.tasks))
	var sending sync.WaitGroup
	for i, task := range next.tasks {
		sending.Go(func() { followUps[i], failures[i] = task() })
	}
	sending.Wait()
	for _, followUp := range followUps {
		if followUp != nil {
			followUp()
		}
		r.due.raise()
	}
	return cmp.Or(failures...)
}

func (r *running) newRound(inbox row.Inbox) *round {
	slots, most := r.Slots, int(r.limits.RunningMatches)
	if r.Quota != 0 {
		slots = min(slots, r.Quota-r.finished)
	}
	// A match without a short clock may never end, so such matches may take only half of
	// those that the chain allows an account.
	next := &round{
		running: r, slowRoom: (most + 1) / 2, sendable: int(r.limits.Challenges) - len(inbox.Sent),
		load: map[string]int{}, parked: map[string]int{}, engines: map[string]int{}, unclaimed: maps.Clone(r.sent),
	}
	for _, m := range inbox.Matches {
		if m.ID != 0 && m.Tournament == 0 {
			most--
			if !clockOf(m.Terms).Short() {
				next.slowRoom--
			}
		}
	}
	next.room = min(slots-r.busy()-next.reserveForTournaments(inbox), most) - len(r.sent)
	for _, t := range r.matches {
		next.load[t.opponent]++
		if t.parked.Load() {
			next.parked[t.opponent]++
		}
	}
	for _, s := range r.sent {
		next.load[s.to]++
		next.reserveEngine(r.inviteMode())
	}
	return next
}

// offered returns the challenges in the bot's game to a receiver, from a page on.
func (r *running) offered(ctx context.Context, to string, page row.Page[row.Challenge]) (all []row.Challenge, err error) {
	read := func(query client.ChallengeQuery) (row.Page[row.Challenge], error) {
		return Read(ctx, func() (row.Page[row.Challenge], error) { return r.Node.Challenges(ctx, query) })
	}
	all = page.Rows
	for pages := 1; page.More && pages < maxPages; pages++ {
		if page, err = read(client.ChallengeQuery{To: to, Start: page.NextKey}); err != nil {
			return nil, err
		}
		all = append(all, page.Rows...)
	}
	foreign := func(c row.Challenge) bool {
		return c.Game != r.Game.Name || c.From == r.Name() || to == "" && r.Filter.whyNot(c.From, c.Mode, c.Terms) != ""
	}
	// A page lists only the oldest few challenges of each sender. If the bot wants none of
	// those, it asks for that sender's others.
	left := map[string]int{}
	for _, c := range all {
		if !foreign(c) {
			continue
		}
		if left[c.From]++; left[c.From] == row.ChallengesPerSender {
			if page, err = read(client.ChallengeQuery{To: to, From: c.From}); err != nil {
				return nil, err
			}
			all = append(all, page.Rows...)
		}
	}
	return slices.DeleteFunc(all, func(c row.Challenge) bool {
		return foreign(c) || !c.Expires.IsZero() && time.Until(c.Expires) < expiryMargin
	}), nil
}

func (r *round) answer(ctx context.Context, offered []row.Challenge) {
	var wanted []row.Challenge
	for _, c := range offered {
		if why := r.Filter.whyNot(c.From, c.Mode, c.Terms); why == "" {
			wanted = append(wanted, c)
		} else if len(r.tasks) < maxDeclines {
			r.decline(ctx, c, why)
		}
	}
	for len(wanted) > 0 && (r.room > 0 || r.room == 0 && len(r.unclaimed) > 0) {
		// The sender with the fewest matches against the bot comes first, so that one
		// opponent cannot take every slot.
		c := slices.MinFunc(wanted, func(a, b row.Challenge) int {
			return cmp.Or(cmp.Compare(r.load[a.From], r.load[b.From]), cmp.Compare(a.ID, b.ID))
		})
		wanted = slices.DeleteFunc(wanted, func(other row.Challenge) bool { return other.ID == c.ID })
		r.consider(ctx, c)
	}
}

func (r *round) consider(ctx context.Context, c row.Challenge) {
	short := clockOf(c.Terms).Short()
	if _, ignored := r.ignored[c.From]; ignored || !short && (r.slowRoom <= 0 || r.parked[c.From] >= maxParked) {
		return
	}
	// Where two bots have challenged each other, both let the older challenge win.
	var yielding uint64
	for id, s := range r.unclaimed {
		crossed, stale := s.to == c.From || s.to == "" && c.To == "", time.Now().After(s.stale)
		if crossed && !stale && id < c.ID {
			return
		}
		if crossed || stale {
			yielding = max(yielding, id)
		}
	}
	actions := []pb.ActionKind{&pb.Action_Accept{Accept: &pb.Answer{Id: c.ID}}}
	switch {
	case r.room > 0:
		r.room--
		yielding = 0
	case yielding == 0:
		return
	default:
		delete(r.unclaimed, yielding)
		actions = append(actions, &pb.Action_Withdraw{Withdraw: &pb.Answer{Id: yielding}})
	}
	if r.load[c.From]++; !short {
		r.slowRoom--
	}
	if !r.reserveEngine(c.Mode) {
		return
	}
	r.tasks = append(r.tasks, func() (func(), error) {
		_, acted, err := r.Try(ctx, actions...)
		return func() {
			if !acted {
				r.ignored[c.From] = time.Now().Add(ignoreFor)
				return
			}
			if yielding != 0 {
				r.log("withdraw", yielding, r.sent[yielding].to, "withdrew challenge %d, to make room for %d", yielding, c.ID)
				delete(r.sent, yielding)
			}
			r.startMatch(ctx, c.ID, c.From, c.Mode, false)
		}, err
	})
}

func (r *round) decline(ctx context.Context, c row.Challenge, why string) {
	r.tasks = append(r.tasks, func() (func(), error) {
		_, acted, err := r.Try(ctx, &pb.Action_Decline{Decline: &pb.Answer{Id: c.ID}})
		if acted {
			r.log("decline", c.ID, c.From, "declined challenge %d of %s (%s, %s): %s", c.ID, c.From, c.Mode, draw.Terms(c.Terms), why)
		}
		return nil, err
	})
}
