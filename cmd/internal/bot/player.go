// Package bot plays board games on a chain unattended. A [Player] plays the matches
// that it is given, and a [Bot] finds matches for a player.
//
// Events only say where to look. Every decision is made from the state as it was
// just read, so that starting, reconnecting and playing on are the same thing.
package bot

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/engine"
	"github.com/arcade/arcade/cmd/internal/transact"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// stopGrace is how long a challenge is still sent or withdrawn after a stop.
const stopGrace = 5 * time.Second

// Event is a line of a bot's log.
type Event struct {
	Time time.Time `json:"time"`
	// Type is ready, challenge, decline, withdraw, unanswered, begin, move, answer,
	// offer, aside, engine, finish, refused, lost, connected, tournament or stop.
	Type string `json:"event"`
	// ID is that of a challenge, a match or a tournament.
	ID       uint64 `json:"id,omitempty"`
	Opponent string `json:"opponent,omitempty"`
	Message  string `json:"message"`
	// Match is the record of a match that has finished.
	Match *row.Match `json:"match,omitempty"`
	// Tournament is how one stands when the bot's part in it is over.
	Tournament *row.Tournament `json:"tournament,omitempty"`
}

// Player is one account and what chooses its moves. It acts only while it is told of events, as by Watch.
type Player struct {
	Node   *client.Client
	Signer *transact.Signer
	Games  game.Set
	// Engine is nil for the game's built-in bot.
	Engine *engine.Command
	// Report is called from many goroutines.
	Report func(Event)

	mutex     sync.Mutex
	followers map[uint64]signal
}

// signal wakes a goroutine. Raising it several times before it is read wakes it once.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Name returns the player's account.
func (p *Player) Name() string { return p.Signer.Account() }

func (p *Player) log(kind string, id uint64, opponent, format string, args ...any) {
	p.Report(Event{Time: time.Now(), Type: kind, ID: id, Opponent: opponent, Message: fmt.Sprintf(format, args...)})
}

// Follow returns a channel that receives whenever a challenge or match may have changed.
// An ID has one follower at a time.
func (p *Player) Follow(id uint64) (changed <-chan struct{}, stop func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.followers == nil {
		p.followers = map[uint64]signal{}
	}
	p.followers[id] = newSignal()
	return p.followers[id], func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		delete(p.followers, id)
	}
}

// Notice wakes the match that an event is about, or all of them if it is nil.
func (p *Player) Notice(event *pb.Event) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for id, follower := range p.followers {
		if event == nil || event.Id == id {
			follower.raise()
		}
	}
}

// Watch follows the account until ctx ends, or the node refuses for good. If notice
// is set, it gets each event, and nil whenever some may have been missed.
func (p *Player) Watch(ctx context.Context, notice func(*pb.Event)) error {
	return p.WatchTopic(ctx, client.Topic{Account: p.Name()}, func(event *pb.Event) {
		p.Notice(event)
		if notice != nil {
			notice(event)
		}
	})
}

// WatchTopic is Watch for any topic, and leaves it to notice to wake the matches.
func (p *Player) WatchTopic(ctx context.Context, topic client.Topic, notice func(*pb.Event)) error {
	lost := false
	return p.watch(ctx, topic, func(event *pb.Event) {
		if lost {
			lost = false
			p.log("connected", 0, "", "connected again")
		}
		notice(event)
	}, func(cause error) {
		if !lost {
			p.log("lost", 0, "", "%s; trying again", cause)
		}
		lost = true
	})
}

func (p *Player) watch(ctx context.Context, topic client.Topic, notice func(*pb.Event), lost func(error)) error {
	for {
		var trouble error
		connected := false
		for update, err := range p.Node.Watch(ctx, topic, 0) {
			if trouble = err; err != nil {
				lost(err)
			} else if !connected {
				notice(nil)
			}
			connected = err == nil
			for _, event := range update.Events {
				notice(event)
			}
		}
		// The blocks that were missed may have been pruned, but reading the state replaces them.
		if pb.CodeOf(trouble) != pb.Code_NOT_FOUND && !Retryable(trouble) {
			return trouble
		}
		if !pause(ctx) {
			return ctx.Err()
		}
	}
}

// Try sends a transaction. If it neither acted nor gives an error, the caller must read
// the state again and decide anew. After an error, such as a revoked key, it must stop.
func (p *Player) Try(ctx context.Context, actions ...pb.ActionKind) (receipt row.Receipt, acted bool, err error) {
	// The same bytes are sent for as long as they are valid, so that none land twice.
	valid, cancel := context.WithTimeout(ctx, p.Signer.Lifetime)
	defer cancel()
	switch receipt, err = p.Signer.Send(valid, actions...); {
	case err == nil:
		return receipt, true, nil
	case !Retryable(err) && !overtaken(err):
		return receipt, false, err
	case ctx.Err() == nil && !errors.Is(err, client.ErrUnreachable) && pb.CodeOf(err) != pb.Code_RATE_LIMITED:
		p.log("refused", 0, "", "a transaction did not go through: %s", err)
	}
	pause(ctx)
	return receipt, false, ctx.Err()
}

// Challenge tries to send a challenge, and returns its ID or zero. A stop does not
// cut it short, because a challenge whose ID is not known cannot be withdrawn.
func (p *Player) Challenge(ctx context.Context, invite *pb.Invite) (uint64, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	delayed, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, cancel) })()
	receipt, acted, err := p.Try(delayed, &pb.Action_Challenge{Challenge: invite})
	if !acted {
		return 0, err
	}
	return receipt.IDs[0], nil
}

// Withdraw takes back a challenge if it still stands, even after ctx has ended.
func (p *Player) Withdraw(ctx context.Context, id uint64) (withdrawn bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancel()
	challenge, err := WhileBusy(ctx, func(ctx context.Context) (row.Challenge, error) { return p.Node.Challenge(ctx, id) })
	if err == nil {
		_, err = WhileBusy(ctx, func(ctx context.Context) (row.Receipt, error) {
			return p.Signer.Send(ctx, &pb.Action_Withdraw{Withdraw: &pb.Answer{Id: id}})
		})
	}
	if err == nil {
		p.log("withdraw", id, challenge.To, "withdrew challenge %d", id)
	} else if pb.CodeOf(err) != pb.Code_NO_CHALLENGE {
		p.log("refused", id, challenge.To, `challenge %d may still stand, so run "arcade withdraw --match %[1]d": %s`, id, err)
	}
	return err == nil
}
