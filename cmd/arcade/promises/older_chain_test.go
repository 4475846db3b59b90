package promises

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
)

func TestAChainAtProtocol1NamesTheVoteUntilDevUpgradesIt(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	if _, err := thaw(filepath.Join(frozenHomes, "v1-dev.zip"), h.Dir); err != nil {
		t.Fatal(err)
	}
	node := h.Serve("start", "--port", "0")
	const vote = `this needs protocol 2, and the chain runs protocol 1. Its validators raise it by a vote: "arcade council propose protocol 2"`
	h.Refuses(vote, "council", "propose", "suspend", "bob")
	h.Refuses(vote, "council", "propose", "sign-up", "validators")
	h.Refuses(vote, "tournament", "create", "gomoku", "--name", "Cup", "--as", "alice")
	h.Refuses(vote, "tournament", "join", "1", "--as", "alice")
	h.Refuses(vote, "play", "--tournament", "1", "--as", "alice")
	for _, term := range []string{"--clock=2m+0s,5s/move", "--draw-after=100", "--opening=" + longOpening()} {
		h.Refuses(vote, "challenge", "gomoku", "bob", term, "--as", "alice")
	}
	h.Refuses("the last validator cannot be removed", "council", "propose", "remove-validator", "validator")
	h.Refuses(`"arcade council propose enable-game swap2"`, "challenge", "swap2", "bob", "--as", "alice")
	h.Refuses(`"arcade council propose enable-game swap2"`, "show", "swap2", "bob", "--as", "alice")
	if err := node.Stop(); err != nil {
		t.Fatal(err)
	}

	dev := h.Background("dev", "--port", "0", "--sign-up", "validators")
	dev.Says("Upgraded the chain to protocol 2")
	dev.Says("Switched on version 1 of the rules of swap2")
	dev.Says("serves at")
	if info := harness.Read[row.Info](h, "get", "info"); info.Protocol < 2 || info.SignUp != "validators" {
		t.Fatalf("the chain is at protocol %d with sign-up %s", info.Protocol, info.SignUp)
	}
	h.Run("challenge", "gomoku", "bob", "--clock=2m+0s,5s/move", "--draw-after=100", "--opening="+longOpening(), "--as", "alice")
}

// longOpening returns 64 moves that make no line: the colours take turns along every third row.
func longOpening() (moves string) {
	for i := range 64 {
		moves += fmt.Sprintf("%c%d ", 'a'+i%16, 1+3*(i/16))
	}
	return moves
}
