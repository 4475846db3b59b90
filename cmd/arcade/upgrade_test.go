package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
	"github.com/arcade/arcade/x/tictactoe"
)

// olderGames are those of a release that had only one.
var olderGames = game.Set{tictactoe.Game()}

// homeOfRelease makes a dev home as a release with other games would have.
func homeOfRelease(t *testing.T, games ...*pb.GameVersion) (*member, node.Config) {
	m, config, genesis := newMember(newHome(t)), node.DefaultConfig(), machine.NewGenesis(olderGames)
	config.Kind, genesis.Games = node.Dev, append(genesis.Games, games...)
	config.SetPort(0)
	m.must(node.Home(m.dir).Prepare(config))
	m.must(node.Home(m.dir).AddValidator(&genesis))
	file, err := node.GenesisFile(node.NewChainID(node.Dev), genesis)
	m.must(err)
	m.must(node.Home(m.dir).SetGenesis(file))
	return m, config
}

func TestDevUpgradesAnOlderHome(t *testing.T) {
	t.Parallel()
	m, config := homeOfRelease(t)
	older, err := node.Start(node.Home(m.dir), config, olderGames, io.Discard)
	m.must(err)
	t.Cleanup(func() { _ = older.Stop() })
	connection, err := client.New(older.URL())
	m.must(err)
	m.client.Store(connection)
	guest, _, err := m.invite(t.Context(), m)
	m.must(err)

	// This program knows the game, but the node that runs is still the older one.
	id := fmt.Sprint(read[row.Proposal](m.home, "council", "propose", "enable-game", "snake").ID)
	m.refuses("the running node does not know version 1 of the rules of snake", "council", "ready", id)
	m.must(older.Stop())
	m.launch("start")
	if proposal := read[row.Proposal](m.home, "council", "ready", id); proposal.Verdict != "enacted" {
		t.Fatalf("after a restart, the proposal is %+v", proposal)
	}
	m.refuses("gomoku", "create", "gomoku", guest, "--as", "validator")
	m.must(m.server.stop())

	m.launch("dev")
	m.run("create", "gomoku", guest, "--as", "alice")
	if info := read[row.Info](m.home, "get", "info"); len(info.Games) != 4 {
		t.Fatalf("the chain has the games %v", info.Games)
	}
	m.must(m.server.stop())
	if _, err := node.Start(node.Home(m.dir), config, olderGames, io.Discard); err == nil || !strings.Contains(err.Error(), "install a release that does") {
		t.Fatalf("the older release gives %v", err)
	}
}

func TestAHomeOfANewerReleaseIsLeftAlone(t *testing.T) {
	t.Parallel()
	m, _ := homeOfRelease(t, &pb.GameVersion{Name: "chess", Rules: 1})
	m.refuses("does not know version 1 of the rules of chess", "dev")
	if _, err := os.Stat(filepath.Join(m.dir, "data", "blockstore.db")); err == nil {
		t.Fatal("the engine was started")
	}
}
