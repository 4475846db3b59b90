//go:build unix

package terminal

import (
	"testing"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
)

func TestAClosedWindowSendsTheRunThoughSIGHUPIsIgnored(t *testing.T) {
	h, _ := playingHome(t, "alice")
	x := inTerminal(h.With("sh"), "-c", `trap "" HUP; exec "$0" play tetromino`, harness.Program(t))
	score := dropPiece(x)
	x.hangUp()
	x.wait()
	if best := harness.Read[row.Ranking[row.Score]](h, "top", "tetromino").Rows; len(best) != 1 || best[0].Score != score {
		t.Errorf("the leaderboard is %+v, want a score of %d", best, score)
	}
}
