// Package testnet runs networks of validators for tests, each node in a process of its own.
package testnet

import (
	"context"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// Member is one node of a network, in a process of its own.
type Member struct {
	harness.Home
	Server *harness.Server
	// Client follows the node to the port that it takes at each start.
	Client atomic.Pointer[client.Client]
}

// New makes the homes of validators, and starts none.
func New(t *testing.T, validators int) []*Member {
	dir := filepath.Join(t.TempDir(), "net")
	harness.NewHome(t).Run("testnet", "init", "--validators", fmt.Sprint(validators), "--out", dir, "--port", "0")
	members := make([]*Member, validators)
	for i := range members {
		members[i] = NewMember(harness.HomeAt(t, string(node.TestnetHome(dir, i))))
		members[i].Configure(func(c *node.Config) { c.Rates.SignUpsPerSecond = 0 })
	}
	return members
}

// NewMember takes a home for a node, whose log is shown if the test fails.
func NewMember(h harness.Home) *Member {
	m := &Member{Home: h}
	h.T.Cleanup(func() {
		if h.T.Failed() && m.Server != nil {
			h.T.Logf("the log of %s:\n%s", h.Dir, m.Server.Stderr.String())
		}
	})
	return m
}

// Must fails the test on an error, and names the member.
func (m *Member) Must(err error) {
	m.T.Helper()
	if err != nil {
		m.T.Fatalf("%s: %v", filepath.Base(m.Dir), err)
	}
}

// Configure changes the config file, for the next start.
func (m *Member) Configure(change func(*node.Config)) {
	config, err := node.Home(m.Dir).Config()
	m.Must(err)
	change(&config)
	m.Must(node.Home(m.Dir).Prepare(config))
}

// Launch runs "dev" or "start" until it serves.
func (m *Member) Launch(args ...string) {
	m.Server = m.Serve(args...)
	connection, err := client.New(m.Server.URL)
	m.Must(err)
	m.Client.Store(connection)
}

// StartAll starts the members one after another.
func StartAll(members ...*Member) {
	for _, m := range members {
		m.Launch("start")
	}
}

// KillAll kills the members at one moment, and waits until they have gone.
func KillAll(members ...*Member) {
	for _, m := range members {
		_ = m.Server.Command.Process.Kill()
	}
	for _, m := range members {
		m.Server.Kill()
	}
}

// Status is empty while the node is down.
func (m *Member) Status() row.Node {
	status, _ := m.Client.Load().Node(m.T.Context())
	return status
}

// Await waits until the node reports a status.
func (m *Member) Await(status string) {
	m.T.Helper()
	testkit.Eventually(m.T, filepath.Base(m.Dir)+" is "+status, func() bool { return m.Status().Status == status })
}

var accountsMade atomic.Int64

// Invite has a validator make an account, which is a change that shows on every node.
func (m *Member) Invite(ctx context.Context, by *Member) (string, row.Receipt, error) {
	card, err := node.Home(by.Dir).Card()
	if err != nil {
		return "", row.Receipt{}, err
	}
	key, err := node.Home(by.Dir).ValidatorKey()
	if err != nil {
		return "", row.Receipt{}, err
	}
	signer, name := m.Client.Load().Signer(card.Name, key), fmt.Sprint("guest", accountsMade.Add(1))
	receipt, err := signer.Send(ctx, &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: name, PublicKey: signer.PublicKey()}})
	return name, receipt, err
}

// Commits sends one transaction through each member, signed by the first.
func Commits(members ...*Member) {
	for _, m := range members {
		m.T.Helper()
		ctx, cancel := context.WithTimeout(m.T.Context(), testkit.Patience)
		_, _, err := m.Invite(ctx, members[0])
		cancel()
		m.Must(err)
	}
}

// Agree waits until the members stand at one height, and compares their states there.
func Agree(members ...*Member) {
	t := members[0].T
	t.Helper()
	testkit.Eventually(t, "all stand at one height", func() bool {
		var first row.Info
		for i, m := range members {
			info, err := m.Client.Load().Info(t.Context())
			if i == 0 {
				first = info
			}
			if err != nil || info.Height != first.Height {
				return false
			}
			if info.AppHash != first.AppHash {
				t.Fatalf("at height %d, %s has the hash %s and %s has %s", info.Height, members[0].Dir, first.AppHash, m.Dir, info.AppHash)
			}
		}
		return true
	})
}
