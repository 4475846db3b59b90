package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
	"github.com/arcade/arcade/x/state"
)

const (
	ladderPlayers = 500
	// ladderRounds is how many players each one hosts.
	ladderRounds = 4
	// A match has from shortestMatch to twice as many plies.
	shortestMatch  = 27
	recordsInAPage = 25
	// revisionsOfMatch is about how many one match uses up.
	revisionsOfMatch = 45
)

// ladder is a chain's state with many finished matches. A million cannot be played in
// minutes, so each pair plays one, and the others are its copies under later IDs.
type ladder struct {
	*offline
	played  []*pb.Match
	matches int
}

// records compares two nodes, one of which has ten times the finished matches.
func (b *bench) records() {
	matches := b.scaled(1_000_000)
	c := newCrowd(ladderPlayers, ladderPlayers/2)
	few, many := b.newCluster("arcade", 1, c), b.newCluster("arcade", 1, c)
	defer few.remove()
	defer many.remove()
	few.fillWithRecords(c, matches/10)
	many.fillWithRecords(c, matches)

	many.start()
	restart := median(3, func(int) time.Duration {
		many.stop()
		return many.start()
	})
	time.Sleep(2 * time.Second) // A node gives memory back just after it has started.
	b.figures["records_restart_ms"] = milliseconds(restart)
	b.figures["records_restart_checks"] = restart.Seconds() * stdlibVerifyRate(21)
	many.recordAnonymousMemory("record_bytes", matches)

	few.start()
	b.comparePages("records_page", few, many, matches, func() string { return "" })
	b.comparePages("history_page", few, many, matches, func() string { return name(rand.IntN(ladderPlayers)) })
	many.recordAnonymousMemory("record_bytes_served", matches)
}

// fillWithRecords gives a new home its state as a snapshot would, but before block 1.
func (cl *cluster) fillWithRecords(c *crowd, matches int) {
	l := &ladder{offline: &offline{bench: cl.bench, dir: must(os.MkdirTemp(cl.dir, "ladder"))}}
	l.app = must(app.Open(l.dir, games, app.Options{Scratch: true}))
	defer l.close()
	must(l.app.InitChain(cl.ctx, &abci.RequestInitChain{ChainId: chainID, AppStateBytes: must(cl.homes[0].Genesis()).AppState}))
	c.join(l.inBlocksOf(64))
	for round := range ladderRounds {
		l.playRound(c, round)
	}
	l.copyUpTo(matches)

	filled := must(app.Open(filepath.Join(string(cl.homes[0]), "data", "arcade"), games, app.Options{}))
	from, _, _ := l.app.Internals() //nolint:staticcheck // Only the store can take rows that no block made.
	to, _, _ := filled.Internals()  //nolint:staticcheck // The same.
	snapshot, exported := io.Pipe()
	defer snapshot.Close()
	go func() { exported.CloseWithError(from.Latest().Export(exported)) }()
	check(to.Restore(0, from.Latest().Hash(), snapshot))
	check(filled.Close())
}

