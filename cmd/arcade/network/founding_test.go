package network

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/cmd/arcade/internal/testnet"
	"github.com/arcade/arcade/internal/testkit"
)

func TestThreePeopleFoundAChainWithoutSharingAKey(t *testing.T) {
	t.Parallel()
	mail := t.TempDir()
	genesis := filepath.Join(mail, "genesis.json")
	// A testnet's homes are a source of free ports.
	var founders []*testnet.Member
	var cards []string
	for i, spare := range testnet.New(t, 3) {
		config, err := node.Home(spare.Dir).Config()
		spare.Must(err)
		name, m := []string{"ann", "ben", "cat"}[i], testnet.NewMember(harness.NewHome(t))
		founders, cards = append(founders, m), append(cards, filepath.Join(mail, name+".json"))
		m.Must(os.WriteFile(cards[i], []byte(m.Run("genesis", "card", name, config.P2P.Listen, "--port", "0")), 0o600))
	}
	ann, ben, cat := founders[0], founders[1], founders[2]
	clerk := harness.NewHome(t)
	clerk.Refuses("same name or key", "genesis", "make", cards[0], cards[0], "--out", genesis)
	made := harness.Read[node.Founding](clerk, append([]string{"genesis", "make", "--out", genesis, "--sign-up", "invited"}, cards...)...)
	clerk.Refuses("never overwritten", "genesis", "make", cards[0], "--out", genesis)
	clerk.Refuses("has made no card", "genesis", "install", genesis)

	// The first mention of a key is the validator's account, and with it the vote.
	text, err := os.ReadFile(genesis)
	ann.Must(err)
	card, err := node.Home(ann.Dir).Card()
	ann.Must(err)
	forged := filepath.Join(mail, "forged.json")
	ann.Must(os.WriteFile(forged, []byte(strings.Replace(string(text), card.ValidatorKey, strings.Repeat("ab", 32), 1)), 0o600))
	ann.Refuses("does not give ann this home's key", "genesis", "install", forged)
	ben.Refuses("was altered", "genesis", "install", forged, "--genesis-hash", made.GenesisHash)

	for _, m := range founders {
		m.Run("genesis", "install", genesis, "--genesis-hash", made.GenesisHash)
	}
	testnet.StartAll(founders...)
	ann.Await(row.NodeOK)
	ann.Run("create", "tictactoe", "ben", "--as", "ann")
	id := fmt.Sprint(harness.Read[row.Proposal](ann.Home, "council", "propose", "remove-validator", "cat").ID)
	testnet.Agree(founders...)
	ben.Run("council", "vote", id, "yes")
	cat.Run("council", "vote", id, "yes")
	testnet.Commits(ann, ben)

	// A snapshot from after the change is checked from the genesis, through the change.
	testkit.Eventually(t, "the oldest snapshot is after the change", func() bool {
		testnet.Commits(ann)
		proposal := harness.Read[row.Page[row.Proposal]](ann.Home, "council", "proposals").Rows[0]
		return ann.Status().Snapshots[0] > proposal.Height+2
	})
	testnet.KillAll(cat)
	dan := testnet.NewMember(harness.NewHome(t))
	dan.Run("init", "--join", ann.Server.URL, "--sync", "snapshot", "--genesis-hash", made.GenesisHash, "--port", "0")
	testnet.StartAll(dan)
	dan.Await(row.NodeOK)

	// Nobody signs up alone here, so the proposal makes the account.
	applicant := harness.Read[node.Card](dan.Home, "council", "apply")
	id = fmt.Sprint(harness.Read[row.Proposal](ben.Home, "council", "propose", "add-validator", applicant.Name, applicant.ValidatorKey, "--power", "1").ID)
	testnet.Agree(ann, ben, dan)
	ann.Run("council", "vote", id, "yes")
	dan.Run("council", "ready", id)
	if validators := dan.Run("council", "validators"); !strings.Contains(validators, applicant.Name) || strings.Contains(validators, "cat ") {
		t.Fatalf("the validators are\n%s", validators)
	}
}

func TestTestnetStartRunsEveryNodeQuietly(t *testing.T) {
	t.Parallel()
	v := testnet.New(t, 4)
	all := harness.NewHome(t).Background("testnet", "start", filepath.Dir(v[0].Dir), "--json")
	testkit.Eventually(t, "four nodes serve", func() bool { return strings.Count(all.Stdout.String(), "\n") == 4 })

	for lines := bufio.NewScanner(strings.NewReader(all.Stdout.String())); lines.Scan(); {
		var line harness.Server
		v[0].Must(json.Unmarshal(lines.Bytes(), &line))
		for _, route := range []string{"/v1/health", "/metrics"} {
			response, err := testkit.HTTP.Get(line.URL + route)
			if v[0].Must(err); response.Body.Close() != nil || response.StatusCode != http.StatusOK {
				t.Fatalf("%s%s answers %s", line.URL, route, response.Status)
			}
		}
	}
	v[3].Run("create", "tictactoe", "bob", "--as", "alice")
	v[3].Run("move", "tictactoe", "bob", "b2", "--as", "alice")
	v[0].Refuses("in use by a node", "start")
	v[0].Must(all.Stop())
	if log := all.Stderr.String(); strings.Contains(log, "module=") {
		t.Fatalf("CometBFT's log was printed:\n%s", log)
	}
}
