package page

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"golang.org/x/text/encoding/unicode"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/cmd/arcade/internal/testnet"
)

// longName is as long and as wide as a name can be.
var longName = strings.Repeat("w", 32)

func (v *visitor) onTinyPhone() *visitor {
	v.do(chromedp.EmulateViewport(320, 480, chromedp.EmulateMobile, chromedp.EmulateTouch))
	return v
}

// fitsItsWidth waits until neither the page, nor a card, table or status line in it, is too wide for its place.
func (v *visitor) fitsItsWidth() {
	v.t.Helper()
	v.until("[...document.querySelectorAll('html, .card, .scrolls, .status')].every((e) => e.scrollWidth <= e.clientWidth)")
}

// runShown runs the command that a page shows. Only the browser knows lanHost.
func runShown(h harness.Home, v *visitor) {
	h.T.Helper()
	words := strings.Fields(strings.ReplaceAll(v.valueOf("Command"), lanHost, "127.0.0.1"))
	if !slices.Contains(words, "--node") {
		h.T.Fatalf("%s names no node", words)
	}
	h.Run(words[1:]...)
}

func (v *visitor) askForPlayKey(site, name string) {
	v.t.Helper()
	v.open(site)
	v.click("I have an account")
	v.fill("Account name", name)
	v.click("Add this browser")
}

func (v *visitor) choosesFile(path string) {
	v.t.Helper()
	v.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{path}))
}

func TestAKeyIsBackedUpAndRestored(t *testing.T) {
	t.Parallel()
	h, site := servePage(t)
	ann := newVisitor(t).onTinyPhone()
	// Only a secure page, such as one on loopback, can ask for persistent storage.
	ann.prepare("if (navigator.storage) navigator.storage.persist = async () => (window.askedToPersist = true)")
	ann.open(strings.Replace(site, lanHost, "127.0.0.1", 1))
	ann.sees("Safari erases it after seven days")
	ann.until("((e) => e.scrollWidth <= e.clientWidth)(document.querySelector('.me'))")
	ann.click("Download a backup of my key")
	ann.fill("Pick a name", longName)
	ann.press("\r")
	ann.until("window.askedToPersist")
	backup := ann.downloaded(longName + ".active.json")
	h.Run("key", "import", backup)
	h.Run("challenge", "tictactoe", "alice", "--as", longName)

	ann.click("Back it up")
	ann.click("Download the key")
	ann.sees("You have no checked backup", "this browser")
	ann.fitsItsWidth()
	another := filepath.Join(t.TempDir(), "alice.key")
	ann.check(os.WriteFile(another, []byte(h.Run("key", "export", "alice")), 0o600))
	ann.choosesFile(another)
	ann.sees("That file holds another key", "You have no checked backup")
	ann.choosesFile(backup)
	ann.sees("Your backup has been checked")

	ann.confirm("Sign out")
	ann.isSignedInAs("Sign in")
	ann.until("!JSON.stringify(localStorage).includes('seed')")
	ann.click("I have an account")
	text := string(must(os.ReadFile(backup)))
	ann.fill("Or paste one", text[:len(text)/2])
	ann.click("Restore")
	ann.sees("neither a whole key file nor a seed")
	// As Notepad saves it.
	saved := filepath.Join(t.TempDir(), "key.txt")
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	ann.check(os.WriteFile(saved, must(encoder.Bytes([]byte(strings.ReplaceAll(text, "\n", "\r\n")))), 0o600))
	ann.choosesFile(saved)
	ann.isSignedInAs(longName)
}

func TestADeviceIsToldWhatBecameOfItsKey(t *testing.T) {
	t.Parallel()
	h, site := servePage(t)
	ann, phone := newVisitor(t), newVisitor(t).onPhone()
	ann.signUp(site, "ann")
	phone.askForPlayKey(site, "ann")
	approval := phone.valueOf("Approval link")
	ann.open(approval)
	ann.fill("Name of the device", "Old phone")
	ann.click("Approve")
	ann.sees("Approved")
	phone.isSignedInAs("ann")

	phone.click("Leaders")
	ann.click("ann")
	ann.sees("added ", "last active ", "expires ")
	ann.until("[...document.querySelectorAll('.devices input')].some((e) => e.value === 'Old phone')")
	ann.confirm("Revoke")
	ann.sees("removed")
	phone.click("Your key was revoked")
	phone.sees("was removed from the devices of ann")
	ann.open(approval)
	ann.sees("This link has been used")

	// The active key moves to a home whose own node is another.
	ann.click("ann")
	ann.click("Download the key")
	laptop, _ := servePage(t)
	laptop.Run("key", "import", ann.downloaded("ann.active.json"))
	phone.click("Ask for a new key")
	if phone.valueOf("Approval link") == approval {
		t.Fatal("the phone offers its revoked key again")
	}
	key := strings.Fields(phone.valueOf("Command"))[3]
	runShown(laptop, phone)
	phone.isSignedInAs("ann")
	node := "--node=" + strings.Replace(site, lanHost, "127.0.0.1", 1)
	laptop.Run("account", "authorize", key, "--expires", "5s", "--as", "ann", node)
	laptop.Run("account", "replace-key", "--as", "ann", node)
	ann.sees("Your key was replaced")
	phone.sees("Your key has expired")
	phone.click("Start over")

	phone.askForPlayKey(site, "alice")
	ann.open(phone.valueOf("Approval link"))
	ann.sees("This browser cannot approve that")
	runShown(h, phone)
	phone.isSignedInAs("alice")
}

