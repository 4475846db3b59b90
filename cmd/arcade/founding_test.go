package main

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
)

func TestThreePeopleFoundAChainWithoutSharingAKey(t *testing.T) {
	t.Parallel()
	mail := t.TempDir()
	genesis := filepath.Join(mail, "genesis.json")
	// A testnet's homes are a source of free ports.
	var founders []*member
	var cards []string
	for i, spare := range newTestnet(t, 3) {
		config, err := node.Home(spare.dir).Config()
		spare.must(err)
		name, m := []string{"ann", "ben", "cat"}[i], newMember(newHome(t))
		founders, cards = append(founders, m), append(cards, filepath.Join(mail, name+".json"))
		m.must(os.WriteFile(cards[i], []byte(m.run("genesis", "card", name, config.P2P.Listen, "--port", "0")), 0o600))
	}
	ann, ben, cat := founders[0], founders[1], founders[2]
	clerk := newHome(t)
	clerk.refuses("same name or key", "genesis", "make", cards[0], cards[0], "--out", genesis)
	made := read[node.Founding](clerk, append([]string{"genesis", "make", "--out", genesis, "--sign-up", "invited"}, cards...)...)
	clerk.refuses("never overwritten", "genesis", "make", cards[0], "--out", genesis)
	clerk.refuses("has made no card", "genesis", "install", genesis)

	// The first mention of a key is the validator's account, and with it the vote.
	text, err := os.ReadFile(genesis)
	ann.must(err)
	card, err := node.Home(ann.dir).Card()
	ann.must(err)
	forged := filepath.Join(mail, "forged.json")
	ann.must(os.WriteFile(forged, []byte(strings.Replace(string(text), card.ValidatorKey, strings.Repeat("ab", 32), 1)), 0o600))
	ann.refuses("does not give ann this home's key", "genesis", "install", forged)
	ben.refuses("was altered", "genesis", "install", forged, "--genesis-hash", made.GenesisHash)

	for _, m := range founders {
		m.run("genesis", "install", genesis, "--genesis-hash", made.GenesisHash)
	}
	startAll(founders...)
	ann.await(row.NodeOK)
	ann.run("create", "tictactoe", "ben", "--as", "ann")
	id := fmt.Sprint(read[row.Proposal](ann.home, "council", "propose", "remove-validator", "cat").ID)
	agree(founders...)
	ben.run("council", "vote", id, "yes")
	cat.run("council", "vote", id, "yes")
	commits(ann, ben)

	// A snapshot from after the change is checked from the genesis, through the change.
	eventually(t, "the oldest snapshot is after the change", func() bool {
		commits(ann)
		proposal := read[row.Page[row.Proposal]](ann.home, "council", "proposals").Rows[0]
		return ann.status().Snapshots[0] > proposal.Height+2
	})
	killAll(cat)
	dan := newMember(newHome(t))
	dan.run("init", "--join", ann.server.URL, "--sync", "snapshot", "--genesis-hash", made.GenesisHash, "--port", "0")
	startAll(dan)
	dan.await(row.NodeOK)

	// Nobody signs up alone here, so the proposal makes the account.
	applicant := read[node.Card](dan.home, "council", "apply")
	id = fmt.Sprint(read[row.Proposal](ben.home, "council", "propose", "add-validator", applicant.Name, applicant.ValidatorKey, "--power", "1").ID)
	agree(ann, ben, dan)
	ann.run("council", "vote", id, "yes")
	dan.run("council", "ready", id)
	if validators := dan.run("council", "validators"); !strings.Contains(validators, applicant.Name) || strings.Contains(validators, "cat ") {
		t.Fatalf("the validators are\n%s", validators)
	}
}

func TestTestnetStartRunsEveryNodeQuietly(t *testing.T) {
	t.Parallel()
	v := newTestnet(t, 4)
	all := &server{command: newHome(t).command("testnet", "start", filepath.Dir(v[0].dir), "--json"), exited: make(chan struct{})}
	var printed lockedBuffer
	all.command.Stdout, all.command.Stderr = &printed, &all.log
	v[0].must(all.command.Start())
	go func() {
		_ = all.command.Wait()
		close(all.exited)
	}()
	t.Cleanup(all.kill)
	eventually(t, "four nodes serve", func() bool { return strings.Count(printed.String(), "\n") == 4 })

	for lines := bufio.NewScanner(strings.NewReader(printed.String())); lines.Scan(); {
		var line server
		v[0].must(json.Unmarshal(lines.Bytes(), &line))
		for _, route := range []string{"/v1/health", "/metrics"} {
			response, err := http.Get(line.URL + route)
			if v[0].must(err); response.Body.Close() != nil || response.StatusCode != http.StatusOK {
				t.Fatalf("%s%s answers %s", line.URL, route, response.Status)
			}
		}
	}
	v[3].run("create", "tictactoe", "bob", "--as", "alice")
	v[3].run("move", "tictactoe", "bob", "b2", "--as", "alice")
	v[0].refuses("in use by a node", "start")
	v[0].must(all.stop())
	if log := all.log.String(); strings.Contains(log, "module=") {
		t.Fatalf("the engine was heard:\n%s", log)
	}
}
