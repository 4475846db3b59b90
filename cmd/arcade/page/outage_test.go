package page

import (
	"fmt"
	"testing"
	"time"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/testnet"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func TestAClockIsHeldDuringAnOutage(t *testing.T) {
	t.Parallel()
	findChromium(t)
	v := testnet.New(t, 2)
	testnet.StartAll(v...)
	v[0].Await(row.NodeOK)
	chain, watcher := v[0].Client.Load(), newVisitor(t)
	watcher.expectFailedRequests("net::ERR_|WebSocket|503|404")
	watcher.prepare("{ const now = performance.now.bind(performance); window.skipped = 0; performance.now = () => now() + skipped }")
	watcher.open(onLAN(v[0].Server.URL))

	host := chain.Signer(must(node.Home(v[0].Dir).Card()).Name, must(node.Home(v[0].Dir).ValidatorKey()))
	guest := chain.Signer("guest", nodetest.Key("guest"))
	must(host.Send(t.Context(), &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: "guest", PublicKey: guest.PublicKey()}}))
	// The shorter the clock, the sooner a missed beat shows the outage.
	terms := &pb.Terms{PerMove: (15 * time.Second).Microseconds()}
	id := must(host.Send(t.Context(), &pb.Action_Challenge{Challenge: &pb.Invite{Game: "tictactoe", To: "guest", Terms: terms}})).IDs[0]
	watcher.open(fmt.Sprint(onLAN(v[0].Server.URL), "/#/match/", id))
	watcher.sees("guest")
	must(guest.Send(t.Context(), &pb.Action_Accept{Accept: &pb.Answer{Id: id}}))
	testnet.KillAll(v[1])

	clockReads := func(pattern string) {
		t.Helper()
		watcher.until("new RegExp(%s).test(document.querySelector('.to-move .clock')?.innerText)", pattern)
	}
	skipAMinute := func() { watcher.until("skipped += 60000") }
	clockReads(`^held 0:(0[1-9]|1\d)$`)
	watcher.sees("The chain has stopped")
	held := must(chain.Match(t.Context(), id))
	if after := held.Clocks.After(held, time.Hour); !held.Clocks.Held || after != *held.Clocks || min(after.HostMS, after.ChallengerMS) <= 0 {
		t.Errorf("the clocks are %+v, and an hour later %+v", held.Clocks, after)
	}

	testnet.StartAll(v[1])
	watcher.until("document.querySelector('.clock.running') && !document.body.innerText.includes('The chain has stopped')")
	// Only the chain can say that time is up, whatever the browser's own clock says.
	testkit.Eventually(t, "the clock stops short of zero", func() bool {
		var text string
		skipAMinute()
		watcher.await(&text, "document.querySelector('.to-move .clock')?.innerText")
		return text == "0:00.1"
	})
	testnet.KillAll(v...)
	clockReads(`^offline 0:(0[1-9]|1\d)$`)
}

func TestShowsWhatTheValidatorsHaveVoted(t *testing.T) {
	t.Parallel()
	h, site := servePage(t)
	h.Run("council", "propose", "suspend", "alice", "--as", "validator")
	h.Run("council", "propose", "sign-up", "validators", "--as", "validator")
	ann := newVisitor(t)
	ann.open(site + "/#/player/alice")
	ann.sees("Suspended by a vote of the validators")
	ann.open(site + "/#/chain/validators")
	ann.sees("Suspend the account alice", "Set sign-up to invited by validators")
	ann.open(site + "/#/")
	ann.fill("Pick a name", "ann")
	ann.click("Ask for an invitation")
	ann.sees("Only validators can add a player here")
}
