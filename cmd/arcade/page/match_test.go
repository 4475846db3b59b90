package page

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/cmd/arcade/internal/testnet"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/tictactoe"
)

// servePage starts a dev chain with the account alice, and returns its home and the address of its page.
func servePage(t *testing.T) (harness.Home, string) {
	findChromium(t)
	h := harness.NewHome(t)
	return h, onLAN(h.Serve("dev", "--port", "0", "--accounts", "alice").URL)
}

func TestTwoBrowsersFinishAMatchThroughALink(t *testing.T) {
	t.Parallel()
	h, site := servePage(t)
	ann, ben := newVisitor(t), newVisitor(t).onPhone()
	// Ben's device is a day behind, which would make all that he signs expired.
	ben.prepare("{ const now = Date.now; Date.now = () => now() - 86400000 }")

	ann.open(site)
	ann.until("!isSecureContext && !crypto.subtle")
	ann.click("Play a friend")
	for _, choice := range []string{"15m+10s", "Rated", "Me"} {
		ann.click(choice)
	}
	ann.fill("Pick a name", " Ann ")
	ann.click("Get a link")
	link := ann.valueOf("Challenge link")

	ben.open(link)
	ben.sees("ann challenges you", "15m+10s · rated")
	ben.fill("Pick a name", "ann")
	ben.click("Accept")
	ben.sees("The name ann is taken")
	ben.fill("Pick a name", "ben")
	ben.click("Accept")

	ann.play("a1")
	ben.tap("a2, empty")
	ann.until("document.querySelector('.near .clock.running') && document.querySelectorAll('.picture .last').length === 1")
	ann.play("b1")
	ben.seesPiece("b1, X")
	ben.click("Offer draw")
	ann.sees("ben proposes a draw")
	ann.click("Decline")
	ann.until("!document.querySelector('.offer')")
	ben.play("b2")
	ann.play("c1")
	ann.sees("You won by three in a row")
	ben.sees("ann won by three in a row")
	ben.until("document.querySelectorAll('.picture .line').length === 3 && document.querySelector('.near .loss')")

	id := path.Base(link)
	match := harness.Read[row.Match](h, "show", "tictactoe", "ben", "--as", "alice", "--match", id)
	if match.Winner != "ann" || !slices.Equal(match.Moves, strings.Fields("a1 a2 b1 b2 c1")) || len(match.Ratings) != 2 {
		t.Fatalf("the chain has %+v", match)
	}
	ann.click("Certificate")
	h.Run("verify", ann.downloaded("arcade-"+id+".certificate.json"))

	ann.press(kb.Home + kb.ArrowRight + kb.ArrowRight)
	ann.countsPieces(2)

	ben.click("Rematch")
	ben.sees("You challenge ann")
	ben.click("Leaders")
	ann.click("Accept rematch")
	ben.click("Your clock runs against ann")
	ben.play("b2")
	ann.seesPiece("b2, X")
	ann.click("Resign")
	ann.click("Resign: sure?")
	ben.sees("You won by resignation")

	ann.click("Leaders")
	ann.click("ben")
	ann.sees("over the last 2 rated matches", "Won", "Lost")
}

