package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

const (
	rivals        = 1000
	floodLength   = 10 * time.Second
	floodTxRate   = 5000
	floodByteRate = 20e6
	// The honest players come after the rivals: two for each match, and one who plays none.
	honestMatches = 4
	thinking      = 50 * time.Millisecond
)

// floods each give the nth transaction of the rivals. Each is sent at the highest rate
// that the promise covers.
var floods = []struct {
	name, field string
	// perRequest is how many transactions each request carries.
	perRequest int
	prepare    func(f *flooded) func(n int) []byte
}{
	{"short runs", "flood_move_ms", 20, (*flooded).shortRuns},
	{"long runs", "flood_move_ms", 1, (*flooded).longRuns},
	{"challenges", "flood_move_ms", 20, (*flooded).challenges},
	{"clocked moves", "flood_move_ms", 20, (*flooded).clockedMoves},
	{"lone challenges", "lone_flood_move_ms", 1, (*flooded).challenges},
	{"lone clocked moves", "lone_flood_move_ms", 1, (*flooded).clockedMoves},
}

// flooded is a chain with the default rates. The honest players use its first node.
type flooded struct {
	*cluster
	crowd *crowd
	node  *client.Client
}

// underFloods times the moves of honest players while a thousand rivals flood every
// node, and keeps the worst of each figure.
func (b *bench) underFloods(prefix string, validators int) {
	c := newCrowd(rivals+2*honestMatches+2, rivals/2+honestMatches+1)
	genesis := c.genesis()
	for player := 1; player < c.players; player++ {
		genesis.Accounts = append(genesis.Accounts, machine.GenesisAccount{Name: name(player), Key: fmt.Sprintf("%x", c.publicKey(player))})
	}
	otherField, sentField := prefix+"flood_other_ms", prefix+"flood_sent"
	b.figures[sentField] = 1
	for _, flood := range floods {
		moveField := prefix + flood.field
		func() {
			f := &flooded{cluster: b.newClusterWith("arcade", validators, genesis, func(*node.Config) {}), crowd: c}
			defer f.remove()
			f.start()
			f.node = must(client.New(f.urls[0]))
			moves, others, sent := f.measure(f.requests(flood.prepare(f), flood.perRequest))
			percentile, slowest := milliseconds(moves[len(moves)*99/100]), milliseconds(others[len(others)-1])
			fmt.Fprintf(os.Stderr, "  %s: %d moves, median %.0f ms, 99th percentile %.0f ms; others at most %.0f ms; %.2f of the flood sent\n",
				flood.name, len(moves), milliseconds(moves[len(moves)/2]), percentile, slowest, sent)
			b.figures[moveField], b.figures[otherField] = max(b.figures[moveField], percentile), max(b.figures[otherField], slowest)
			b.figures[sentField] = min(b.figures[sentField], sent)
		}()
	}
}

// submitting has the rivals hand in one run again and again. It is replayed every time.
func (f *flooded) submitting(gameName string, mode *game.RunMode, played *game.Recorder, log game.Log) func(int) []byte {
	submit := &pb.Submit{Game: gameName, Mode: mode.Name, Seed: make([]byte, len(game.Seed{})), Inputs: mode.Encode(log), Score: played.Run().Score(), Work: mode.Work(log)}
	return func(n int) []byte { return f.crowd.sign(n%rivals, &pb.Action_Submit{Submit: submit}) }
}

// shortRuns are valid games of renju, whose computer player makes them dear for their size.
func (f *flooded) shortRuns() func(int) []byte {
	mode := must(must(games.Find("gomoku")).Run("renju"))
	played, bot := mode.Record(game.Seed{}), mode.Bot()
	for !played.Over() {
		check(played.Step(bot(played.Run())))
	}
	return f.submitting("gomoku", mode, played, played.Log())
}

// longRuns are of the largest size. They decode, so only a replay can tell that they are no games.
func (f *flooded) longRuns() func(int) []byte {
	mode := must(must(games.Find("tetromino")).Run(""))
	log := game.Log{Ticks: 100_000}
	for i := range uint32(300_000) {
		log.Inputs = append(log.Inputs, game.TimedInput{Tick: i / 4})
	}
	return f.submitting("tetromino", mode, mode.Record(game.Seed{}), log)
}

func (f *flooded) challenges() func(int) []byte {
	return func(n int) []byte {
		return f.crowd.sign(n%rivals, &pb.Action_Challenge{Challenge: &pb.Invite{Game: "gomoku"}})
	}
}

