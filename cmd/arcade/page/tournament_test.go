package page

import (
	"encoding/csv"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/tictactoe"
)

// confirm presses a button that asks once more.
func (v *visitor) confirm(name string) {
	v.t.Helper()
	v.click(name)
	v.click(name + ": sure?")
}

func (v *visitor) isAt(kind string, id uint64) {
	v.t.Helper()
	v.until("location.hash === %s", fmt.Sprint("#/", kind, "/", id))
}

// seesRows waits until the rows that a selector names read so, whatever the spaces in them.
func (v *visitor) seesRows(selector string, rows ...string) {
	v.t.Helper()
	v.until(`[...document.querySelectorAll(%s)].map((row) => row.innerText.trim().replace(/\s+/g, " ")).join("|") === %s`, selector, strings.Join(rows, "|"))
}

// sharedTournament returns the link that a new tournament's view offers, and the ID in it.
func (v *visitor) sharedTournament() (string, uint64) {
	v.t.Helper()
	link := v.valueOf("Link to join")
	return link, must(strconv.ParseUint(path.Base(link), 10, 64))
}

// nextMatch waits for a running match of a tournament that is newer than another.
func nextMatch(t *testing.T, chain *nodetest.Chain, tournament, after uint64) (match row.Match) {
	t.Helper()
	testkit.Eventually(t, "a match begins", func() bool {
		if rows := must(chain.TournamentMatches(t.Context(), tournament, client.Paging{})).Rows; len(rows) > 0 {
			match = rows[0]
		}
		return match.ID > after
	})
	return match
}

func genesisOf(chain *nodetest.Chain) string {
	return filepath.Join(string(chain.Home), "config", "genesis.json")
}

func join(t *testing.T, chain *nodetest.Chain, tournament uint64, players ...string) {
	for _, player := range players {
		must(chain.Signer(player).Send(t.Context(), &pb.Action_Join{Join: &pb.Entry{Tournament: tournament}}))
	}
}