// playRound has every player host a rated match with a clock, which ends by resignation.
func (l *ladder) playRound(c *crowd, round int) {
	const game, mode = "gomoku", "freestyle15"
	script, commit := longGame(must(must(games.Find(game)).Board(mode))), l.inBlocksOf(ladderPlayers)
	guest := func(host int) int { return (host + 1 + round) % ladderPlayers }
	terms := &pb.Terms{Rated: true, Total: (5 * time.Minute).Microseconds(), Increment: time.Second.Microseconds()}
	var ids []uint64
	for _, result := range l.block(parallel(ladderPlayers, func(host int) []byte {
		return c.sign(host, &pb.Action_Challenge{Challenge: &pb.Invite{Game: game, Mode: mode, To: name(guest(host)), Terms: terms}})
	})) {
		if result.Code != abci.CodeTypeOK {
			panic(result.Log)
		}
		var receipt pb.Receipt
		check(receipt.Unmarshal(result.Data))
		ids = append(ids, receipt.Ids[0])
	}
	commit(parallel(ladderPlayers, func(host int) []byte {
		return c.sign(guest(host), &pb.Action_Accept{Accept: &pb.Answer{Id: ids[host]}})
	}))
	for ply := range 2*shortestMatch + 1 {
		var txs [][]byte
		for host, id := range ids {
			by := [...]int{host, guest(host)}[ply%2]
			act := &pb.Act{Game: game, Host: name(host), Challenger: name(guest(host)), Id: id, By: name(by)}
			if plies := shortestMatch + host%(shortestMatch+1); ply < plies {
				act.Move = script[ply]
				txs = append(txs, c.sign(by, &pb.Action_Move{Move: act}))
			} else if ply == plies {
				txs = append(txs, c.sign(by, &pb.Action_Resign{Resign: act}))
			}
		}
		commit(txs)
	}
	l.block(nil)
	check(l.app.Read(func(v machine.View, _ int64) error {
		for _, id := range ids {
			m := v.Match(id)
			if !m.Ended() || len(m.Contest.Ratings) != 2 {
				return fmt.Errorf("match %d is not a rated record", id)
			}
			l.played, l.matches = append(l.played, m), l.matches+1
		}
		return nil
	}))
}

// copyUpTo writes only the rows, since a restore derives the rest.
func (l *ladder) copyUpTo(matches int) {
	const copiesInABlock = 50_000
	db, _, _ := l.app.Internals() //nolint:staticcheck // Only the store can take rows that no block made.
	for now := time.Now().UnixMicro(); l.matches < matches; {
		check(l.ctx.Err())
		l.height++
		block := db.Begin(l.height)
		for end := min(matches, l.matches+copiesInABlock); l.matches < end; l.matches++ {
			m := l.played[l.matches%len(l.played)]
			m.Id, m.Revision, m.Contest.EndedAt = uint64(l.matches+1), uint64(l.matches+1)*revisionsOfMatch, now+int64(l.matches)
			key := must(machine.RowKey(fmt.Sprintf("match/%s/%s/%s/%d", m.Game, m.Host, m.Challenger, m.Id)))
			block.Set(key, must(m.Marshal()), state.Archived)
		}
		check(block.Commit())
	}
}

// recordAnonymousMemory notes all that the first node holds outside files, where the system tells.
func (cl *cluster) recordAnonymousMemory(field string, matches int) {
	cl.recordStatus(field, "RssAnon", matches)
}

// comparePages has the two nodes take turns, since a shared machine's speed drifts.
func (b *bench) comparePages(field string, few, many *cluster, matches int, player func() string) {
	const samples = 301
	var times [2][samples]time.Duration
	for i := range samples {
		times[0][i], times[1][i] = few.timePage(matches/10, player()), many.timePage(matches, player())
	}
	for size, suffix := range []string{"_us", "_10x_us"} {
		b.figures[field+suffix] = microseconds(median(samples, func(i int) time.Duration { return times[size][i] }))
	}
}

// timePage starts at a random place in the later half of the history.
func (cl *cluster) timePage(matches int, player string) time.Duration {
	before := (matches - rand.IntN(matches/2)) * revisionsOfMatch
	var body bytes.Buffer
	took := timed(func() {
		response, err := http.Get(fmt.Sprintf("%s/v1/records?limit=%d&before=%d&player=%s", cl.urls[0], recordsInAPage, before, player))
		check(err)
		defer response.Body.Close()
		must(body.ReadFrom(response.Body))
	})
	var page struct{ Rows []struct{} }
	if check(json.Unmarshal(body.Bytes(), &page)); len(page.Rows) != recordsInAPage {
		panic(fmt.Sprintf("a page has %d records: %.200s", len(page.Rows), &body))
	}
	return took
}
