package network

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/cmd/arcade/internal/testnet"
	"github.com/arcade/arcade/internal/testkit"
)

func TestFourValidatorsLoseNothingWhenKilled(t *testing.T) {
	t.Parallel()
	v := testnet.New(t, 4)
	testnet.StartAll(v...)
	load := startLoad(v...)
	load.flows(v...)

	t.Log("with one killed, play goes on")
	testnet.KillAll(v[3])
	load.flows(v[:3]...)

	t.Log("with two killed, the chain halts")
	testnet.KillAll(v[2])
	v[0].Await(row.NodeStalled)
	v[1].Await(row.NodeStalled)
	if _, err := v[0].Client.Load().Info(t.Context()); err != nil {
		t.Fatalf("a halted chain cannot be read: %v", err)
	}

	t.Log("with three up it resumes, and the fourth catches up")
	testnet.StartAll(v[2])
	load.flows(v[:3]...)
	testnet.StartAll(v[3])
	load.flows(v...)

	t.Log("all are killed at once")
	testnet.KillAll(v...)
	testnet.StartAll(v...)
	load.flows(v...)
	load.finish()
}

func TestAValidatorThatWasCutOffCatchesUp(t *testing.T) {
	t.Parallel()
	v := testnet.New(t, 4)
	far, err := node.Home(v[3].Dir).Card()
	v[3].Must(err)
	var link cable
	for _, m := range v {
		m.Configure(func(c *node.Config) {
			// Or they would tell each other of a way round the cable.
			c.CometBFT = map[string]any{"p2p": map[string]any{"pex": false}}
			for i, peer := range c.P2P.Peers {
				if m == v[3] || peer == far.Peer {
					c.P2P.Peers[i] = link.to(t, peer)
				}
			}
		})
	}
	testnet.StartAll(v...)
	load := startLoad(v...)
	load.flows(v...)

	link.set(true)
	v[3].Await(row.NodeAlone)
	load.flows(v[:3]...)
	stuck := v[3].Status().Height
	load.flows(v[:3]...)
	if now := v[3].Status().Height; now != stuck || now >= v[0].Status().Height {
		t.Fatalf("alone, a validator went from height %d to %d", stuck, now)
	}

	link.set(false)
	load.flows(v...)
	load.finish()
}

func TestAnIdleChainTakesTransactionsAfterEachRestart(t *testing.T) {
	t.Parallel()
	v := testnet.New(t, 4)
	testnet.StartAll(v[0])
	v[0].Await(row.NodeAlone)
	testnet.StartAll(v[1:]...)
	testnet.Commits(v...)
	for i, m := range v {
		testnet.Agree(v...)
		if i%2 == 0 {
			m.Must(m.Server.Stop())
		} else {
			testnet.KillAll(m)
		}
		testnet.StartAll(m)
		testnet.Commits(m)
	}

	testnet.Agree(v...)
	testnet.KillAll(v...)
	testnet.StartAll(v...)
	testnet.Commits(v...)
	testnet.Agree(v...)
}

func TestALapsedClockEndsAMatchAmongFourValidators(t *testing.T) {
	t.Parallel()
	v := testnet.New(t, 4)
	testnet.StartAll(v...)
	testnet.Commits(v[0])
	v[0].Run("challenge", "tictactoe", "bob", "--clock", "2s", "--as", "alice")
	testnet.Agree(v...)
	v[1].Run("accept", "tictactoe", "alice", "--as", "bob")

	// Nothing more is sent: the nodes must wake the chain themselves.
	for _, m := range v {
		var ended []row.Match
		testkit.Eventually(t, "the match has ended", func() bool {
			ended, _ = m.Client.Load().Between(t.Context(), "tictactoe", "alice", "bob")
			return len(ended) == 1 && ended[0].Winner != "none"
		})
		loser := ended[0].Host
		if ended[0].Winner == loser || !strings.Contains(ended[0].Reason, "time") {
			t.Fatalf("%s never moved, and the match is %+v", loser, ended[0])
		}
	}
	testnet.Agree(v...)
}

func TestAFifthNodeJoinsFromASnapshotAndIsVotedIn(t *testing.T) {
	t.Parallel()
	v := testnet.New(t, 4)
	testnet.StartAll(v...)
	testnet.Commits(v...)
	v[0].Run("create", "tictactoe", "bob", "--as", "alice")
	testkit.Eventually(t, "the idle chain has a snapshot", func() bool { return len(v[1].Status().Snapshots) > 0 })

	fifth := testnet.NewMember(harness.NewHome(t))
	hash := harness.Read[node.Founding](v[0].Home, "genesis", "show").GenesisHash
	joined := harness.Read[node.Joined](fifth.Home, "init", "--join", v[1].Server.URL, "--sync", "snapshot", "--genesis-hash", hash, "--port", "0")
	if joined.Sync != node.SyncSnapshot || !slices.Equal(joined.Validators, []string{"node0", "node1", "node2", "node3"}) {
		t.Fatalf("joined as %+v", joined)
	}
	testnet.StartAll(fifth)
	fifth.Await(row.NodeOK)
	all := append(slices.Clone(v), fifth)
	testnet.Agree(all...)
	if first := fifth.Status().FirstBlock; first <= 1 {
		t.Fatalf("its first block is %d, so it did not start from a snapshot", first)
	}
	v[0].Run("move", "tictactoe", "bob", "b2", "--as", "alice", "--node", fifth.Server.URL)

	// The council calls it eve, which its own config does not.
	card := harness.Read[node.Card](fifth.Home, "council", "apply")
	testnet.Agree(all...)
	id := fmt.Sprint(harness.Read[row.Proposal](v[0].Home, "council", "propose", "add-validator", "eve", card.ValidatorKey).ID)
	testnet.Agree(all...)
	v[1].Run("council", "vote", id, "yes")
	if p := harness.Read[row.Proposal](v[2].Home, "council", "vote", id, "yes"); p.Verdict != "pending" || !slices.Equal(p.Awaited, []string{"eve"}) {
		t.Fatalf("before the new node is ready, the proposal is %+v", p)
	}
	fifth.Refuses("Run this against that node", "council", "ready", id, "--node", v[0].Server.URL)
	if p := harness.Read[row.Proposal](fifth.Home, "council", "ready", id); p.Verdict != "enacted" {
		t.Fatalf("the proposal is %+v", p)
	}
	testnet.Commits(v[0], v[0])

	// Four of the five must sign, so with one of the old ones down no block is made without it.
	fifth.Must(fifth.Server.Stop())
	testnet.KillAll(v[3])
	testnet.StartAll(fifth)
	testnet.Commits(fifth, v[0], v[1], v[2])
	testnet.Agree(fifth, v[0], v[1], v[2])
	if status := fifth.Status(); status.Power != node.DefaultPower {
		t.Fatalf("the fifth node is %+v", status)
	}
}
