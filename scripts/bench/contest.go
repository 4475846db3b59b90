package main

import (
	"crypto/ed25519"
	"fmt"
	"sync"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

const contestBots, contestSeconds = 500, 60

// pacedPlay is how one bot's attempt went.
type pacedPlay struct {
	stalled bool
	// slowest is the longest time from the end of a leg to the chance that it earns.
	slowest time.Duration
	score   uint64
	attempt uint64
	err     error
}

// contest has bots play tetromino at its own speed, on a node with the default settings.
// They start at the same moment, so their checkpoints come in bursts.
func (b *bench) contest() {
	bots := b.scaled(contestBots)
	c := newCrowd(bots, bots/2)
	genesis := c.genesis()
	for player := 1; player < bots; player++ {
		genesis.Accounts = append(genesis.Accounts, machine.GenesisAccount{Name: name(player), Key: fmt.Sprintf("%x", c.publicKey(player))})
	}
	cl := b.newClusterWith("arcade", 1, genesis, func(*node.Config) {})
	defer cl.remove()
	cl.start()
	chain := must(client.New(cl.urls[0]))
	signer := func(player int) *client.Signer { return chain.Signer(name(player), ed25519.PrivateKey(c.keys[player])) }

	length := time.Duration(b.scaled(contestSeconds)) * time.Second
	terms := &pb.TournamentTerms{Name: "Bench", Game: "tetromino", Score: &pb.ScoreTerms{Ends: time.Now().Add(time.Hour).UnixMicro(), Length: length.Microseconds()}}
	id := must(signer(0).Send(b.ctx, &pb.Action_Organise{Organise: terms})).IDs[0]
	plays := make([]pacedPlay, bots)
	everyBot := func(do func(player int)) {
		var all sync.WaitGroup
		for player := range bots {
			all.Go(func() { do(player) })
		}
		all.Wait()
		for _, play := range plays {
			check(play.err)
		}
	}
	everyBot(func(player int) {
		_, plays[player].err = signer(player).Send(b.ctx, &pb.Action_Join{Join: &pb.Entry{Tournament: id}})
	})
	must(signer(0).Send(b.ctx, &pb.Action_Direct{Direct: &pb.Direct{Tournament: id, Power: pb.Power_POWER_START}}))
	everyBot(func(player int) { plays[player].err = b.playPaced(chain, signer(player), id, &plays[player]) })

	for must(chain.Tournament(b.ctx, id)).Running > 0 {
		time.Sleep(100 * time.Millisecond)
	}
	b.figures["contest_bots"], b.figures["contest_unstalled"] = float64(bots), 0
	for _, play := range plays {
		if run := must(chain.Run(b.ctx, play.attempt)); run.Score != play.score {
			panic(fmt.Sprintf("attempt %d played to %d points, and the chain gives it %d", run.ID, play.score, run.Score))
		}
		if b.figures["contest_chance_ms"] = max(b.figures["contest_chance_ms"], milliseconds(play.slowest)); !play.stalled {
			b.figures["contest_unstalled"]++
		}
	}
}

// playPaced sends each leg when it would end. The attempt stalls if a leg's chance is not there when it should begin.
func (b *bench) playPaced(chain *client.Client, signer *client.Signer, contest uint64, play *pacedPlay) error {
	receipt, err := signer.Send(b.ctx, &pb.Action_Attempt{Attempt: &pb.BeginAttempt{Tournament: contest, Bot: true}})
	if err != nil {
		return err
	}
	var a row.Attempt
	play.attempt = receipt.IDs[0]
	if a, err = chain.Attempt(b.ctx, play.attempt, 0); err != nil {
		return err
	}
	mode := must(must(games.Find(a.Game)).Run(a.Mode)).Paced(a.MaxTicks, &a.Chance)
	played, bot := mode.Record(must(game.ParseSeed(a.Seed))), mode.Bot()
	legLength, ends := time.Duration(a.LegTicks)*mode.Tick, time.Now().Add(time.Duration(a.DueMS)*time.Millisecond)
	play.stalled = time.Until(ends) < legLength
	for leg := uint32(0); !played.Over(); leg, ends = leg+1, ends.Add(legLength) {
		for !played.Over() && played.Log().Ticks < (leg+1)*a.LegTicks {
			if err := played.Step(bot(played.Run())); err != nil {
				return err
			}
		}
		time.Sleep(time.Until(ends))
		checkpoint := &pb.Checkpoint{Attempt: a.ID, Leg: leg, Inputs: mode.Encode(played.Log().Part(leg*a.LegTicks, a.LegTicks)), Last: played.Over()}
		if _, err := signer.Send(b.ctx, &pb.Action_Checkpoint{Checkpoint: checkpoint}); err != nil {
			return err
		}
		news, err := chain.Attempt(b.ctx, a.ID, uint32(len(a.Chance)))
		if err != nil {
			return err
		}
		a.Chance, play.slowest = append(a.Chance, news.Chance...), max(play.slowest, time.Since(ends))
	}
	play.score, play.stalled = played.Run().Score(), play.stalled || play.slowest > legLength
	return nil
}
