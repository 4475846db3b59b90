package node

import (
	"fmt"
	"time"

	cmtconfig "github.com/cometbft/cometbft/config"

	"github.com/arcade/arcade/app/internal/comet"
	"github.com/arcade/arcade/app/internal/home"
	"github.com/arcade/arcade/app/row"
)

// prepareStateSync sets the node up to start from a snapshot, if it is to.
func (n *Node) prepareStateSync(settings *cmtconfig.Config) error {
	begun, err := home.BeginStateSync(n.home, n.config)
	if begun && err == nil {
		n.restoring.Store(true)
		comet.EnableStateSync(settings, n.config.Join.Node, n.config.Join.Height, n.config.Join.Hash)
	}
	return err
}

// checkStateSync gives up on a state sync, which CometBFT would try for ever.
func (n *Node) checkStateSync(status row.Node) error {
	patience := time.Duration(n.config.Join.PatienceSeconds) * time.Second
	if !n.restoring.Load() || n.beforeGenesis.Load() || n.applying.Load() || n.lastProgress.age() < patience {
		return nil
	}
	why := "no peer sent one that matches the chain's signed headers"
	if status.Peers == 0 {
		why = "no node of p2p.peers in config.toml can be reached"
	}
	return n.stateSyncFailed(fmt.Errorf("for %s, %s", patience, why))
}

func (n *Node) stateSyncFailed(cause error) error {
	return fmt.Errorf(`cannot start from a snapshot: %w. Start again, or run "arcade init --join" anew, with another node or with --sync blocks`, cause)
}
