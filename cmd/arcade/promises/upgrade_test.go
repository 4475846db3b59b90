package promises

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
)

// releasedProgram is the release's own binary, which scripts/check-promises builds.
func releasedProgram(t *testing.T) string {
	program := os.Getenv("ARCADE_RELEASE")
	if program == "" {
		t.Skip("this test needs the release's binary: name it in ARCADE_RELEASE, or run scripts/check-promises")
	}
	return program
}

// upgrade is a home that the release made, and what was unfinished in it.
type upgrade struct {
	// current and released are that one home, as each program uses it.
	current, released harness.Home
	// visitor is the home of carol, who has no node and never installs a newer program.
	visitor harness.Home

	ended, shortClock, longClock, challenge, proposal string
	heldRuns                                          map[string]row.Run
}

func TestAHomeOfTheReleaseUpgradesAndPlaysOn(t *testing.T) {
	release := releasedProgram(t)
	for _, command := range []string{"dev", "start"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			h := harness.NewHome(t)
			u := &upgrade{current: h, released: h.With(release), visitor: harness.NewHome(t).With(release)}
			if command == "start" {
				u.released.Run(unlocked(h, "alice", "init", "--accounts", "alice,bob", "--port", "0")...)
			}
			node := u.released.Serve(command, "--port", "0")
			u.leaveUnfinished(node.URL)
			stop(t, node)

			node = h.Serve(command, "--port", "0")
			if command == "start" {
				u.voteForProtocol2()
			}
			expectProtocol(h, 2)
			u.finishWhatWasLeft()
			u.playWithTheRelease(node.URL)
			h.Run("audit")
			stop(t, node)

			// The release cannot run the node any more, and its attempt does no harm.
			u.released.Refuses("newer version of this program", command, "--port", "0")
			h.Serve(command, "--port", "0")
			h.Run("show", "--match", u.shortClock, "--verify")
		})
	}
}

func stop(t *testing.T, node *harness.Server) {
	t.Helper()
	if err := node.Stop(); err != nil {
		t.Fatal(err)
	}
}

// as runs a command that a player signs, and decodes its answer.
func as[T any](h harness.Home, player, command string, more ...string) T {
	h.T.Helper()
	return harness.Read[T](h, unlocked(h, player, append(strings.Fields(command), more...)...)...)
}

// newID runs a command that makes a challenge, a run or a proposal.
func newID(h harness.Home, player, command string, more ...string) string {
	h.T.Helper()
	return fmt.Sprint(as[struct{ ID uint64 }](h, player, command, more...).ID)
}

func expectProtocol(h harness.Home, want uint64) {
	h.T.Helper()
	if got := harness.Read[struct{ Protocol uint64 }](h, "get", "info").Protocol; got != want {
		h.T.Fatalf("the chain is at protocol %d, want %d", got, want)
	}
}

func (u *upgrade) leaveUnfinished(nodeURL string) {
	h := u.released
	expectProtocol(h, 1)
	begin := func(terms string) string {
		id := newID(h, "alice", "challenge gomoku bob --rated "+terms)
		as[any](h, "bob", "accept --match", id)
		as[any](h, "alice", "move h8 --match", id)
		return id
	}
	u.ended, u.shortClock, u.longClock = begin(""), begin("--clock 30m+5s"), begin("--clock 2d/move")
	as[any](h, "bob", "resign --match", u.ended)
	as[any](h, "alice", "create tictactoe bob")
	as[any](h, "alice", "move tictactoe bob a1")

	u.heldRuns = map[string]row.Run{}
	for _, player := range []string{"alice", "bob"} {
		u.heldRuns[player] = as[row.Run](h, player, "play tetromino --mode narrow --bot --no-submit --out", u.heldRunFile(player))
	}
	// No node has this key, so the proposal waits.
	u.proposal = newID(h, "validator", "council propose add-validator bob", strings.Repeat("11", 32))

	as[any](u.visitor, "carol", "account create carol --node", nodeURL)
	u.visitor.Run("trust", filepath.Join(h.Dir, "config", "genesis.json"))
	u.visitor.Run("show", "--match", u.ended, "--verify", "--node", nodeURL)
	u.challenge = newID(u.visitor, "carol", "challenge tictactoe alice --rated --clock 30m --opening a1,a2,b1,b2 --node", nodeURL)
}

func (u *upgrade) heldRunFile(player string) string {
	return filepath.Join(filepath.Dir(u.current.Dir), player+".json")
}

func (u *upgrade) voteForProtocol2() {
	h := u.current
	expectProtocol(h, 1)
	id := newID(h, "validator", "council propose protocol 2")
	expectProtocol(h, 1)
	if proposal := as[row.Proposal](h, "validator", "council ready", id); proposal.Verdict != "enacted" {
		h.T.Fatalf("the proposal is %+v", proposal)
	}
}