func TestThreeBrowsersCreateJoinAndFinishATournament(t *testing.T) {
	t.Parallel()
	findChromium(t)
	const name = `<b>Cup</b> & "tea"`
	chain := nodetest.Start(t, game.Set{tictactoe.Game()})
	ann, ben, cat := newVisitor(t), newVisitor(t).onPhone(), newVisitor(t)
	players := map[string]*visitor{"ann": ann, "ben": ben, "cat": cat}

	ann.open(onLAN(chain.URL()))
	ann.click("Tournaments")
	ann.click("Create a tournament")
	ann.fill("Name", name)
	ann.fill("Games in a pairing", "1")
	ann.click("15m+10s")
	ann.click("More terms")
	ann.fill("First move, seconds", "600")
	ann.fill("Openings, one on each line", "1. A1, a2 # a comment\r\n\r\nb2 b2")
	ann.fill("Pick a name", "ann")
	ann.click("Continue")
	ann.click("Create")
	ann.sees("Opening 2 of the book")
	ann.fill("Openings, one on each line", "1. A1, a2 # a comment\r\n\r\n")
	ann.click("Create")
	link, id := ann.sharedTournament()
	ann.click("Join")

	ben.open(link)
	ben.sees(name, "Waiting for ann to start it")
	ben.fill("Pick a name", "ben")
	ben.tap("Join")
	ben.sees("You have joined")
	cat.signUp(onLAN(chain.URL()), "cat")
	cat.until("document.querySelector('.tournaments a')?.click() || location.hash.includes('tournament/')")
	cat.click("Join")
	cat.sees("You have joined")
	cat.click("Leaders")

	for _, v := range players {
		v.expectFailedRequests("net::ERR_|WebSocket|503")
	}
	chain.Restart()
	ann.sees("3 players")
	ann.confirm("Start")

	// The player whose name comes first wins. Ann and Ben wait to be led to their matches, and Cat roams the page.
	var match row.Match
	var announced string
	for round := 1; round <= 3; round++ {
		match = nextMatch(t, chain, id, match.ID)
		host, challenger := players[match.Host], players[match.Challenger]
		if host == cat || challenger == cat {
			cat.until("document.title === 'Your match has begun'")
			cat.click(fmt.Sprintf("Round %d: play %s now", round, match.Opponent("cat")))
		}
		host.isAt("match", match.ID)
		challenger.isAt("match", match.ID)
		host.sees(fmt.Sprint(name, " · round ", round), "first move")
		if round == 1 {
			// Whoever sits out sees the board, and who will meet last.
			idle := players[slices.DeleteFunc([]string{"ann", "ben", "cat"}, func(p string) bool { return p == match.Host || p == match.Challenger })[0]]
			idle.open(link + "?tab=results&round=3")
			idle.until("document.querySelectorAll('.small-board .picture .piece').length === 2")
			idle.await(&announced, "[...document.querySelectorAll('.pairings .name')].map((name) => name.innerText).join()")
			if idle == cat {
				cat.click("Leaders")
			}
		}
		host.play("b1")
		challenger.play("b2")
		if match.Host < match.Challenger {
			host.play("c1")
		} else {
			host.play("c3")
			challenger.play("c2")
		}
		if host == cat || challenger == cat {
			cat.sees("won by three in a row")
			cat.click("Leaders")
		}
	}

	if announced != match.Host+","+match.Challenger {
		t.Errorf("the last round was announced as %s, and was %s against %s", announced, match.Host, match.Challenger)
	}

	ben.sees("You are 2nd of 3 with 1")
	ben.click("Back to the tournament")
	ben.sees("ann wins")
	ben.until("document.documentElement.scrollWidth <= innerWidth")
	ben.seesRows(".standings tbody tr", "1 ann 2–0–0 1 2", "2 ben 1–0–1 0 1", "3 cat 0–0–2 0 0")
	ben.click("Crosstable")
	ben.seesRows(".crosstable tbody tr", "1 ann 2 1 1", "2 ben 1 0 1", "3 cat 0 0 0")
	ben.click("cat")
	ben.until("[...document.querySelectorAll('.pairings b')].map((score) => score.innerText).join() === '0–1,0–1'")

	cat.open(fmt.Sprint(link, "/projector"))
	cat.sees(name, "ann wins")
	cat.until("document.documentElement.scrollHeight <= innerHeight")

	ann.click("Back to the tournament")
	ann.click("Games, JSON")
	verified := harness.NewHome(t).Run("verify", "--json", ann.downloaded(fmt.Sprint("arcade-", id, ".json")))
	if strings.Count(verified, `"stated"`) != 3 {
		t.Errorf("the file of games verifies as %s", verified)
	}
	ann.click("Certificate")
	if proved := harness.NewHome(t).Run("verify", "--genesis", genesisOf(chain), ann.downloaded(fmt.Sprint("arcade-", id, ".certificate.json"))); !strings.Contains(proved, name) {
		t.Errorf("the certificate verifies as %s", proved)
	}
}

func TestAnOrganiserStepsInAndAPlayerAborts(t *testing.T) {
	t.Parallel()
	findChromium(t)
	const reason = `=1+1 <i>"rude"</i>`
	chain := nodetest.Start(t, game.Set{tictactoe.Game()}, "alice", "bob")
	org, ben := newVisitor(t), newVisitor(t)
	org.signUp(onLAN(chain.URL())+"/#/tournaments/new", "org")
	org.fill("Name", "Open")
	org.click("Swiss")
	org.click("3d/move")
	org.click("Create")
	link, id := org.sharedTournament()
	ben.signUp(link, "ben")
	ben.sees("You have joined")

	// Rows stay where they are for as long as a pointer moves among them.
	org.seesRows(".standings .name", "ben")
	org.until(`window.moving = ((move) => (move(), setInterval(move, 50)))(() =>
		document.querySelector(".standings").dispatchEvent(new Event("pointermove", {bubbles: true})))`)
	join(t, chain, id, "alice", "bob")
	org.sees("3 players")
	org.seesRows(".standings .name", "ben")
	org.until("clearInterval(moving) || true")
	org.seesRows(".standings .name", "alice", "ben", "bob")

	org.click("Remove a player")
	org.until("((e) => (e.value = 'bob', e.dispatchEvent(new Event('change'))))(document.querySelector('select'))")
	org.fill("Reason, which everyone will see", reason)
	org.click("Remove bob")
	ben.sees("Removed bob: “" + reason + "”")

	org.confirm("Start")
	first := nextMatch(t, chain, id, 0)
	ben.isAt("match", first.ID)
	org.click("Pause")
	ben.click("Offer to abort")
	ben.sees("You have proposed an abort")
	must(chain.Signer("alice").Send(t.Context(), &pb.Action_Abort{Abort: first.Act("alice")}))
	ben.sees("Aborted, to be played again", "No match begins until the organiser resumes")

	org.click("Resume")
	second := nextMatch(t, chain, id, first.ID)
	ben.isAt("match", second.ID)
	org.confirm("Cancel")
	org.sees("Cancelled by the organiser")
	must(chain.Signer("alice").Send(t.Context(), &pb.Action_Resign{Resign: second.Act("alice")}))
	org.sees("It was cancelled, so it has no winner", "Started it", "Paused it", "Resumed it", "Cancelled it")
	org.click("Rounds")
	org.sees("aborted")
	org.click("Crosstable")
	org.sees("1 alice")

	org.click("Standings, CSV")
	saved := string(must(os.ReadFile(org.downloaded(fmt.Sprint("arcade-", id, ".csv")))))
	rows := must(csv.NewReader(strings.NewReader(strings.TrimPrefix(saved, "\ufeff"))).ReadAll())
	if len(rows) != 4 || !slices.Equal(rows[1][:3], []string{"1", "ben", "1"}) || !slices.ContainsFunc(rows, func(r []string) bool { return slices.Contains(r, "'"+reason) }) {
		t.Errorf("the standings are saved as %q", rows)
	}
}

