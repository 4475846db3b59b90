package promises

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
)

const vote = `this needs protocol 2, and the chain runs protocol 1. Its validators raise it by a vote: "arcade council propose protocol 2"`

func refusesTournaments(h harness.Home) {
	h.T.Helper()
	const run = "tournament run tictactoe --engine one=builtin --engine two=builtin"
	for _, command := range []string{
		"tournament create gomoku --name Cup", "tournament join 1", "tournament show 1", "tournament show 1 --verify",
		"play --tournament 1", "bot gomoku --tournament 1", run, run + " --resume 1",
	} {
		h.Refuses(vote, append(strings.Fields(command), "--as", "alice")...)
	}
	h.Refuses("UNKNOWN_ACCOUNT", "get", "account", "one")
}

func TestANodeOfTheReleaseServesThisProgram(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.With(releasedProgram(t)).Serve("dev", "--port", "0")
	refusesTournaments(h)

	var ids []string
	for _, mode := range []string{"renju", "renju", "renju", "standard", "standard"} {
		ids = append(ids, newID(h, "alice", "challenge gomoku bob --mode", mode))
		as[any](h, "bob", "accept --match", ids[len(ids)-1])
		as[any](h, "bob", "resign --match", ids[len(ids)-1])
	}
	// The node ignores these filters.
	first := as[row.Page[row.Match]](h, "alice", "history --mode renju --limit 2")
	rest := as[row.Page[row.Match]](h, "alice", "history --mode renju --limit 2 --before", first.NextKey)
	if len(first.Rows) != 2 || len(rest.Rows) != 1 || fmt.Sprint(rest.Rows[0].ID) != ids[0] || rest.More {
		t.Errorf("the pages are %+v and %+v", first, rest)
	}
	for filter, want := range map[string]int{"--tournament 9": 0, "--until 2020-01-01": 0, "--since 2020-01-01": len(ids)} {
		if found := as[row.Page[row.Match]](h, "alice", "history "+filter).Rows; len(found) != want {
			t.Errorf("%s finds %d matches, want %d", filter, len(found), want)
		}
	}
}

func TestAChainAtProtocol1NamesTheVoteUntilDevUpgradesIt(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	if _, err := thaw(filepath.Join(frozenHomes, "v1-dev.zip"), h.Dir); err != nil {
		t.Fatal(err)
	}
	node := h.Serve("start", "--port", "0")
	h.Refuses(vote, "council", "propose", "suspend", "bob")
	h.Refuses(vote, "council", "propose", "sign-up", "validators")
	refusesTournaments(h)
	for _, term := range []string{"--clock=2m+0s,5s/move", "--draw-after=100", "--opening=" + longOpening()} {
		h.Refuses(vote, "challenge", "gomoku", "bob", term, "--as", "alice")
	}
	named := filepath.Join(t.TempDir(), "named.sgf")
	if err := os.WriteFile(named, []byte("(;PB[ann]RE[W+R];B[hh])"), 0o600); err != nil {
		t.Fatal(err)
	}
	if kept := harness.Read[row.Run](h, "submit", named, "--as", "alice"); len(kept.Moves) != 1 || kept.First != "" {
		t.Errorf("a record with names is kept as %+v, want its moves alone", kept)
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
