package network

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
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/cmd/arcade/internal/testnet"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
	"github.com/arcade/arcade/x/tictactoe"
)

// olderGames are those of a release that had only one.
var olderGames = game.Set{tictactoe.Game()}

// homeOfRelease makes a dev home as a release with other games would have.
func homeOfRelease(t *testing.T, games ...*pb.GameVersion) (*testnet.Member, node.Config) {
	m, config, genesis := testnet.NewMember(harness.NewHome(t)), node.DefaultConfig(), machine.NewGenesis(olderGames)
	config.Kind, genesis.Games = node.Dev, append(genesis.Games, games...)
	config.SetPort(0)
	m.Must(node.Home(m.Dir).Prepare(config))
	m.Must(node.Home(m.Dir).AddValidator(&genesis))
	file, err := node.GenesisFile(node.NewChainID(node.Dev), genesis)
	m.Must(err)
	m.Must(node.Home(m.Dir).SetGenesis(file))
	return m, config
}

func TestDevUpgradesAnOlderHome(t *testing.T) {
	t.Parallel()
	m, config := homeOfRelease(t)
	older, err := node.Start(node.Home(m.Dir), config, olderGames, io.Discard)
	m.Must(err)
	t.Cleanup(func() { _ = older.Stop() })
	connection, err := client.New(older.URL())
	m.Must(err)
	m.Client.Store(connection)
	guest, _, err := m.Invite(t.Context(), m)
	m.Must(err)

	// This program knows the game, but the node that runs is still the older one.
	id := fmt.Sprint(harness.Read[row.Proposal](m.Home, "council", "propose", "enable-game", "snake").ID)
	m.Refuses("the running node does not know version 1 of the rules of snake", "council", "ready", id)
	m.Must(older.Stop())
	m.Launch("start")
	if proposal := harness.Read[row.Proposal](m.Home, "council", "ready", id); proposal.Verdict != "enacted" {
		t.Fatalf("after a restart, the proposal is %+v", proposal)
	}
	m.Refuses("gomoku", "create", "gomoku", guest, "--as", "validator")
	m.Must(m.Server.Stop())

	m.Launch("dev")
	m.Run("create", "gomoku", guest, "--as", "alice")
	if info := harness.Read[row.Info](m.Home, "get", "info"); len(info.Games) != 5 {
		t.Fatalf("the chain has the games %v", info.Games)
	}
	m.Must(m.Server.Stop())
	if _, err := node.Start(node.Home(m.Dir), config, olderGames, io.Discard); err == nil || !strings.Contains(err.Error(), "install a release that does") {
		t.Fatalf("the older release gives %v", err)
	}
}

func TestAHomeOfANewerReleaseIsLeftAlone(t *testing.T) {
	t.Parallel()
	m, _ := homeOfRelease(t, &pb.GameVersion{Name: "chess", Rules: 1})
	m.Refuses("does not know version 1 of the rules of chess", "dev")
	if _, err := os.Stat(filepath.Join(m.Dir, "data", "blockstore.db")); err == nil {
		t.Fatal("CometBFT was started")
	}
}