func TestJoinsByInvitation(t *testing.T) {
	t.Parallel()
	h, site := servePage(t)
	h.Run("account", "create", "bob")
	h.Run("council", "propose", "sign-up", "invited", "--as", "validator")
	ann, ben := newVisitor(t), newVisitor(t)
	ask := func(newcomer *visitor, name string) {
		t.Helper()
		newcomer.fill("Pick a name", name)
		newcomer.click("Ask for an invitation")
	}
	ann.open(site)
	ask(ann, "draw")
	ann.sees("The name draw is reserved")
	ask(ann, "ann")
	ben.open(site)
	ask(ben, "ann")
	tooLate := ben.valueOf("Approval link")
	runShown(h, ann)
	ann.isSignedInAs("ann")
	ben.sees("Somebody else got the name ann first")
	ann.open(tooLate)
	ann.sees("Somebody else has the name ann")

	// Ben gives up on an invitation, which is granted all the same.
	ben.click("Pick another name")
	ask(ben, "ben")
	ann.open(ben.valueOf("Approval link"))
	ben.click("Pick another name")
	ann.click("Approve")
	ben.click("Play as ben")
	ben.isSignedInAs("ben")
	if creator := harness.Read[row.Account](h, "get", "account", "ben").Creator; creator != "ann" {
		t.Fatalf("ben was invited by %q", creator)
	}
	ben.open(site + "/#/chain/validators")
	ben.sees("Set sign-up to invited")
}

func TestASignUpOnAStalledChainKeepsItsKey(t *testing.T) {
	t.Parallel()
	findChromium(t)
	v := testnet.New(t, 2)
	testnet.StartAll(v...)
	v[0].Await(row.NodeOK)
	ann := newVisitor(t)
	ann.expectFailedRequests("503|404")
	ann.open(onLAN(v[0].Server.URL))
	testnet.KillAll(v[1])
	ann.fill("Pick a name", "ann")
	ann.press("\r")
	ann.click("Sign in")
	for _, name := range []string{"bea", "ann"} {
		ann.click("Pick another name")
		ann.fill("Pick a name", name)
		ann.press("\r")
		ann.until("JSON.stringify(localStorage).includes(%s)", `\"`+name+`\"`)
		ann.click("Leaders")
		ann.sees("Leaderboards")
		ann.click("Sign in")
		ann.sees("has not confirmed your sign-up as " + name)
	}

	testnet.StartAll(v[1])
	ann.isSignedInAs("ann")
	ann.click("Switch to bea")
	ann.isSignedInAs("bea")
	ann.reload()
	ann.click("Switch to ann")
	ann.isSignedInAs("ann")
}

func TestDevPrintsLinksThatSignIn(t *testing.T) {
	t.Parallel()
	findChromium(t)
	h := harness.NewHome(t)
	dev := h.Background("dev", "--port", "0")
	dev.Says("Ctrl-C")
	links := regexp.MustCompile(`http://\S+/#/sign-in/\S+`).FindAllString(dev.Output(), -1)
	if len(links) != 2 {
		t.Fatalf("there is not a link each for alice and bob:\n%s", dev.Output())
	}
	type link struct {
		URL       string `json:"link"`
		PublicKey string `json:"public_key"`
	}
	again := harness.Read[link](h, "key", "link", "alice")
	if keys := harness.Read[row.Account](h, "get", "account", "alice").Keys; again.URL != links[0] || len(keys) != 2 {
		t.Fatalf("asking again gives %s, and alice has the keys %v", again.URL, keys)
	}

	v := newVisitor(t)
	v.open(links[0])
	v.isSignedInAs("alice")
	v.click("alice")
	v.sees("This browser holds a play key")
	v.open(links[1])
	v.sees("This browser has a key of alice")
	history, err := chromedp.Call(v.ctx, page.GetNavigationHistory, chromedp.Void{})
	v.check(err)
	for _, entry := range history.Entries {
		if slices.Contains(links, entry.URL) {
			t.Errorf("the tab's history has %s", entry.URL)
		}
	}
	v.click("Switch to bob")
	v.isSignedInAs("bob")
	v.click("bob")
	v.click("Switch to alice")
	v.isSignedInAs("alice")

	h.Run("account", "revoke", again.PublicKey, "--as", "alice")
	v.sees("Your key was revoked")
	fresh := harness.Read[link](h, "key", "link", "alice")
	v.open(links[0])
	v.sees("has expired or was revoked")
	v.open(fresh.URL)
	v.isSignedInAs("alice")
}
