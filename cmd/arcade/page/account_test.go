package page

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"golang.org/x/text/encoding/unicode"

	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/tictactoe"
)

// runShown runs the command that a page shows.
func runShown(h harness.Home, v *visitor, more ...string) {
	h.T.Helper()
	h.Run(append(strings.Fields(v.valueOf("Command"))[1:], more...)...)
}

func (v *visitor) askForPlayKey(site, name string) {
	v.t.Helper()
	v.open(site)
	v.click("I have an account")
	v.fill("Account name", name)
	v.click("Add this browser")
}

func (v *visitor) signOut() {
	v.t.Helper()
	v.click("Sign out")
	v.click("Sign out: sure?")
	v.isSignedInAs("Sign in")
}

func TestKeysAreBackedUpAndApproved(t *testing.T) {
	t.Parallel()
	h, site := servePage(t)
	ann, phone := newVisitor(t), newVisitor(t).onPhone()
	ann.signUp(site, "ann")
	ann.click("Back it up")
	ann.click("Download the key")
	backup := ann.downloaded("ann.active.json")
	h.Run("key", "import", backup)
	h.Run("challenge", "tictactoe", "alice", "--as", "ann")

	ann.signOut()
	ann.click("I have an account")
	text := string(must(os.ReadFile(backup)))
	ann.fill("Or paste one", text[:len(text)/2])
	ann.click("Restore")
	ann.sees("neither a whole key file nor a seed")
	// As Notepad saves it.
	saved := filepath.Join(t.TempDir(), "key.txt")
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	ann.check(os.WriteFile(saved, must(encoder.Bytes([]byte(strings.ReplaceAll(text, "\n", "\r\n")))), 0o600))
	ann.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{saved}))
	ann.isSignedInAs("ann")

	phone.askForPlayKey(site, "ann")
	ann.open(phone.valueOf("Approval link"))
	ann.click("Approve")
	phone.isSignedInAs("ann")
	phone.click("Withdraw")
	phone.until("!document.body.innerText.includes('Waiting for alice')")
	ann.click("ann")
	ann.click("Revoke")
	ann.click("Revoke: sure?")
	phone.isSignedInAs("Sign in")
	phone.click("Forget this key")
	phone.click("Forget this key: sure?")

	phone.askForPlayKey(site, "alice")
	ann.open(phone.valueOf("Approval link"))
	ann.sees("This browser cannot approve that")
	runShown(h, phone)
	phone.isSignedInAs("alice")
}

func TestJoinsByInvitation(t *testing.T) {
	t.Parallel()
	h, site := servePage(t)
	h.Run("council", "propose", "sign-up", "invited", "--as", "validator")
	ann, ben := newVisitor(t), newVisitor(t)
	for name, newcomer := range map[string]*visitor{"ann": ann, "ben": ben} {
		newcomer.open(site)
		newcomer.fill("Pick a name", name)
		newcomer.click("Ask for an invitation")
	}
	runShown(h, ann, "--creator", "alice")
	ann.isSignedInAs("ann")
	ann.open(ben.valueOf("Approval link"))
	ann.click("Approve")
	ben.isSignedInAs("ben")
	if creator := harness.Read[row.Account](h, "get", "account", "ben").Creator; creator != "ann" {
		t.Fatalf("ben was invited by %q", creator)
	}
	ben.open(site + "/#/chain/validators")
	ben.sees("Set sign-up to invited")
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
	guest.until("(document.querySelector('[type=search]').focus(), true)")
	guest.press(must(chain.Block(t.Context(), refused.Height)).Hash + "\r")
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
