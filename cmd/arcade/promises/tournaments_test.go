package promises

import (
	"fmt"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
)

// frozenCertificates holds some of each frozen dev home's, with its genesis. They are never made again either.
const frozenCertificates = "testdata/certificates"

// The IDs in the frozen homes, from version 2.
const (
	frozenCup        = "5"
	frozenAbort      = "6"
	frozenContest    = "8"
	frozenAttempt    = "9"
	frozenRunningCup = "10"
)

// playOnInTournaments reads what a frozen home has on its disk alone, and finishes its running cup.
func playOnInTournaments(h harness.Home) {
	t := h.T
	if cup := harness.Read[row.Tournament](h, "tournament", "show", frozenCup); !cup.Final || cup.Standings[0].Player != "carol" || cup.Standings[0].Points != 3 {
		t.Errorf("the cup is %+v", cup)
	}
	if records := harness.Read[row.Page[row.Match]](h, "history", "--tournament", frozenCup).Rows; len(records) != 2 || records[0].Winner != "carol" || !records[1].Aborted {
		t.Errorf("the cup's records are %+v", records)
	}
	if best := harness.Read[row.Ranking[row.Score]](h, "top", "tictactoe", "--mode", "classic", "--by", "score", "--bots").Rows; len(best) != 1 || best[0].Player != "alice" {
		t.Errorf("the best runs are %+v", best)
	}
	h.Run("replay", frozenAttempt)

	steps(h, []string{"carol", "tournament", "leave", frozenRunningCup}, []string{"carol", "resign", "tictactoe", "dave"})
	var cup row.Tournament
	testkit.Eventually(t, "the running cup ends", func() bool {
		cup = harness.Read[row.Tournament](h, "tournament", "show", frozenRunningCup)
		return cup.Final
	})
	if fmt.Sprint(cup.Winners) != "[dave]" || cup.Standings[0].Wins != 3 {
		t.Errorf("the running cup came to %+v", cup)
	}
}

func TestFrozenCertificatesProveWhatTheyDid(t *testing.T) {
	h, dir := harness.NewHome(t), filepath.Join(frozenCertificates, "v2")
	for name, want := range map[string]string{
		"cup":     `"winners":\["carol"\].*"points":3,.*"withdrawn":"left".*"action":"pause".*"replayed":2,.*"verified"`,
		"aborted": `"id":6,.*"winner":"none","reason":"abort"},"verified"`,
		"contest": `"status":"cancelled".*"score":486,"attempts":1,"runs":\[9\].*"replayed":1,.*"verified"`,
		"attempt": `"score":486,"ticks":300,"paced":true,.*"tournament":8,"ending":"finished"},"verified"`,
	} {
		said := h.Run("verify", filepath.Join(dir, name+".json"), "--genesis", filepath.Join(dir, "genesis.json"), "--json")
		if !regexp.MustCompile(want).MatchString(said) {
			t.Errorf("%s.json does not prove %s, but %s", name, want, said)
		}
	}
}
