package page

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/internal/examples/twenty48"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
)

// key sends one half of a key press, under any layout, and returns the tick that was on screen.
func (v *visitor) key(kind, key, code string) uint32 {
	v.t.Helper()
	var at struct{ Tick uint32 }
	v.await(&at, `(document.activeElement.dispatchEvent(new KeyboardEvent(%s, {key: %s, code: %s, bubbles: true, cancelable: true})),
		{tick: Number(document.querySelector("[data-tick]")?.dataset.tick ?? 0)})`, kind, key, code)
	return at.Tick
}

func (v *visitor) slide(label string, to int) {
	v.t.Helper()
	v.until(`((e) => e && (e.value = %s) && e.dispatchEvent(new Event("input")))(document.querySelector(%s))`, to, fmt.Sprintf("[aria-label=%q]", label))
}

func TestKeysRepeatAndCanBeChosen(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{tetromino.Game()}, "org")
	mode := must(tetromino.Game().Run("classic"))
	inputOf := func(label string) game.Input {
		return mode.Keys[slices.IndexFunc(mode.Keys, func(k game.Key) bool { return k.Label == label })].Input
	}
	var want []game.TimedInput
	expect := func(label string, from, until, delay, interval uint32) {
		want = append(want, game.TimedInput{Tick: from, Input: inputOf(label)})
		for tick := from + delay; tick <= until; tick += interval {
			want = append(want, game.TimedInput{Tick: tick, Input: inputOf(label)})
		}
	}
	ann := newVisitor(t)
	ann.prepare(holdFrames)
	goOn := func(ticks uint32) { ann.runTo(ann.tick()+ticks, func() {}) }
	check := func(finish func()) {
		t.Helper()
		goOn(3)
		finish()
		var id uint64
		ann.await(&id, `Number(document.querySelector(".result [href*='/run/']")?.hash.split("/")[2])`)
		run := must(chain.Run(t.Context(), id))
		if run.Paced != nil {
			run.Inputs = run.Paced.Inputs
		}
		if got := must(mode.Decode(run.Inputs)).Inputs; !slices.Equal(got, want) {
			t.Fatalf("the inputs are %v, want %v", got, want)
		}
	}
	ann.signUp(onLAN(chain.URL()), "ann")
	ann.click("Play classic")
	ann.click("Keys and repeat")
	ann.runTo(16, func() { ann.key("keydown", "ArrowLeft", "ArrowLeft") })
	expect("left", 0, ann.key("keyup", "ArrowLeft", "ArrowLeft"), 10, 2)
	turned := ann.key("keydown", "я", "KeyZ")
	expect("turn back", turned, turned, 1, 1)
	goOn(15)
	check(func() { ann.press(kb.Escape) })

	// What is chosen before an attempt holds in it. The pause gets the keys that the drop had.
	id, contest := startContest(t, chain, "tetromino", "classic", 10*time.Minute)
	ann.open(contest)
	ann.click("Join")
	ann.sees("You have joined")
	ann.follow(fmt.Sprintf("#/tournament/%d/play", id))
	ann.click("Keys and repeat")
	ann.click("Change the key for right")
	ann.key("keydown", "в", "KeyD")
	ann.click("Change the key for drop")
	ann.key("keydown", " ", "Space")
	ann.slide("A held key repeats after", 100)
	ann.slide("Then every", 50)
	ann.reload()
	ann.sees("D right", "Space drop", "Enter pause")
	ann.runTo(1, func() { ann.leaveBriefing() })
	want = nil
	ann.key("keydown", "ArrowRight", "ArrowRight")
	from := ann.key("keydown", "d", "KeyD")
	goOn(13)
	expect("right", from, ann.key("keyup", "d", "KeyD"), 6, 3)
	dropped := ann.key("keydown", " ", "Space")
	expect("drop", dropped, dropped, 1, 1)
	check(func() { ann.confirm("Finish") })
}

func TestRunsAttemptsAndReplaysFitSmallScreens(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{tetromino.Game(), snake.Game(), twenty48.Game()}, "org")
	ann := newVisitor(t).onPhone()
	ann.prepare(holdFrames)
	fits := func(selectors ...string) {
		t.Helper()
		for _, size := range [][2]int64{{844, 390}, {375, 553}, {320, 480}} {
			ann.do(chromedp.EmulateViewport(size[0], size[1], chromedp.EmulateMobile, chromedp.EmulateTouch))
			ann.until("innerHeight === %s && document.documentElement.scrollWidth === %s", size[1], size[0])
			ann.seesAtOnce(selectors...)
		}
	}
	controls := []string{".board", ".panels", ".keypad", ".side > .buttons"}
	ann.signUp(onLAN(chain.URL()), "ann")
	for _, mode := range []string{"snake/fast", "tetromino/classic", "tetromino/narrow"} {
		ann.follow("#/play/" + mode)
		ann.sees("Press a key or swipe")
		ann.runTo(3, func() { ann.press(kb.ArrowDown) })
		ann.pauseRun()
		fits(controls...)
		ann.press(kb.Escape)
		ann.until(findControl, "Replay")
		fits(".board", ".result .primary")
		ann.click("Replay")
		fits(".board", ".scrubber", ".transport")
	}
	ann.follow("#/play/2048/classic")
	fits(controls...)
	for _, of := range [][2]string{{"snake", "classic"}, {"tetromino", "classic"}} {
		id, _ := startContest(t, chain, of[0], of[1], 10*time.Minute)
		ann.follow(fmt.Sprint("#/tournament/", id))
		ann.click("Join")
		ann.runTo(1, func() { ann.startAttempt() })
		ann.pauseRun()
		fits(append(controls, ".pacing")...)
	}
}
