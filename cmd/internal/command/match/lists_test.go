package match

import (
	"strings"
	"testing"

	"github.com/arcade/arcade/app/row"
)

func TestTheInboxOffersNoTurnOnceAFlagHasFallen(t *testing.T) {
	m := row.Match{ID: 7, Game: row.Game{Host: "ann", Challenger: "ben", Turn: "ann", Winner: "none"}, Clocks: &row.Clocks{Running: "ben", Fallen: "ann"}}
	for player, want := range map[string]string{"ann": "ann is out of time ", "ben": "ann is out of time: claim it"} {
		if table := gamesTable(player, []row.Match{m}); !strings.Contains(table, want) {
			t.Errorf("%s sees no %q in:\n%s", player, want, table)
		}
	}
}
