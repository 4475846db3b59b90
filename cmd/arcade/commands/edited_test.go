package commands

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/cmd/cli"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

// Called as "dev", the test binary is a second build of arcade, in which two modes of gomoku have traded their rules.
func init() {
	if len(os.Args) > 1 && os.Args[1] == "dev" {
		edited := gomoku.Game()
		edited.Boards[0].Name, edited.Boards[1].Name = edited.Boards[1].Name, edited.Boards[0].Name
		cli.Main(tictactoe.Game(), edited, snake.Game(), tetromino.Game(), gomoku.Swap2())
	}
}

func TestDevNoticesEditedRulesAndResets(t *testing.T) {
	t.Parallel()
	original := harness.NewHome(t)
	edited := original.With(os.Args[0])
	session := func(h harness.Home, flag string, commands ...string) *harness.Server {
		t.Helper()
		server := h.Serve("dev", "--port", "0", flag)
		for _, command := range commands {
			original.Run(append(strings.Fields(command), "--as", "alice")...)
		}
		if err := server.Stop(); err != nil {
			t.Fatal(err)
		}
		return server
	}
	first := session(original, "--reset", "create tictactoe bob", "trust "+original.Dir+"/config/genesis.json")
	// No game has met the edit yet.
	session(edited, "--reset=false", "move tictactoe bob b2")
	session(original, "--reset=false", "create gomoku bob --mode freestyle")
	for range 2 {
		edited.Refuses("arcade dev --reset", "dev", "--port", "0")
	}

	fresh := session(edited, "--reset", "create gomoku bob --mode freestyle", "show gomoku bob --verify")
	aside := regexp.MustCompile(`kept in (.*), which`).FindStringSubmatch(fresh.Stderr.String())
	if aside == nil || fresh.ChainID == first.ChainID {
		t.Fatalf("the chain %s follows %s: %s", fresh.ChainID, first.ChainID, fresh.Output())
	}
	old := harness.HomeAt(t, aside[1])
	if server := old.Serve("dev", "--port", "0"); server.ChainID != first.ChainID || !strings.Contains(old.Run("inbox", "bob"), "tictactoe") {
		t.Errorf("the old chain was not kept: %s", server.Output())
	}
	old.Refuses("is in use", "dev", "--reset")
}
