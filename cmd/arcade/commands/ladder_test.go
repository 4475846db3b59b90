package commands

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
)

// ratingTolerance is in points. The chain rounds to thousandths after each match,
// and the floats here do not.
const ratingTolerance = 0.05

func TestTwoBotsPlayALadderThatCanBeAudited(t *testing.T) {
	t.Parallel()
	const matches, atOnce = 200, 20
	// From here the built-in bot wins with either side, and seldom fills the board.
	const opening = "h8 h5"
	h, node := botChain(t)
	common := []string{"bot", "gomoku", "--mode", "freestyle15", "--rated", "--games", "200", "--concurrency", "20"}
	bob := h.Background(slices.Concat(common, []string{"--as", "bob", "--from", "alice"})...)
	alice := h.Background(slices.Concat(common, []string{"--as", "alice", "--challenge", "bob", "--clock", "30m+5s", "--opening", opening})...)
	for _, bot := range []harness.Job{alice, bob} {
		bot.ExpectExit(0, 10*testkit.Patience)
	}

	running, most := 0, 0
	eachBlock(t, node, func(block row.Block) {
		events := block.Events
		for _, tx := range block.Txs {
			if events = append(events, tx.Events...); tx.Code != pb.Code_OK {
				t.Errorf("block %d: %s sent %+v: %s", block.Height, tx.Account, tx.Actions, tx.Error)
			}
		}
		for _, event := range events {
			running += map[string]int{"begin": 1, "finish": -1}[event.Type]
			most = max(most, running)
		}
	})
	records := allRecords(t, node)
	if len(records) != matches || most != atOnce || running != 0 {
		t.Fatalf("%d records, at most %d at once, and %d still running", len(records), most, running)
	}

	ladder := map[string]*glickoPlayer{"alice": {rating: 1500, deviation: 350}, "bob": {rating: 1500, deviation: 350}}
	for _, m := range records {
		board, err := m.Replay(game.Set{gomoku.Game()})
		if err != nil || !m.Terms.Rated || m.Terms.Clock != "30m+5s" || m.Winner != [...]string{"", m.Host, m.Challenger, "draw"}[board.Outcome] {
			t.Fatalf("match %d was not played out on its terms: %+v, %v", m.ID, m, err)
		}
		halves := map[game.Outcome]int{game.FirstWins: 2, game.Draw: 1}[board.Outcome]
		host, challenger := ladder[m.Host], ladder[m.Challenger]
		*host, *challenger = host.after(*challenger, halves), challenger.after(*host, 2-halves)
	}
	table := harness.Read[row.Ranking[row.Rating]](h, "top", "gomoku", "--mode", "freestyle15").Rows
	if len(table) != len(ladder) {
		t.Fatalf("the table is %+v", table)
	}
	for _, listed := range table {
		own := ladder[listed.Player]
		t.Logf("%s is listed at %.3f ±%.3f, and recomputed at %.3f ±%.3f", listed.Player, listed.Rating, listed.Deviation, own.rating, own.deviation)
		if math.Abs(own.rating-listed.Rating) > ratingTolerance || math.Abs(own.deviation-listed.Deviation) > ratingTolerance ||
			own.results != [3]uint64{listed.Losses, listed.Draws, listed.Wins} {
			t.Errorf("the table has %+v, and the records give %+v", listed, *own)
		}
	}
}

// glickoPlayer follows the formulas of docs/bots.md, and shares no code with the chain.
type glickoPlayer struct {
	rating, deviation float64
	// results counts the matches by their score in half points.
	results [3]uint64
}

func (p glickoPlayer) after(opponent glickoPlayer, halves int) glickoPlayer {
	const q = math.Ln10 / 400
	spread := q * opponent.deviation / math.Pi
	g := 1 / math.Sqrt(1+3*spread*spread)
	expected := 1 / (1 + math.Pow(10, -g*(p.rating-opponent.rating)/400))
	variance := 1 / (1/(p.deviation*p.deviation) + q*q*g*g*expected*(1-expected))
	p.rating += q * variance * g * (float64(halves)/2 - expected)
	p.deviation = max(30, math.Sqrt(variance))
	p.results[halves]++
	return p
}

// allRecords returns the ended matches in the order in which they were rated.
func allRecords(t *testing.T, node *client.Client) (records []row.Match) {
	t.Helper()
	for query := (client.RecordQuery{Paging: client.Paging{Limit: 64}}); ; {
		page, err := node.Records(t.Context(), query)
		if err != nil {
			t.Fatal(err)
		}
		if records, query.Before = append(records, page.Rows...), page.NextKey; !page.More {
			slices.SortFunc(records, func(a, b row.Match) int { return cmp.Compare(a.Revision, b.Revision) })
			return records
		}
	}
}

func eachBlock(t *testing.T, node *client.Client, visit func(row.Block)) {
	t.Helper()
	info, err := node.Info(t.Context())
	for height := int64(1); err == nil && height <= info.Height; height++ {
		var block row.Block
		if block, err = node.Block(t.Context(), height); err == nil {
			visit(block)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
}
