// Package series plays a number of matches between two accounts, and scores them.
package series

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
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

// Series is the matches that one player challenges an opponent to.
type Series struct {
	Player *bot.Player
	// Opponent is set if this program plays the other side too.
	Opponent *bot.Player
	// Invite names the opponent and the terms, but for the opening and who starts.
	Invite *pb.Invite
	// Openings are played in turn, each twice, with the sides changed.
	Openings           []string
	Games, Concurrency int
	// Wait is how long the opponent may leave all challenges unanswered.
	Wait time.Duration
	// Finished is told of each record, one at a time.
	Finished func(done int, m row.Match)
}

// Result is what a series came to.
type Result struct {
	// Matches are the records in the order of their IDs.
	Matches []row.Match
	// Unfinished are the matches that were left running.
	Unfinished []uint64
}

type running struct {
	Series
	// inviting ends when no more matches are to start. Those that run are played out.
	inviting context.Context
	giveUp   context.CancelCauseFunc
	// begun is closed by the first match.
	begun chan struct{}

	mutex   sync.Mutex
	result  Result
	playing int
	// idle is since when no match has run.
	idle      time.Time
	mentioned bool
}

// Run plays the series. With an error it also returns what was played until then,
// and has withdrawn its challenges.
func (s Series) Run(ctx context.Context) (Result, error) {
	info, err := bot.WhileBusy(ctx, s.Player.Node.Info)
	if err != nil {
		return Result{}, err
	}
	ctx, abort := context.WithCancelCause(ctx)
	var watchers, matches sync.WaitGroup
	defer watchers.Wait()
	defer abort(nil)
	for _, player := range []*bot.Player{s.Player, s.Opponent} {
		if player != nil {
			watchers.Go(func() { abort(player.Watch(ctx, nil)) })
		}
	}
	r := &running{Series: s, begun: make(chan struct{}), idle: time.Now()}
	r.inviting, r.giveUp = context.WithCancelCause(ctx)
	defer r.giveUp(nil)

	slots := make(chan struct{}, min(s.Concurrency, int(info.Limits.Challenges), int(info.Limits.RunningMatches)))
	for number := 0; number < s.Games && r.inviting.Err() == nil; number++ {
		select {
		case slots <- struct{}{}:
		case <-r.inviting.Done():
			continue
		}
		matches.Go(func() {
			defer func() { <-slots }()
			if id, err := r.arrange(number); id == 0 {
				r.giveUp(err)
			} else {
				r.play(ctx, abort, id)
			}
		})
		// One challenge is enough to learn that the opponent will not play.
		select {
		case <-r.begun:
		case <-r.inviting.Done():
		}
	}
	matches.Wait()
	slices.SortFunc(r.result.Matches, func(a, b row.Match) int { return cmp.Compare(a.ID, b.ID) })
	slices.Sort(r.result.Unfinished)
	if len(r.result.Matches) == s.Games {
		return r.result, nil
	}
	return r.result, context.Cause(r.inviting)
}

// arrange returns the ID of the series' match with a number, once it has begun.
func (r *running) arrange(number int) (uint64, error) {
	invite, terms := *r.Invite, *r.Invite.Terms
	terms.Opening = r.Openings[number/2%len(r.Openings)]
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
	return false, fmt.Errorf("%s declined challenge %d: their bot may take only other modes, clocks or players, or only rated or unrated matches", r.Invite.To, id)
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

func (r *running) play(ctx context.Context, abort context.CancelCauseFunc, id uint64) {
	r.mutex.Lock()
	if r.playing++; r.playing == 1 && len(r.result.Matches)+len(r.result.Unfinished) == 0 {
		close(r.begun)
	}
	r.mutex.Unlock()

	var other sync.WaitGroup
	if r.Opponent != nil {
		other.Go(func() {
			if _, err := r.Opponent.Play(ctx, id); err != nil {
				abort(err)
			}
		})
	}
	m, err := r.Player.Play(ctx, id)
	if err != nil {
		abort(err)
	}
	other.Wait()

	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.playing, r.idle, r.mentioned = r.playing-1, time.Now(), false
	if err != nil {
		r.result.Unfinished = append(r.result.Unfinished, id)
		return
	}
	r.result.Matches = append(r.result.Matches, m)
	r.Finished(len(r.result.Matches), m)
}
