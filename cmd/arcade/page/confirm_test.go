package page

import (
	"testing"

	"github.com/chromedp/cdproto/input"
)

func TestAConfirmationTakesTwoDecisions(t *testing.T) {
	t.Parallel()
	h, site := servePage(t)
	ann := newVisitor(t)
	ann.signUp(site, "ann")
	h.Run("challenge", "tictactoe", "ann", "--clock", "1d/move", "--as", "alice")
	ann.click("Accept")

	type box struct{ X, Y, Width, Height float64 }
	// placeOf also waits until the control takes presses.
	placeOf := func(name string) (place box) {
		t.Helper()
		ann.await(&place, findControl+"?.getBoundingClientRect()", name)
		return place
	}
	resign := placeOf("Resign")
	clickAt := func(place box, count int64) {
		t.Helper()
		for _, kind := range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
			devtools(ann, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: place.X + 3, Y: place.Y + 3, Button: "left", ClickCount: count})
		}
	}
	stillAsks := func(after string) {
		t.Helper()
		if asking := placeOf("Resign: sure?"); asking != resign {
			t.Fatalf("after %s the button is at %v, and it was at %v", after, asking, resign)
		}
	}
	clickAt(resign, 1)
	stillAsks("a click")
	clickAt(resign, 2)
	stillAsks("a slow double click")
	devtools(ann, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter", Text: "\r", WindowsVirtualKeyCode: 13, AutoRepeat: new(true)})
	stillAsks("a held Enter")
	clickAt(box{}, 1)
	placeOf("Resign")
	// A browser need not count taps.
	ann.until("((e) => (e.click(), queueMicrotask(() => e.click()), true))("+findControl+")", "Resign")
	stillAsks("a double tap")

	clickAt(resign, 1)
	ann.sees("alice won")
}