func TestPlaysTheCLIAndAnyoneWatches(t *testing.T) {
	t.Parallel()
	h, site := servePage(t)
	ben, spectator := newVisitor(t), newVisitor(t)
	ben.signUp(site, "ben")
	spectator.open(site)

	h.Run("create", "gomoku", "ben", "--mode", "renju", "--as", "alice")
	h.Run("move", "gomoku", "ben", "h7", "--as", "alice")
	ben.sees("Your turn")
	ben.click("alice\nGomoku renju · plain game")
	// By keyboard alone: the first stop of Tab on the board is its centre.
	ben.sees("Undo")
	ben.press("\t\t" + kb.ArrowRight + kb.ArrowDown + "\r")
	ben.sees("alice to move")
	if got := harness.Read[row.Match](h, "show", "gomoku", "ben", "--as", "alice").Moves; !slices.Equal(got, []string{"h7", "i9"}) {
		t.Fatalf("the moves are %v", got)
	}
	h.Run("close", "gomoku", "ben", "--as", "alice")
	ben.sees("This game was closed")

	ben.open(site + "/#/new/tictactoe?to=alice")
	ben.click("Me")
	ben.click("Send the challenge")
	ben.sees("You challenge alice")
	h.Run("accept", "tictactoe", "ben", "--as", "alice")
	spectator.click("ben – alice")
	spectator.sees("you are watching")
	ben.play("a1")
	ben.click("Undo")
	ben.sees("You have proposed a takeback")
	h.Run("undo", "tictactoe", "ben", "--as", "alice")
	for _, turn := range [][2]string{{"a3", "b1"}, {"c3", "b2"}, {"a1", "b3"}} {
		ben.play(turn[0])
		h.Run("move", "tictactoe", "ben", turn[1], "--as", "alice")
	}
	ben.sees("alice won by three in a row")
	spectator.sees("alice won by three in a row")
}

func TestRecoversWhenTheNodeRestarts(t *testing.T) {
	t.Parallel()
	findChromium(t)
	h := harness.NewHome(t)
	running := h.Serve("dev", "--port", "0", "--accounts", "alice")
	site, port := onLAN(running.URL), running.URL[strings.LastIndex(running.URL, ":")+1:]
	ben, runner := newVisitor(t), newVisitor(t)
	ben.signUp(site, "ben")
	ben.open(site + "/#/new/tictactoe?to=alice")
	ben.click("Me")
	ben.click("Send the challenge")
	ben.sees("You challenge alice")
	h.Run("accept", "tictactoe", "ben", "--as", "alice")
	ben.play("a1")
	h.Run("move", "tictactoe", "ben", "a2", "--as", "alice")
	ben.sees("Your turn")

	runner.prepare(holdFrames)
	// Only a run that the node steps notices its absence.
	runner.prepare("delete window.WebAssembly")
	runner.signUp(site, "cy")
	runner.click("Play classic")
	runner.runTo(2, func() { runner.click("Start") })

	ben.expectFailedRequests("net::ERR_|WebSocket|503|404")
	runner.expectFailedRequests("net::ERR_|WebSocket|503|404")
	running.Kill()
	ben.sees("Connection lost")
	runner.sees("Paused", "Your run is saved")
	// A move that is made while the node is away arrives once.
	ben.click("b1, empty")
	h.Serve("dev", "--port", port)

	ben.sees("alice to move")
	h.Run("move", "tictactoe", "ben", "b2", "--as", "alice")
	ben.play("c1")
	ben.sees("You won by three in a row")
	ben.until("!document.querySelector('.offline, .problem')")

	runner.runTo(4, func() { runner.click("Resume") })
	runner.press(kb.Escape)
	runner.sees("Replayed by every validator, and ranked")
}

func TestSaysWhyAHaltedChainConfirmsNothing(t *testing.T) {
	t.Parallel()
	findChromium(t)
	v := testnet.New(t, 2)
	testnet.StartAll(v...)
	ann := newVisitor(t)
	v[0].Await(row.NodeOK)
	ann.open(onLAN(v[0].Server.URL))
	ann.fill("Pick a name", "ann")
	testnet.KillAll(v[1])
	ann.expectFailedRequests("503|404")
	ann.press("\r")
	ann.sees("The chain has not confirmed this yet", "waiting for a peer")
	testnet.StartAll(v[1])
	ann.isSignedInAs("ann")
	ann.until("!document.querySelector('.toast')")
}

