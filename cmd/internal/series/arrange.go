package series

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/bot"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// silenceNotice is how long the opponent is waited for before that is mentioned.
	silenceNotice = 5 * time.Second
	// skew allows for a node's clock that is ahead, in telling an expiry from a refusal.
	skew = 2 * time.Second
)

// arrange returns the ID of the series' match with a number, once it has begun.
func (r *running) arrange(number int) (uint64, error) {
	invite, terms := *r.Invite, *r.Invite.Terms
	terms.Opening = r.fixture(number).opening
	invite.Terms, invite.Starter = &terms, [...]pb.Starter{pb.Starter_SENDER, pb.Starter_RECEIVER}[number%2]
	for {
		sent := time.Now()
		id, err := r.Player.Challenge(r.inviting, &invite)
		if id == 0 {
			if err = cmp.Or(err, r.checkSilence()); err != nil {
				return 0, err
			}
			continue
		}
		accepted, err := r.await(id, sent)
		if err != nil && !r.Player.Withdraw(r.inviting, id) {
			accepted = r.beganAfterAll(id)
		}
		if accepted {
			return id, nil
		}
		if err != nil {
			return 0, err
		}
	}
}

// beganAfterAll reports whether a challenge was accepted just as it was given up.
func (r *running) beganAfterAll(id uint64) bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.inviting), time.Second)
	defer cancel()
	_, err := bot.WhileBusy(ctx, func(ctx context.Context) (row.Match, error) { return r.Player.Node.Match(ctx, id) })
	return err == nil
}

// await waits for the answer to a challenge. If the challenge has expired, it returns
// false and no error.
func (r *running) await(id uint64, sent time.Time) (accepted bool, err error) {
	ctx, node := r.inviting, r.Player.Node
	changed, stop := r.Player.Follow(id)
	defer stop()
	var expires time.Time
	if lifetime := r.Invite.Lifetime; lifetime != 0 {
		expires = sent.Add(time.Duration(lifetime) * time.Microsecond)
	}
	for {
		challenge, err := bot.Read(ctx, func() (row.Challenge, error) { return node.Challenge(ctx, id) })
		if pb.CodeOf(err) == pb.Code_NO_CHALLENGE {
			break
		}
		if err = cmp.Or(err, r.checkSilence()); err != nil {
			return false, err
		}
		expires = challenge.Expires
		if r.Opponent != nil {
			if _, accepted, err = r.Opponent.Try(ctx, &pb.Action_Accept{Accept: &pb.Answer{Id: id}}); accepted || err != nil {
				return accepted, err
			}
		}
		select {
		case <-changed:
		case <-time.After(time.Second):
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
	_, err = bot.Read(ctx, func() (row.Match, error) { return node.Match(ctx, id) })
	switch {
	case pb.CodeOf(err) != pb.Code_NO_GAME:
		return err == nil, err
	case !expires.IsZero() && time.Until(expires) < skew:
		return false, nil
	}
	return false, fmt.Errorf("%s declined challenge %d: their bot may take only other modes, clocks or players, or only rated or unrated matches, or rated openings only from its own book", r.Invite.To, id)
}

// checkSilence does not count the time in which the opponent is busy with the series.
func (r *running) checkSilence() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch silence := time.Since(r.idle); {
	case r.playing > 0:
	case silence > r.Wait:
		return fmt.Errorf(`%s has not answered in %s: they can run "arcade bot %s", and --wait gives them longer`, r.Invite.To, r.Wait, r.Invite.Game)
	case silence > silenceNotice && !r.mentioned:
		r.mentioned = true
		r.Player.Report(bot.Event{Time: time.Now(), Type: "unanswered", Opponent: r.Invite.To, Message: "waiting for " + r.Invite.To + " to accept"})
	}
	return nil
}
