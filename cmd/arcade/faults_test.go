package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
)

func TestFourValidatorsLoseNothingWhenKilled(t *testing.T) {
	t.Parallel()
	v := newTestnet(t, 4)
	startAll(v...)
	load := startLoad(v...)
	load.flows(v...)

	t.Log("with one killed, play goes on")
	killAll(v[3])
	load.flows(v[:3]...)

	t.Log("with two killed, the chain halts")
	killAll(v[2])
	v[0].await(row.NodeStalled)
	v[1].await(row.NodeStalled)
	if _, err := v[0].client.Load().Info(t.Context()); err != nil {
		t.Fatalf("a halted chain cannot be read: %v", err)
	}

	t.Log("with three up it resumes, and the fourth catches up")
	startAll(v[2])
	load.flows(v[:3]...)
	startAll(v[3])
	load.flows(v...)

	t.Log("all are killed at once")
	killAll(v...)
	startAll(v...)
	load.flows(v...)
	load.finish()
}

func TestAValidatorThatWasCutOffCatchesUp(t *testing.T) {
	t.Parallel()
	v := newTestnet(t, 4)
	far, err := node.Home(v[3].dir).Card()
	v[3].must(err)
	var link cable
	for _, m := range v {
		m.configure(func(c *node.Config) {
			// Or they would tell each other of a way round the cable.
			c.CometBFT = map[string]any{"p2p": map[string]any{"pex": false}}
			for i, peer := range c.P2P.Peers {
				if m == v[3] || peer == far.Peer {
					c.P2P.Peers[i] = link.to(t, peer)
				}
			}
		})
	}
	startAll(v...)
	load := startLoad(v...)
	load.flows(v...)

	link.set(true)
	v[3].await(row.NodeAlone)
	load.flows(v[:3]...)
	stuck := v[3].status().Height
	load.flows(v[:3]...)
	if now := v[3].status().Height; now != stuck || now >= v[0].status().Height {
		t.Fatalf("alone, a validator went from height %d to %d", stuck, now)
	}

	link.set(false)
	load.flows(v...)
	load.finish()
}

func TestAnIdleChainTakesTransactionsAfterEachRestart(t *testing.T) {
	t.Parallel()
	v := newTestnet(t, 4)
	startAll(v[0])
	v[0].await(row.NodeAlone)
	startAll(v[1:]...)
	commits(v...)
	for i, m := range v {
		agree(v...)
		if i%2 == 0 {
			m.must(m.server.stop())
		} else {
			killAll(m)
		}
		startAll(m)
		commits(m)
	}

	agree(v...)
	killAll(v...)
	startAll(v...)
	commits(v...)
	agree(v...)
}

func TestALapsedClockEndsAMatchAmongFourValidators(t *testing.T) {
	t.Parallel()
	v := newTestnet(t, 4)
	startAll(v...)
	commits(v[0])
	v[0].run("challenge", "tictactoe", "bob", "--clock", "2s", "--as", "alice")
	agree(v...)
	v[1].run("accept", "tictactoe", "alice", "--as", "bob")

	// Nothing more is sent: the nodes must wake the chain themselves.
	for _, m := range v {
		var ended []row.Match
		eventually(t, "the match has ended", func() bool {
			ended, _ = m.client.Load().Between(t.Context(), "tictactoe", "alice", "bob")
			return len(ended) == 1 && ended[0].Winner != "none"
		})
		loser := ended[0].Host
		if ended[0].Winner == loser || !strings.Contains(ended[0].Reason, "time") {
			t.Fatalf("%s never moved, and the match is %+v", loser, ended[0])
		}
	}
	agree(v...)
}

func TestAFifthNodeJoinsFromASnapshotAndIsVotedIn(t *testing.T) {
	t.Parallel()
	v := newTestnet(t, 4)
	startAll(v...)
	commits(v...)
	v[0].run("create", "tictactoe", "bob", "--as", "alice")
	eventually(t, "the idle chain has a snapshot", func() bool { return len(v[1].status().Snapshots) > 0 })

	fifth := newMember(newHome(t))
	hash := read[node.Founding](v[0].home, "genesis", "show").GenesisHash
	joined := read[node.Joined](fifth.home, "init", "--join", v[1].server.URL, "--sync", "snapshot", "--genesis-hash", hash, "--port", "0")
	if joined.Sync != node.SyncSnapshot || !slices.Equal(joined.Validators, []string{"node0", "node1", "node2", "node3"}) {
		t.Fatalf("joined as %+v", joined)
	}
	startAll(fifth)
	fifth.await(row.NodeOK)
	all := append(slices.Clone(v), fifth)
	agree(all...)
	if first := fifth.status().FirstBlock; first <= 1 {
		t.Fatalf("its first block is %d, so it did not start from a snapshot", first)
	}
	v[0].run("move", "tictactoe", "bob", "b2", "--as", "alice", "--node", fifth.server.URL)

	// The council calls it eve, which its own config does not.
	card := read[node.Card](fifth.home, "council", "apply")
	agree(all...)
	id := fmt.Sprint(read[row.Proposal](v[0].home, "council", "propose", "add-validator", "eve", card.ValidatorKey).ID)
	agree(all...)
	v[1].run("council", "vote", id, "yes")
	if p := read[row.Proposal](v[2].home, "council", "vote", id, "yes"); p.Verdict != "pending" || !slices.Equal(p.Awaited, []string{"eve"}) {
		t.Fatalf("before the new node is ready, the proposal is %+v", p)
	}
	fifth.refuses("Run this against that node", "council", "ready", id, "--node", v[0].server.URL)
	if p := read[row.Proposal](fifth.home, "council", "ready", id); p.Verdict != "enacted" {
		t.Fatalf("the proposal is %+v", p)
	}
	commits(v[0], v[0])

	// Four of the five must sign, so with one of the old ones down no block is made without it.
	fifth.must(fifth.server.stop())
	killAll(v[3])
	startAll(fifth)
	commits(fifth, v[0], v[1], v[2])
	agree(fifth, v[0], v[1], v[2])
	if status := fifth.status(); status.Power != node.DefaultPower {
		t.Fatalf("the fifth node is %+v", status)
	}
}
