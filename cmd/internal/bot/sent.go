package bot

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// sentChallenge is a challenge of the bot's, which holds a slot.
type sentChallenge struct {
	to             string
	stale, expires time.Time
}

func (r *running) newSentChallenge(to string) sentChallenge {
	hold := cmp.Or(r.slotHold, defaultSlotHold)
	return sentChallenge{to: to, stale: time.Now().Add(hold + rand.N(hold))}
}

// reviewSent finds out what became of the bot's challenges, and takes over those of
// an earlier run.
func (r *running) reviewSent(ctx context.Context, listed []row.Challenge) error {
	gone := maps.Clone(r.sent)
	for _, c := range listed {
		if c.Game == r.Game.Name && slices.Contains(r.Targets, c.To) {
			s, known := r.sent[c.ID]
			if !known {
				s = r.newSentChallenge(c.To)
			}
			s.expires = c.Expires
			r.sent[c.ID] = s
			delete(gone, c.ID)
		}
	}
	for id, s := range gone {
		m, err := Read(ctx, func() (row.Match, error) { return r.Node.Match(ctx, id) })
		switch {
		case err == nil:
			r.startMatch(ctx, id, m.Opponent(r.Name()), m.Mode, false)
		case pb.CodeOf(err) != pb.Code_NO_GAME:
			return err
		case !s.expires.IsZero() && time.Until(s.expires) < expiryMargin:
			r.log("unanswered", id, s.to, "challenge %d to %s expired", id, cmp.Or(s.to, "anyone"))
		default:
			r.cooling[s.to] = time.Now().Add(cooldown)
			r.log("unanswered", id, s.to, "challenge %d to %s was turned down; the next follows in %s", id, cmp.Or(s.to, "anyone"), cooldown)
		}
		delete(r.sent, id)
	}
	return nil
}

func (r *running) inviteMode() string { return cmp.Or(r.Invite.Mode, r.Game.Boards[0].Name) }

// challenge offers the free slots to the targets with the fewest matches against the bot.
func (r *round) challenge(ctx context.Context) {
	open := map[string]int{}
	for _, s := range r.sent {
		open[s.to]++
	}
	for {
		targets := slices.DeleteFunc(slices.Clone(r.Targets), func(to string) bool {
			return open[to] >= maxOpenPerTarget || r.parked[to] >= maxParked || time.Now().Before(r.cooling[to])
		})
		if len(targets) == 0 || r.sendable <= 0 {
			return
		}
		rand.Shuffle(len(targets), func(i, j int) { targets[i], targets[j] = targets[j], targets[i] })
		invite := *r.Invite
		invite.To = slices.MinFunc(targets, func(a, b string) int { return cmp.Compare(r.load[a], r.load[b]) })
		if r.room <= 0 {
			if r.room == 0 && r.load[invite.To] == 0 {
				r.giveUpOne(ctx)
			}
			return
		}
		r.room--
		r.sendable--
		r.load[invite.To]++
		open[invite.To]++
		if !r.reserveEngine(r.inviteMode()) {
			continue
		}
		r.tasks = append(r.tasks, func() (func(), error) {
			id, err := r.Challenge(ctx, &invite)
			if pb.CodeOf(err) == pb.Code_SUSPENDED {
				// To stop here would lose the bot's other matches on time.
				r.log("refused", 0, invite.To, "%s; the next challenge follows in %s", err, cooldown)
				return func() { r.cooling[invite.To] = time.Now().Add(cooldown) }, nil
			}
			if id == 0 {
				return nil, err
			}
			r.log("challenge", id, invite.To, "sent challenge %d to %s", id, cmp.Or(invite.To, "anyone"))
			return func() { r.sent[id] = r.newSentChallenge(invite.To) }, nil
		})
	}
}

// giveUpOne withdraws one stale challenge, so that its slot can go to another target.
func (r *round) giveUpOne(ctx context.Context) {
	for id, s := range r.unclaimed {
		if time.Now().After(s.stale) {
			r.tasks = append(r.tasks, func() (func(), error) {
				if !r.Withdraw(ctx, id) {
					return nil, nil
				}
				return func() {
					delete(r.sent, id)
					r.cooling[s.to] = time.Now().Add(cooldown)
				}, nil
			})
			return
		}
	}
}
