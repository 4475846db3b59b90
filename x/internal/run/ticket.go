// Package run referees one-player games. A player draws a ticket, plays on its
// seed and submits the inputs, and every validator replays them for the score.
package run

import (
	"bytes"
	"crypto/sha256"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	ticketPrefix     chain.Key = "ticket/"
	unsettledTickets chain.Key = "~tu/" // ID
)

var tickets = chain.Table[pb.Ticket, *pb.Ticket]{
	Prefix: ticketPrefix,
	Key:    func(t *pb.Ticket) chain.Key { return ticketRowKey(t.Player, t.Game, t.Mode) },
	Indexes: func(t *pb.Ticket) []chain.Key {
		if t.StartedAt == 0 {
			return []chain.Key{unsettledTickets.Number(t.Id)}
		}
		return nil
	},
	Paths: []chain.Path{{Pattern: "ticket/PLAYER/GAME/MODE", Key: func(p chain.PathParts) chain.Key { return ticketRowKey(p.Names[0], p.Names[1], p.Names[2]) }}},
}

func ticketRowKey(player, game, mode string) chain.Key {
	return ticketPrefix.Name(player, game, mode)
}

// Ticket returns a player's latest ticket for a mode, or nil.
func (r Reader) Ticket(player, game, mode string) *pb.Ticket {
	return tickets.Get(r.state, ticketRowKey(player, game, mode))
}

// start gives the signer a ticket, whose seed the next block will fix.
func start(ctx *chain.Context, action *pb.Start) error {
	mode, rules, err := ctx.RunMode(action.Game, 0, action.Mode)
	if err != nil {
		return err
	}
	attempts := Read(ctx.State).Ticket(ctx.Signer, action.Game, mode.Name).GetAttempts() + 1
	ticket := &pb.Ticket{Player: ctx.Signer, Game: action.Game, Mode: mode.Name, Rules: rules, Id: ctx.NewID(), Attempts: attempts}
	tickets.Put(ctx, ticket)
	ctx.NeedTime()
	ctx.Emit(&pb.Event{Type: "start", By: ctx.Signer, Game: ticket.Game, Id: ticket.Id, Detail: ticket.Mode})
	return nil
}

// A ticket's seed is chance, then a mark that shows it to be a ticket's, then a
// mark of its owner. So a seed can be told from a stranger's without any state,
// long after its ticket was replaced.
const (
	chanceEnd     = 20
	ticketMarkEnd = 24
)

func settleTickets(ctx *chain.Context, now int64) {
	for _, ticket := range tickets.All(ctx.State, chain.Under(unsettledTickets)) {
		chance := digest(chain.Key("arcade/seed").Number(ticket.Id) + chain.Key(ctx.Header.Hash))
		seed := markSeed(chance[:chanceEnd], ctx.Params().ChainId, ticket.Player)
		ticket.Seed, ticket.StartedAt = seed[:], now
		tickets.Put(ctx, ticket)
	}
}

func markSeed(chance []byte, chainID, player string) game.Seed {
	var seed game.Seed
	copy(seed[:], chance)
	copy(seed[chanceEnd:], digest("arcade/ticket"+chain.Key(chance)))
	copy(seed[ticketMarkEnd:], digest(chain.Key("arcade/owner").Name(chainID, player)+chain.Key(chance)))
	return seed
}

// readMarks tells whether a seed is some ticket's, and whether the signer's.
func readMarks(ctx *chain.Context, seed game.Seed) (ticketed, own bool) {
	expected := markSeed(seed[:chanceEnd], ctx.Params().ChainId, ctx.Signer)
	return bytes.Equal(seed[:ticketMarkEnd], expected[:ticketMarkEnd]), seed == expected
}

func digest(data chain.Key) []byte {
	sum := sha256.Sum256([]byte(data))
	return sum[:]
}
