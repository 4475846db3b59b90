// Package bot plays board games on a chain unattended. A [Player] plays the matches
// that it is given, and a [Bot] finds matches for a player.
//
// Events only say where to look. Every decision is made from a whole row, as the stream
// brought it or as it was just read, so that starting, reconnecting and playing on are the same thing.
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

const (
	// stopGrace is how long a challenge is still sent or withdrawn after a stop.
	stopGrace = 5 * time.Second
	// slowedNotice is how often a player says that the node holds it back.
	slowedNotice = time.Minute
)

// Event is a line of a bot's log.
type Event struct {
	Time time.Time `json:"time"`
	// Type is ready, challenge, decline, withdraw, unanswered, begin, move, answer,
	// offer, aside, engine, finish, refused, slowed, lost, connected, tournament or stop.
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
	followers map[uint64]follower
	slowedAt  time.Time
}

// Name returns the player's account.
func (p *Player) Name() string { return p.Signer.Account() }

func (p *Player) log(kind string, id uint64, opponent, format string, args ...any) {
	p.Report(Event{Time: time.Now(), Type: kind, ID: id, Opponent: opponent, Message: fmt.Sprintf(format, args...)})
}

// Try sends a transaction. If it neither acted nor gives an error, the caller must read
// the state again and decide anew. After an error, such as a revoked key, it must stop.
func (p *Player) Try(ctx context.Context, actions ...pb.ActionKind) (receipt row.Receipt, acted bool, err error) {
	return p.try(ctx, func(ctx context.Context) (row.Receipt, error) { return p.Signer.Send(ctx, actions...) })
}

func (p *Player) try(ctx context.Context, send func(context.Context) (row.Receipt, error)) (receipt row.Receipt, acted bool, err error) {
	// The same bytes are sent for as long as they are valid, so that none land twice.
	valid, cancel := context.WithTimeout(ctx, p.Signer.Lifetime)
	defer cancel()
	switch receipt, err = send(valid); {
	case err == nil:
		return receipt, true, nil
	case !Retryable(err) && !overtaken(err):
		return receipt, false, err
	case pb.CodeOf(err) == pb.Code_RATE_LIMITED:
		p.ReportSlowed(err)
	case ctx.Err() == nil && !errors.Is(err, client.ErrUnreachable):
		p.log("refused", 0, "", "a transaction did not go through: %s", err)
	}
	pause(ctx)
	return receipt, false, ctx.Err()
}

// ReportSlowed says that the node holds the player back, unless that was lately said.
func (p *Player) ReportSlowed(refusal error) {
	p.mutex.Lock()
	due := time.Since(p.slowedAt) > slowedNotice
	if due {
		p.slowedAt = time.Now()
	}
	p.mutex.Unlock()
	if due {
		p.log("slowed", 0, "", "play is slowed by the node, and clocks run meanwhile (%s). Play fewer matches at once, "+
			"or have its operator raise the [rates] in its config.toml", refusal)
	}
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
