package page

import (
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/snake"
)

// follow goes to a view as a link within the page does.
func (v *visitor) follow(fragment string) {
	v.t.Helper()
	v.until("location.hash = %s", fragment)
}

// backdateRun makes the saved run look as if its ticket had been drawn earlier, and loads the page again.
func (v *visitor) backdateRun(by time.Duration) {
	v.t.Helper()
	v.until(`((name, kept = JSON.parse(localStorage[name])) => (kept.value.drawnAt -= %s, localStorage[name] = JSON.stringify(kept)))(
		Object.keys(localStorage).find((name) => name.includes("/run/ann/")))`, by.Milliseconds())
	v.reload()
}

func (v *visitor) toFront() { devtools(v, page.BringToFront, cdp.Empty{}) }

func (v *visitor) pauseRun() {
	v.t.Helper()
	v.until(`dispatchEvent(new Event("blur")) && document.querySelector("[data-phase=paused]")`)
}

func TestNoOtherTabOrDeviceSpoilsARun(t *testing.T) {
	t.Parallel()
	findChromium(t)
	const address = "#/play/snake/fast"
	chain := nodetest.Start(t, game.Set{snake.Game()})
	site := onLAN(chain.URL())
	hasDrawn := func(want uint64) {
		t.Helper()
		if got := must(chain.Ticket(t.Context(), "ann", "snake", "fast")).Attempts; got != want {
			t.Fatalf("%d tickets were drawn, want %d", got, want)
		}
	}
	ann := newVisitor(t)
	ann.prepare(holdFrames)
	ann.signUp(site, "ann")
	var storage map[string]string
	ann.await(&storage, "{...localStorage}")
	phone := newVisitor(t)
	phone.open(site)
	phone.until("Object.assign(localStorage, %s)", storage)
	phone.open(site + "/" + address)
	phone.until(findControl, "Start a run")

	// Up would hit the wall, so it only starts the run.
	ann.click("Play fast")
	ann.sees("Press a key or swipe")
	ann.runTo(3, func() { ann.press(kb.ArrowUp) })
	ann.pauseRun()
	ann.sees("To be ranked, go on within")
	phone.click("Start a run")
	phone.sees("You began a run of this mode elsewhere")
	hasDrawn(1)

	tab := ann.newTab()
	tab.prepare(holdFrames)
	tab.open(site + "/" + address)
	tab.runTo(6, func() { tab.click("Resume") })
	tab.pauseRun()
	tab.do(chromedp.Navigate("about:blank"))
	ann.toFront()
	ann.sees("This run has gone on in another tab")
	ann.click("Play here")
	if tick := ann.tick(); tick != 6 {
		t.Fatalf("the run is at tick %d, and the other tab left it at 6", tick)
	}

	// A tab that has slept through another's play does not save over it.
	ann.until(`((name, kept = JSON.parse(localStorage[name])) => (kept.value.saves++, localStorage[name] = JSON.stringify(kept)))(
		Object.keys(localStorage).find((name) => name.includes("/run/ann/")))`)
	ann.until("holdAt = 20")
	ann.click("Resume")
	ann.carriesOnUntil("document.body.innerText.includes('This run has gone on in another tab')")
	ann.backdateRun(31 * time.Minute)
	ann.sees("This run will not be ranked: it was left for too long")
	if tick := ann.tick(); tick != 6 {
		t.Fatalf("the stale tab saved the run at tick %d", tick)
	}
	hasDrawn(1)

	phone.click("Start a new run here")
	phone.sees("Press a key or swipe")
	ann.sees("a newer one was started elsewhere")
	ann.click("Esc\nFinish")
	ann.sees("Not ranked: a newer run was started elsewhere")
	ann.click("Replay")
	ann.sees("This link will not last")
	ann.click("2×")
	ann.until("(document.querySelector('[value=\"2\"]').focus(), true)")
	ann.press(kb.Home + kb.ArrowRight + kb.ArrowRight)
	ann.until("document.querySelector('.scrubber input').value === '2' && document.querySelector(':checked').value === '2'")

	// The phone's ticket dies before its first key, and is not played on.
	ann.click("Try to beat it")
	ann.click("Start a new run here")
	phone.sees("You began a run of this mode elsewhere")
	hasDrawn(3)
}

func TestAFinishedRunIsKeptUntilTheChainHasIt(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{snake.Game()})
	ann := newVisitor(t).onPhone()
	ann.prepare(holdFrames)
	playTwoTicks := func() {
		ann.sees("Press a key or swipe")
		ann.runTo(2, func() { ann.press(kb.ArrowDown) })
		ann.press(kb.Escape)
	}
	ann.open(onLAN(chain.URL()) + "/#/play/snake/fast")
	ann.until(`new MutationObserver(() => window.atFirst ??= ((link) => link && getComputedStyle(link).pointerEvents)(document.querySelector(".result a")))
		.observe(document, {subtree: true, childList: true}) || true`)
	playTwoTicks()
	ann.until(`atFirst === "none" && getComputedStyle(document.querySelector(".result a")).pointerEvents === "auto"`)
	ann.reload()
	ann.sees("This one stays in the lobby")
	ann.signUp(onLAN(chain.URL()), "ann")
	ann.sees("Runs that only this browser has")
	ann.click("Hand it in")
	ann.sees("Not ranked: it was played without a ticket")

	ann.click("Try to beat it")
	ann.sees("Press a key or swipe")
	ann.until(`((send) => window.fetch = (url, options) => options.body ? new Promise(() => {}) : send(url, options))(fetch) && true`)
	playTwoTicks()
	ann.sees("Handing it in")
	ann.follow("#/")
	ann.sees("not yet handed in")
	ann.reload()
	ann.until("document.querySelector('.games') && !document.querySelector('.unsent')")
	if best := must(chain.Scores(t.Context(), client.RankQuery{Game: "snake", Mode: "fast"})).Rows; len(best) != 1 {
		t.Fatalf("the leaderboard is %+v", best)
	}

	ann.click("Play classic")
	ann.sees("Press a key or swipe")
	// The one step must miss the food.
	way := kb.ArrowRight
	ahead := must(snake.Game().Run("classic")).Start(must(game.ParseSeed(must(chain.Ticket(t.Context(), "ann", "snake", "classic")).Seed)))
	if ann.check(ahead.Step(nil)); ahead.Score() > 0 {
		way = kb.ArrowDown
	}
	ann.runTo(1, func() { ann.press(way) })
	ann.press(kb.Escape)
	ann.sees("No points yet: place 1 of 1")
}