// clockedMoves are as urgent as the honest ones. They go round 5,000 matches. They are
// signed beforehand, so after a refusal the later ones of its match are out of turn.
func (f *flooded) clockedMoves() func(int) []byte {
	const pairs, each = rivals / 2, 10
	ids := make([][]uint64, pairs)
	f.inTurn(openRequests, pairs, func(pair int) { ids[pair] = f.begin(2*pair, each, &pb.Terms{Total: time.Hour.Microseconds()}) })
	return func(n int) []byte {
		pair, match, ply := n%pairs, n/pairs%each, n/pairs/each
		return f.crowd.sign(2*pair+ply%2, nthMove(2*pair, ids[pair][match], ply))
	}
}

// begin starts some matches between a host and the player after.
func (f *flooded) begin(host, count int, terms *pb.Terms) []uint64 {
	challenge := &pb.Action_Challenge{Challenge: &pb.Invite{Game: "gomoku", Mode: "freestyle", To: name(host + 1), Terms: terms}}
	ids := f.send(host, slices.Repeat([]pb.ActionKind{challenge}, count)...)
	var accepts []pb.ActionKind
	for _, id := range ids {
		accepts = append(accepts, &pb.Action_Accept{Accept: &pb.Answer{Id: id}})
	}
	return f.send(host+1, accepts...)
}

// send tries again on BUSY, as every client does, and returns once the outcome is final.
func (f *flooded) send(player int, actions ...pb.ActionKind) []uint64 {
	return must(f.node.Submit(f.ctx, f.crowd.sign(player, actions...))).IDs
}

// nthMove fills the board in a pattern that nobody wins.
func nthMove(host int, id uint64, ply int) pb.ActionKind {
	row, place := ply/12, ply%12
	column := place/4*4 + [4]int{0, 2, 1, 3}[place%4] + 2*(row%2)
	return &pb.Action_Move{Move: &pb.Act{
		Game: "gomoku", Host: name(host), Challenger: name(host + 1), Id: id, By: name(host + ply%2), Move: fmt.Sprintf("%c%d", 'a'+column, row+1),
	}}
}

// requests spreads a flood over the nodes and over both routes, so each node gets it from its peers too.
func (f *flooded) requests(nth func(int) []byte, perRequest int) []request {
	size := len(nth(0))
	count := int(floodLength.Seconds() * min(floodTxRate, floodByteRate/float64(size)))
	batches := slices.Collect(slices.Chunk(parallel(count, nth), perRequest))
	return parallel(len(batches), func(i int) request {
		url := f.urls[i/2%len(f.urls)]
		if i%2 == 0 {
			return newRequest(url+"/v1/txs", map[string]any{"txs": batches[i]})
		}
		var calls []rpcCall
		for id, tx := range batches[i] {
			calls = append(calls, rpcCall{"2.0", id, "broadcast_tx_async", map[string]any{"tx": tx}})
		}
		if len(calls) == 1 {
			return newRequest(url, calls[0])
		}
		return newRequest(url, calls)
	})
}

// measure returns the sorted times of the honest moves and of the other honest
// transactions, and the part of the flood that was sent in its time.
func (f *flooded) measure(flood []request) (moves, others []time.Duration, sent float64) {
	var ids []uint64
	for match := range honestMatches {
		ids = append(ids, f.begin(rivals+2*match, 1, &pb.Terms{PerMove: 10 * time.Second.Microseconds()})...)
	}
	ctx, stop := context.WithTimeout(f.ctx, floodLength)
	defer stop()
	times := make([][]time.Duration, honestMatches+1)
	f.inTurn(honestMatches+2, honestMatches+2, func(job int) {
		if job > honestMatches {
			sent = pour(ctx, flood)
			return
		}
		for ply := 0; ctx.Err() == nil && ply < 200; ply++ {
			player, action := rivals+2*job, pb.ActionKind(&pb.Action_Challenge{Challenge: &pb.Invite{Game: "gomoku"}})
			if job < honestMatches {
				player, action = player+ply%2, nthMove(player, ids[job], ply)
			} else {
				time.Sleep(10 * thinking)
			}
			time.Sleep(thinking)
			times[job] = append(times[job], timed(func() { f.send(player, action) }))
		}
	})
	return slices.Sorted(slices.Values(slices.Concat(times[:honestMatches]...))), slices.Sorted(slices.Values(times[honestMatches])), sent
}
