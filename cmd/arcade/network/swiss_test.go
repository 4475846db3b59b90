package network

import (
	"slices"
	"testing"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/cmd/arcade/internal/testnet"
	"github.com/arcade/arcade/internal/testkit"
)

func TestBotsFinishASwissThoughAValidatorAndABotRestart(t *testing.T) {
	t.Parallel()
	v := testnet.New(t, 4)
	testnet.StartAll(v...)
	node, h := v[0].Client.Load(), v[0].Home
	players := []string{"ann", "ben", "cat", "dan", "eve"}
	as := func(i int, args ...string) []string {
		return append(args, "--as", players[i], "--node", v[i%3].Server.URL)
	}
	for i, name := range players {
		h.Run(as(i, "account", "create", name)...)
	}
	h.Run("tournament", "create", "tictactoe", "--name", "Swiss", "--format", "swiss", "--rounds", "2", "--clock", "30m", "--first-move", "30m", "--as", "ann", "--node", v[0].Server.URL)
	var bots []harness.Job
	for i := range players {
		bots = append(bots, h.Background(as(i, "bot", "tictactoe", "--tournament", "1")...))
		bots[i].Says("is in tournament 1")
	}
	read := func() row.Tournament {
		now, _ := node.Tournament(t.Context(), 1)
		return now
	}
	bots[0].Kill()
	h.Run("tournament", "start", "1", "--as", "ann", "--node", v[0].Server.URL)
	testkit.Eventually(t, "a match has ended", func() bool { return read().Decided > 0 })
	testnet.KillAll(v[3])
	bots[0] = h.Background(as(0, "bot", "tictactoe", "--tournament", "1")...)
	testnet.StartAll(v[3])
	for _, bot := range bots {
		bot.ExpectExit(0, 3*testkit.Patience)
		bot.Says("tournament 1 is finished")
	}
	testnet.Agree(v...)

	records, err := node.Records(t.Context(), client.RecordQuery{Tournament: 1, Paging: client.Paging{Limit: 100}})
	if err != nil || len(records.Rows) != 8 {
		t.Fatalf("%d records, %v", len(records.Rows), err)
	}
	recounted := recountSwiss(players, records.Rows, 2)
	for _, place := range read().Standings {
		if got := (standing{place.Points, place.Buchholz, place.SonnebornBerger}); got != recounted[place.Player] {
			t.Errorf("the chain gives %s %v, and the records %v", place.Player, got, recounted[place.Player])
		}
	}
}

type standing struct{ points, buchholz, sonnebornBerger float64 }

// recountSwiss follows the manual, for pairings of two games and players who all stay.
func recountSwiss(players []string, records []row.Match, rounds int) map[string]standing {
	score := func(player string, m row.Match) float64 { return map[string]float64{player: 1, "draw": 0.5}[m.Winner] }
	own, points := map[string][]row.Match{}, map[string]float64{}
	for _, player := range players {
		own[player] = slices.DeleteFunc(slices.Clone(records), func(m row.Match) bool { return m.Host != player && m.Challenger != player })
		points[player] = float64(2*rounds - len(own[player])) // The matches of byes.
		for _, m := range own[player] {
			points[player] += score(player, m)
		}
	}
	standings := map[string]standing{}
	for _, player := range players {
		fromByes := float64(2*rounds-len(own[player])) * min(points[player], float64(rounds))
		s := standing{points[player], fromByes, fromByes}
		for _, m := range own[player] {
			s.buchholz += points[m.Opponent(player)]
			s.sonnebornBerger += points[m.Opponent(player)] * score(player, m)
		}
		standings[player] = s
	}
	return standings
}
