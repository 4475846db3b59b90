package page

import (
	"fmt"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/tictactoe"
)

func (v *visitor) search(text string) {
	v.t.Helper()
	v.until("((e) => e && (e.select(), e.focus(), true))(document.querySelector('[type=search]'))")
	v.press(text + "\r")
}

func TestExplorerShowsTextAsText(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{tictactoe.Game()}, "alice", "bob")
	site, alice := onLAN(chain.URL()), chain.Signer("alice")
	must(alice.Send(t.Context(), &pb.Action_Create{Create: &pb.Create{Game: "tictactoe", Host: "alice", Challenger: "bob"}}))
	const markup = `<img src=x onerror=alert(1)>`
	refused, _ := alice.Send(t.Context(), &pb.Action_Move{Move: &pb.Act{Game: "tictactoe", Host: "alice", Challenger: "bob", By: "alice", Move: markup}})

	guest := newVisitor(t)
	guest.open(site)
	guest.click("Explorer")
	guest.sees(must(chain.ChainID(t.Context())))
	guest.click(fmt.Sprint(refused.Height))
	guest.click(refused.Hash[:8])
	guest.sees("Nonce", "move "+markup, "Refused with code 38")
	guest.until("!document.querySelector('main img')")

	validator := must(chain.Validators(t.Context()))[0]
	guest.search(must(chain.Block(t.Context(), refused.Height)).Hash)
	guest.sees(fmt.Sprint("Block ", refused.Height), "Proposer\n"+validator.Account)
	guest.click("Validators")
	guest.sees(validator.PublicKey)
	guest.click("Tables")
	guest.click("games")
	guest.fill("Host", "alice")
	guest.click("Show rows")
	guest.click("plain")
	guest.sees("alice to move")

	imported := must(alice.Send(t.Context(), &pb.Action_Import{Import: &pb.Import{Game: "tictactoe", Moves: "a1 a2 b1 b2 c1"}}))
	guest.open(site + "/#/chain/tx/" + imported.Hash)
	guest.click(fmt.Sprint("Run ", imported.IDs[0]))
	guest.sees("Imported by alice", "X won by three in a row")
	guest.click("Previous move")
	guest.sees("Move 4 of 5")

	guest.expectFailedRequests("404")
	for fragment, words := range map[string]string{
		"match/999": "There is no such match", "run/999": "There is no run 999", "player/alicia": `did you mean "alice"`,
		"play/chess": "no such game", "approve/alice/12": "damaged or cut short", "%zz/1": "Nothing is at this address",
	} {
		guest.open(site + "/#/" + fragment)
		guest.sees(words, "Back to the lobby")
	}
}

func TestExplorerLeadsOnFromWhatItShows(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{tictactoe.Game()}, "alice", longName)
	site, alice, other := onLAN(chain.URL()), chain.Signer("alice"), chain.Signer(longName)
	must(alice.Send(t.Context(), &pb.Action_Create{Create: &pb.Create{Game: "tictactoe", Host: "alice", Challenger: longName}}))
	moved := must(alice.Send(t.Context(), &pb.Action_Move{Move: &pb.Act{Game: "tictactoe", Host: "alice", Challenger: longName, By: "alice", Move: "b2"}}))
	id := must(alice.Send(t.Context(), &pb.Action_Challenge{Challenge: &pb.Invite{Game: "tictactoe", To: longName, Terms: &pb.Terms{Rated: true, PerMove: 1e12}}})).IDs[0]
	must(other.Send(t.Context(), &pb.Action_Accept{Accept: &pb.Answer{Id: id}}))
	for _, cell := range strings.Fields("a1 a2 b1 b2 c1") {
		match := must(chain.Match(t.Context(), id))
		must(chain.Signer(match.Turn).Send(t.Context(), match.Move(match.Turn, cell)))
	}

	guest := newVisitor(t).onTinyPhone()
	guest.open(site + "/#/chain")
	key := fmt.Sprintf("%x", other.PublicKey())
	for typed, words := range map[string][]string{
		must(chain.Block(t.Context(), moved.Height)).Hash[:16] + "…": {fmt.Sprint("Block ", moved.Height)},
		moved.Hash[:8]:  {"Nonce", moved.Hash},
		key[:9]:         {longName, key},
		"Alice":         {fmt.Sprintf("%x", alice.PublicKey())},
		"0x0123456789a": {"Nothing on this node matches"},
	} {
		guest.click("Validators")
		guest.sees("Consensus key")
		guest.search(typed)
		guest.sees(words...)
		guest.fitsItsWidth()
	}

	guest.open(site + "/#/chain/tables?table=games&scope=alice")
	guest.seesPiece("Board: 0 0 0 0 1 0 0 0 0")
	guest.countsPieces(1)
	guest.fitsItsWidth()
	guest.open(site + "/#/chain/tables?table=matches&scope=alice")
	guest.until("document.querySelector('a[download]')?.checkVisibility()")
	guest.fitsItsWidth()
	for fragment, words := range map[string]string{
		"top/tictactoe": "Rating", "player/" + longName: "W–D–L", "player/alice": "W–D–L", "chain/accounts": "Invited by",
		"game/tictactoe/alice/" + longName: "to move",
	} {
		guest.open(site + "/#/" + fragment)
		guest.sees(words, longName)
		guest.fitsItsWidth()
	}

	var newest int64
	testkit.Eventually(t, "the newest block leads nowhere", func() bool {
		newest = must(chain.Info(t.Context())).Height
		guest.open(fmt.Sprint(site, "/#/chain/blocks/", newest))
		var next string
		guest.await(&next, "document.querySelector('.more > :last-child')?.matches('a') ? 'link' : /This is the newest/.test(document.body.innerText) && 'none'")
		return next == "none"
	})
	must(other.Send(t.Context(), &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{Bot: true}}))
	guest.click("Next")
	guest.sees(fmt.Sprint("Block ", newest+1))
}