// finishWhatWasLeft has alice use the current program, and bob the release.
func (u *upgrade) finishWhatWasLeft() {
	t := u.current.T
	for _, id := range []string{u.shortClock, u.longClock} {
		as[any](u.released, "bob", "move i9 --match", id)
		if m := as[row.Match](u.current, "alice", "move h9 --match", id); !slices.Equal(m.Moves, []string{"h8", "i9", "h9"}) || m.Winner != "none" {
			t.Errorf("match %s did not go on: %+v", id, m)
		}
		if m := as[row.Match](u.released, "bob", "resign --match", id); m.Winner != "alice" || len(m.Ratings) != 2 {
			t.Errorf("match %s ended as %+v", id, m)
		}
	}
	as[any](u.released, "bob", "move tictactoe alice b2")
	if m := as[row.Match](u.current, "alice", "move tictactoe bob c3"); !slices.Equal(m.Moves, []string{"a1", "b2", "c3"}) {
		t.Errorf("the plain game did not go on: %+v", m)
	}
	for player, h := range map[string]harness.Home{"alice": u.current, "bob": u.released} {
		if sent, held := as[row.Run](h, player, "submit", u.heldRunFile(player)), u.heldRuns[player]; !sent.Ranked || sent.Score != held.Score || sent.Seed != held.Seed {
			t.Errorf("%s held the run %+v, and sent %+v", player, held, sent)
		}
	}
	// It was made without an expiry, and its 30 days began with the upgrade.
	pending := harness.Read[struct{ Row row.Proposal }](u.current, "get", "row", "proposal/"+u.proposal, "--verify").Row
	if days := time.Until(pending.Expires).Hours() / 24; pending.Verdict != "pending" || days < 29.9 || days > 30 {
		t.Errorf("after the upgrade, the proposal is %+v", pending)
	}
	if proposal := as[row.Proposal](u.current, "validator", "council vote", u.proposal, "no"); proposal.Verdict != "rejected" {
		t.Errorf("the proposal that was pending is %+v", proposal)
	}
}

// playWithTheRelease has carol do all that a client does, on the upgraded chain.
func (u *upgrade) playWithTheRelease(nodeURL string) {
	t, onNode := u.current.T, " --node "+nodeURL
	as[any](u.current, "alice", "accept --match", u.challenge)
	if m := as[row.Match](u.visitor, "carol", "move c1 --match "+u.challenge+onNode); m.Winner != "carol" {
		t.Errorf("the challenge from before the upgrade ended as %+v", m)
	}
	run := as[row.Run](u.visitor, "carol", "play tetromino --mode narrow --bot"+onNode)
	if !run.Ranked {
		t.Errorf("a new run is %+v", run)
	}

	// Her bot sends one challenge, and accepts another.
	for _, challenger := range []string{"carol", "alice"} {
		var bots []harness.Job
		for player, h := range map[string]harness.Home{"carol": u.visitor, "alice": u.current} {
			command := "bot tictactoe --games 1 --no-plain --rated" + onNode
			if player == challenger {
				command += " --clock 30m+1s --challenge " + map[string]string{"carol": "alice", "alice": "carol"}[player]
			}
			bots = append(bots, h.Background(unlocked(h, player, strings.Fields(command)...)...))
		}
		for _, bot := range bots {
			bot.ExpectExit(0, testkit.Patience)
		}
	}
	records := as[row.Page[row.Match]](u.visitor, "carol", "history"+onNode).Rows
	if len(records) != 3 || slices.ContainsFunc(records, func(m row.Match) bool { return len(m.Moves) < 5 || len(m.Ratings) != 2 }) {
		t.Fatalf("carol's records are %+v", records)
	}

	// It also plays a tournament that begins while it waits, though it has never heard of one.
	cup := newID(u.current, "validator", "tournament create tictactoe --name Cup --games 1 --clock 30m+1s")
	as[any](u.visitor.With(harness.Program(t)), "carol", "tournament join "+cup+onNode)
	as[any](u.current, "alice", "tournament join", cup)
	waiting := u.visitor.Background(unlocked(u.visitor, "carol", strings.Fields("bot tictactoe --games 1 --no-plain"+onNode)...)...)
	waiting.Says("carol plays tictactoe")
	as[any](u.current, "validator", "tournament start", cup)
	u.current.Run(unlocked(u.current, "alice", "bot", "tictactoe", "--tournament", cup)...)
	waiting.ExpectExit(0, testkit.Patience)

	// What she reads now includes things that her program has never heard of.
	as[any](u.current, "validator", "council propose suspend bob")
	for _, read := range []string{
		"get info --verify", "get account carol --verify", "get account bob --verify", "get table tictactoe alice games -L bob -U bob --verify",
		"get row rating/carol/tictactoe/classic --verify", "show --verify --match " + u.shortClock,
		"inbox", "lobby", "top tictactoe", "top tetromino --mode narrow --bots", "council proposals",
	} {
		as[any](u.visitor, "carol", read+onNode)
	}
	// Each program checks the certificates that the other fetched.
	for _, id := range []string{u.ended, u.shortClock, fmt.Sprint(records[0].ID), fmt.Sprint(run.ID)} {
		for _, pair := range [][2]harness.Home{{u.visitor, u.current}, {u.current, u.visitor}} {
			file := filepath.Join(t.TempDir(), "certificate.json")
			pair[0].Run("export", id, "--format", "certificate", "--out", file, "--node", nodeURL)
			if record := harness.Read[struct{ Record struct{ ID uint64 } }](pair[1], "verify", file).Record; fmt.Sprint(record.ID) != id {
				t.Errorf("the certificate of %s proves the record %d", id, record.ID)
			}
		}
	}
}
