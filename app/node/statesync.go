package node

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path"
	"slices"
	"time"

	cmtconfig "github.com/cometbft/cometbft/config"

	"github.com/arcade/arcade/app/internal/store"
	"github.com/arcade/arcade/app/row"
)

const (
	// discoveryTime is the least that the engine will wait for offers of snapshots.
	discoveryTime = 5 * time.Second
	// trustPeriod has no end in practice. No stake unbonds here, and the newest header
	// of an idle chain can be of any age.
	trustPeriod = 100 * 365 * 24 * time.Hour
)

// hasHistory reports whether the home holds a state that it can go on from.
func (h Home) hasHistory() bool { return h.has(stateDir) && !h.has(restoringFile) }

// prepareRestore sets a node up to start from a snapshot, if it is to. The engine
// cannot start on what a state sync leaves before its first block, so until then a
// file marks the data as worthless, and the next start begins again.
func (n *Node) prepareRestore(settings *cmtconfig.Config) error {
	join := n.config.Join
	if n.home.has(restoringFile) {
		if err := n.home.dropData(); err != nil {
			return err
		}
	}
	if join.Node == "" || n.home.hasHistory() {
		return nil
	}
	if err := n.home.write(restoringFile, nil); err != nil {
		return err
	}
	n.restoring.Store(true)
	sync := settings.StateSync
	// The engine insists on a second node to compare with.
	sync.Enable, sync.RPCServers = true, slices.Repeat([]string{withDefaultPort(join.Node)}, 2)
	sync.TrustHeight, sync.TrustHash, sync.TrustPeriod, sync.DiscoveryTime = join.Height, join.Hash, trustPeriod, discoveryTime
	return nil
}

// dropData removes all data but the record of what the validator has signed.
func (h Home) dropData() error {
	release, err := h.lock()
	if err != nil {
		return err
	}
	release()
	entries, err := os.ReadDir(h.path(dataDir))
	for _, entry := range entries {
		if file := path.Join(dataDir, entry.Name()); file != validatorStateFile && file != restoringFile {
			err = errors.Join(err, os.RemoveAll(h.path(file)))
		}
	}
	if err != nil {
		return err
	}
	return os.Remove(h.path(restoringFile))
}

// lock keeps a node from starting in the home, and fails if one runs there.
func (h Home) lock() (release func(), err error) {
	release, err = store.Lock(h.path(stateDir))
	if errors.Is(err, store.ErrLocked) {
		return nil, h.inUse()
	}
	return release, err
}

func (h Home) inUse() error {
	url, _ := h.URL()
	return fmt.Errorf("the home %s is in use by a node at %s: stop that, or choose another home", h, url)
}

// checkRestore gives up on a state sync, which the engine would try for ever.
func (n *Node) checkRestore(status row.Node) error {
	patience := time.Duration(n.config.Join.PatienceSeconds) * time.Second
	if !n.restoring.Load() || n.applying.Load() || n.lastProgress.age() < patience {
		return nil
	}
	why := "no peer sent one that matches the chain's signed headers"
	if status.Peers == 0 {
		why = "no node of p2p.peers in config.toml can be reached"
	}
	return n.restoreFailed(fmt.Errorf("for %s, %s", patience, why))
}

func (n *Node) restoreFailed(cause error) error {
	return fmt.Errorf(`cannot start from a snapshot: %w. Start again, or run "arcade init --join" anew, with another node or with --sync blocks`, cause)
}

// withDefaultPort serves the engine's client, which dials a URL's host as it stands.
func withDefaultPort(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Port() != "" {
		return address
	}
	parsed.Host = net.JoinHostPort(parsed.Hostname(), map[string]string{"http": "80", "https": "443"}[parsed.Scheme])
	return parsed.String()
}