func TestClaimsAFallenFlag(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{tictactoe.Game()}, "alice", "org")
	ben := newVisitor(t)
	ben.signUp(onLAN(chain.URL()), "ben")
	id := must(chain.Signer("org").Send(t.Context(), &pb.Action_Organise{Organise: &pb.TournamentTerms{
		Name: "Claims", Game: "tictactoe", Format: pb.TournamentFormat_GAUNTLET, Players: []string{"alice", "ben"},
		Pairings: &pb.PairingTerms{Match: &pb.Terms{Total: time.Hour.Microseconds()}, Games: 1, Claims: true, FirstMove: time.Second.Microseconds()},
	}})).IDs[0]
	ben.open(fmt.Sprint(onLAN(chain.URL()), "/#/tournament/", id))
	ben.click("Join")
	ben.sees("You have joined")
	join(t, chain, id, "alice")
	must(chain.Signer("org").Send(t.Context(), &pb.Action_Direct{Direct: &pb.Direct{Tournament: id, Power: pb.Power_POWER_START}}))
	// A machine too slow for the claim's ten seconds pauses the tournament, and the match is then played again.
	testkit.Eventually(t, "the flag is claimed", func() bool {
		tournament := must(chain.Tournament(t.Context(), id))
		if tournament.Status == "paused" {
			must(chain.Signer("org").Send(t.Context(), &pb.Action_Direct{Direct: &pb.Direct{Tournament: id, Power: pb.Power_POWER_RESUME}}))
		}
		return tournament.Final
	})
	ben.sees("You won by forfeit")
}

func TestAChallengeWithBothClocksADrawLimitAndAnAbort(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{tictactoe.Game()}, "alice")
	alice, ben := chain.Signer("alice"), newVisitor(t).onPhone()
	accept := func() uint64 {
		ben.sees("You challenge alice")
		id := must(chain.Inbox(t.Context(), "alice")).Received.Rows[0].ID
		must(alice.Send(t.Context(), &pb.Action_Accept{Accept: &pb.Answer{Id: id}}))
		return id
	}
	ben.open(onLAN(chain.URL()) + "/#/new/tictactoe?to=alice")
	for _, choice := range []string{"Other", "Me", "More terms"} {
		ben.click(choice)
	}
	for label, value := range map[string]string{"Minutes in all": "20", "Seconds a move": "300", "Opening": "A1, b2", "Draw after moves": "3", "Pick a name": "ben"} {
		ben.fill(label, value)
	}
	ben.click("Challenge alice")
	accept()
	ben.sees("20m+0s,5m/move", "drawn after 3 moves", "in all 20:00", "5:00")
	ben.play("c3")
	ben.sees("Drawn")

	ben.click("Rematch")
	rematch := must(chain.Match(t.Context(), accept()))
	must(alice.Send(t.Context(), &pb.Action_Abort{Abort: rematch.Act("alice")}))
	ben.sees("alice proposes an abort", "drawn after 3 moves")
	ben.click("Agree")
	ben.sees("Aborted, with no result")
}
