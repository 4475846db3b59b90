package page

import (
	"path"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
)

// layout says where the first element of each selector is on the page.
func (v *visitor) layout(selectors ...string) (places string) {
	v.t.Helper()
	v.await(&places, `%s.map((s) => document.querySelector(s).getBoundingClientRect())
		.map(({ x, y, width, height }) => [x, y + scrollY, width, height].map(Math.round)).join(" ")`, selectors)
	return places
}

func TestOffersAreAnsweredSinglyAndMoveNothing(t *testing.T) {
	t.Parallel()
	h, site := servePage(t)
	name := strings.Repeat("w", 32)
	ben := newVisitor(t)
	ben.signUp(site, name)
	alice := func(verb string, more ...string) {
		t.Helper()
		h.Run(append([]string{verb, "tictactoe", name, "--as", "alice"}, more...)...)
	}
	ben.open(site + "/#/new/tictactoe?to=alice")
	ben.click("Me")
	ben.click("15m+10s")
	ben.click("Send the challenge")
	id := path.Base(ben.valueOf("Challenge link"))
	alice("accept")
	ben.play("a1")
	alice("move", "b2")
	ben.sees("Your turn")

	sizes := [][2]int64{{1280, 800}, {844, 390}, {375, 553}, {320, 480}}
	places := map[[2]int64]string{}
	nothingHasMoved := func(since string) {
		t.Helper()
		for _, size := range sizes {
			ben.do(chromedp.EmulateViewport(size[0], size[1]))
			ben.seesAtOnce(".board", ".banner", ".side > .buttons")
			ben.until("document.documentElement.scrollWidth <= innerWidth")
			now := ben.layout(".board", ".banner", ".side > .buttons", ".scrubber")
			if before, known := places[size]; known && before != now {
				t.Fatalf("at %v, %s moved the controls from %s to %s", size, since, before, now)
			}
			places[size] = now
		}
	}
	nothingHasMoved("the start")

	ben.click("Offer draw")
	ben.sees("You have proposed a draw")
	nothingHasMoved("an offer")
	alice("decline")
	ben.sees("alice declined a draw")
	ben.expectFailedRequests("status of 4")
	ben.click("Offer draw")
	ben.sees("You have offered a draw already")
	nothingHasMoved("a refusal")

	ben.click("Previous move")
	ben.sees("Move 1 of 2")
	ben.until("document.querySelector('.stage.earlier') && !document.body.innerText.includes('Your turn')")
	nothingHasMoved("looking back")
	ben.click("Back to the game")

	alice("undo")
	alice("abort")
	ben.sees("alice proposes a takeback. 1 of 2")
	nothingHasMoved("two offers")
	ben.click("1 of 2")
	ben.sees("alice proposes an abort")
	ben.click("Decline")
	ben.until("!document.body.innerText.includes(' of 2')")
	if m := harness.Read[row.Match](h, "show", "--match", id); len(m.Offers) != 1 || m.AbortOfferedBy != "" {
		t.Fatalf("after the abort was declined the chain has %+v", m)
	}

	ben.click("Offer draw")
	ben.sees("You have offered a draw already")
	alice("resign")
	ben.sees("You won by resignation")
	ben.until("!document.querySelector('.problem')")
	nothingHasMoved("the end")
}

// holdTransactions keeps back what the page sends, until release is called.
const holdTransactions = `(() => {
	const [send, released] = [fetch, new Promise((resolve) => { window.release = resolve })]
	window.fetch = async (url, options) => {
		if (options?.method === "POST") { window.held = true; await released }
		return send(url, options)
	}
	return true
})()`

func TestRematchesThatCrossMakeOneMatch(t *testing.T) {
	t.Parallel()
	h, site := servePage(t)
	ann, ben := newVisitor(t), newVisitor(t)
	ann.signUp(site, "ann")
	ben.signUp(site, "ben")

	ann.open(site + "/#/new/gomoku?to=ben")
	for _, choice := range []string{"Rated", "Me", "Other"} {
		ann.click(choice)
	}
	ann.fill("Minutes in all", "42")
	ann.fill("Seconds added", "7")
	ann.click("Tic-tac-toe")
	ann.until("location.hash.includes('tictactoe') && !document.body.innerText.includes('renju')")
	ann.click("Send the challenge")
	ben.sees("Tic-tac-toe · 42m+7s · rated")
	ben.click("Accept")
	ann.sees("Your turn")
	ann.confirm("Resign")

	for _, player := range []*visitor{ann, ben} {
		player.sees("won by resignation")
		player.until(holdTransactions)
		player.click("Rematch")
		player.until("window.held")
	}
	ann.until("(release(), true)")
	ben.until("(release(), true)")
	ben.play("b2")
	ann.seesPiece("b2, X")
	for _, name := range []string{"ann", "ben"} {
		if inbox := harness.Read[row.Inbox](h, "inbox", name); len(inbox.Matches) != 1 || len(inbox.Sent) != 0 {
			t.Fatalf("%s has %+v", name, inbox)
		}
	}
}

func TestTheLobbyHasPlainGamesAndTellsWhatHappened(t *testing.T) {
	t.Parallel()
	h, site := servePage(t)
	ben := newVisitor(t)
	h.Run("account", "create", "cy")
	_, link, _ := strings.Cut(h.Run("create", "gomoku", "cy", "--as", "alice"), "On the page: ")
	ben.signUp(site, "ben")
	ben.click("alice – cy")
	if shown := ben.valueOf("Link to this game"); shown != onLAN(strings.TrimSpace(link)) {
		t.Fatalf("the page's link is %s, and the command's %s", shown, link)
	}

	ben.open(site + "/#/new/tictactoe?to=alice")
	ben.click("Plain")
	ben.click("Open the game")
	ben.play("a1")
	h.Run("move", "tictactoe", "ben", "b2", "--as", "alice")
	ben.seesPiece("b2, O")
	ben.confirm("Close")
	ben.sees("This game was closed")

	challenge := func() {
		t.Helper()
		ben.open(site + "/#/new/tictactoe?to=alice")
		ben.click("Casual")
		ben.click("Send the challenge")
		ben.sees("You challenge alice")
	}
	challenge()
	ben.click("Play")
	ben.sees("Waiting for alice")
	h.Run("decline", "tictactoe", "ben", "--as", "alice")
	ben.sees("alice declined your challenge")

	challenge()
	h.Run("accept", "tictactoe", "ben", "--as", "alice")
	ben.click("Offer draw")
	ben.sees("You have proposed a draw")
	ben.open(site)
	ben.sees("Your games")
	h.Run("decline", "tictactoe", "ben", "--as", "alice")
	ben.sees("alice declined a draw")
	h.Run("resign", "tictactoe", "ben", "--as", "alice")
	ben.sees("Tic-tac-toe with alice is over")
	ben.until("document.querySelector('.tiled').innerText.includes('You won by resignation')")

	// A pointer that keeps stirring holds the lobby still.
	ben.until("window.stir = setInterval(() => document.querySelector('.games').dispatchEvent(new Event('pointermove', { bubbles: true })), 50)")
	before := ben.layout(".games")
	for range 4 {
		h.Run("challenge", "tictactoe", "ben", "--as", "alice")
	}
	ben.until("document.title === '(4) Arcade'")
	if now := ben.layout(".games"); now != before {
		t.Fatalf("the games moved from %s to %s under the pointer", before, now)
	}
	ben.until("(clearInterval(stir), true)")
	ben.sees("alice challenges you")
}