func TestFromChallengeToReplayOnASmallPhone(t *testing.T) {
	t.Parallel()
	h, site := servePage(t)
	dora := newVisitor(t).onSmallPhone()
	dora.expectFailedRequests("404")
	dora.signUp(site, "dora")
	challenge := func() string {
		dora.open(site + "/#/new/tictactoe?to=alice")
		dora.click("Me")
		dora.click("Send the challenge")
		return path.Base(dora.valueOf("Challenge link"))
	}
	challenge()
	h.Run("decline", "tictactoe", "dora", "--as", "alice")
	dora.sees("It was declined by alice")

	id := challenge()
	dora.open(site + "/#/run/" + id)
	dora.sees("You challenge alice")
	h.Run("accept", "tictactoe", "dora", "--as", "alice")
	dora.play("a1")
	h.Run("move", "tictactoe", "dora", "b2", "--as", "alice")
	h.Run("draw", "tictactoe", "dora", "--as", "alice")
	dora.seesAtOnce(".board", ".offer button", ".top .badge")
	dora.until("((me) => me.scrollWidth <= me.clientWidth)(document.querySelector('.me'))")
	dora.click("Agree")
	dora.sees("Drawn by")

	dora.open(site + "/#/run/" + id + "?at=1")
	dora.countsPieces(1)
	dora.seesAtOnce(".board", ".scrubber")
	if link := dora.valueOf("Link to this replay"); link != site+"/#/match/"+id+"?at=1" {
		t.Fatalf("the link is %s", link)
	}
	dora.press(" ")
	dora.countsPieces(2)
	dora.until("document.querySelector('.scrubber .primary').innerText === 'Play'")
}

func TestReplaysAnImportedRecord(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{gomoku.Game()}, "alice")
	record := &pb.Action_Import{Import: &pb.Import{Game: "gomoku", Moves: "h8 i9 h9", Caption: &pb.Caption{First: "<b>ann", Second: "ben"}}}
	id := must(chain.Signer("alice").Send(t.Context(), record)).IDs[0]
	guest := newVisitor(t).onSmallPhone()
	guest.expectFailedRequests("404")
	guest.open(fmt.Sprintf("%s/#/match/%d?at=2", onLAN(chain.URL()), id))
	guest.sees("Move 2 of 3", "never ranked", "<b>ann against ben")
	guest.seesAtOnce(".board", ".scrubber")
	guest.press(" ")
	guest.sees("Unfinished after 3 moves")
	guest.click("alice")
	guest.sees("–\timported")
}

func TestTwoPeopleShareAScreen(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{steppedByTheNode(tictactoe.Game()), gomoku.Game()})
	site := onLAN(chain.URL())
	pair := newVisitor(t).onPhone()
	pair.open(site + "/#/local/gomoku/freestyle")
	// Cells are narrower than a finger here, so the first tap only aims.
	pair.tap("j10, empty")
	pair.sees("Tap it again to play j10", "Black to move")
	pair.tap("j10, empty")
	pair.sees("White to move")

	pair.until("!document.querySelector('.side .tabs')")

	pair.open(site + "/#/local/tictactoe/classic?moves=a1+b2+c3&at=1")
	pair.sees("Move 1 of 3")
	pair.until("(document.querySelector('.earlier [aria-label^=c1]').click(), true)")
	pair.press("u")
	pair.click("Back to the game")
	pair.countsPieces(3)
	pair.press(kb.ArrowLeft)
	pair.confirm("Play from here")
	pair.sees("X to move")
	pair.confirm("New game")
	pair.countsPieces(0)
	for _, cell := range strings.Fields("a1 a2 b1 b2 c1") {
		pair.play(cell)
	}
	pair.sees("X won by three in a row")
	pair.reload()
	pair.click("Undo")
	pair.play("c3")
	pair.expectFailedRequests("net::ERR_")
	chain.Stop()
	pair.click("c2, empty")
	pair.sees("Connection lost")
	pair.seesPiece("c3, X")
	chain.Restart()
	pair.sees("O won by three in a row")
}
