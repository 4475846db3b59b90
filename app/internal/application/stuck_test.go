package application_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/internal/testkit"
	"github.com/arcade/arcade/x/game"
)

func TestABlockThatIsStuckInRulesNamesTheGameAndTheMove(t *testing.T) {
	t.Parallel()
	e, release := newChainAt(t, 2), make(chan struct{})
	e.games = slices.Clone(testGames)
	mode := e.games[0].Boards[0]
	e.games[0].Boards = []game.BoardMode{mode}
	e.games[0].Boards[0].Play = func(b *game.Board, move string) (string, error) {
		if move == "c3" {
			<-release
		}
		return mode.Play(b, move)
	}
	e.reopen()
	e.do("alice", createGame("alice", "bob"), plainMove("alice", "b2"))

	request := &abci.RequestFinalizeBlock{Height: e.height + 1, Time: e.now, Txs: [][]byte{e.sign("bob", plainMove("bob", "c3"))}}
	e.SetStuckAfter(time.Second)
	done := make(chan error)
	go func() {
		_, err := e.FinalizeBlock(t.Context(), request)
		done <- err
	}()
	testkit.Eventually(t, "the block is stuck", func() bool { return e.Stuck() != "" })
	if report := e.Stuck(); !strings.Contains(report, `rules of tictactoe, mode classic, on the move "c3" after "b2"`) {
		t.Errorf("the report is %q", report)
	}
	close(release)
	if err := testkit.Receive(t, "the block ends", done); err != nil || e.Stuck() != "" {
		t.Errorf("once the rules have returned, the report is %q: %v", e.Stuck(), err)
	}
}
