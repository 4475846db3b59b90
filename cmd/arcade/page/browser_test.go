package page

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/arcade/arcade/internal/testkit"
)

// lanHost stands for a node on a LAN. It is loopback, but the browser does not know
// that, and so withholds all that it keeps for secure pages.
const lanHost = "arcade.test"

func onLAN(url string) string { return strings.Replace(url, "127.0.0.1", lanHost, 1) }

// visitor is one person's Chromium. Any error on its console fails the test, and
// that is where a breach of the Content-Security-Policy is reported too.
type visitor struct {
	t         *testing.T
	ctx       context.Context
	downloads string

	mutex  sync.Mutex
	excuse *regexp.Regexp
}

func findChromium(t *testing.T) string {
	for _, name := range []string{os.Getenv("ARCADE_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const why = "this test needs Chromium: put it on the PATH, or name it in ARCADE_CHROMIUM"
	if os.Getenv("ARCADE_REQUIRE_BROWSER") != "" {
		t.Fatal(why)
	}
	t.Skip(why)
	return ""
}

func newVisitor(t *testing.T) *visitor {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findChromium(t)), chromedp.StartTimeout(testkit.Patience), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP "+lanHost+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	v := &visitor{t: t, downloads: t.TempDir()}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeBrowser := chromedp.NewContext(allocator)
	v.ctx = ctx
	var listening sync.WaitGroup
	t.Cleanup(func() {
		closeBrowser()
		release()
		listening.Wait()
	})
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			v.judge(message)
		}
	})
	v.do(chromedp.EmulateViewport(1280, 800))
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: v.downloads})
	v.check(err)
	return v
}

// newTab opens another tab of the same browser, which shares its storage.
func (v *visitor) newTab() *visitor {
	ctx, closeTab := chromedp.NewContext(v.ctx)
	v.t.Cleanup(closeTab)
	v.check(chromedp.Do(ctx, chromedp.EmulateViewport(1280, 800)))
	return &visitor{t: v.t, ctx: ctx}
}

func (v *visitor) judge(message chromedp.ConsoleMessage) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	// The page asks for a ticket to learn whether there is one.
	noTicket := strings.Contains(message.URL, "/v1/tickets/") && strings.Contains(message.Text, "404")
	excused := message.Source == "network" && (noTicket || v.excuse != nil && v.excuse.MatchString(message.Text))
	if (message.Type == "error" || message.IsException()) && !excused {
		v.t.Errorf("the console says: %s (%s)", message.Text, message.URL)
	}
}

// expectFailedRequests excuses Chromium's own notes about requests that the test makes fail.
func (v *visitor) expectFailedRequests(pattern string) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.excuse = regexp.MustCompile(pattern)
}

func (v *visitor) check(err error) {
	v.t.Helper()
	if err != nil {
		v.t.Fatal(err)
	}
}

func (v *visitor) do(actions ...chromedp.Action[chromedp.Void]) {
	v.t.Helper()
	ctx, cancel := context.WithTimeout(v.ctx, testkit.Patience)
	defer cancel()
	v.check(chromedp.Do(ctx, actions...))
}

func devtools[P, R any](v *visitor, command cdp.Command[P, R], params P) {
	v.t.Helper()
	_, err := chromedp.Call(v.ctx, command, params)
	v.check(err)
}

func (v *visitor) onPhone() *visitor {
	v.do(chromedp.EmulateViewport(390, 740, chromedp.EmulateMobile, chromedp.EmulateTouch))
	return v
}

func (v *visitor) onSmallPhone() *visitor {
	v.do(chromedp.EmulateViewport(375, 667, chromedp.EmulateMobile, chromedp.EmulateTouch))
	return v
}

// prepare runs a script in every page before the page's own.
func (v *visitor) prepare(script string) {
	devtools(v, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

// open loads a page afresh, as a link from elsewhere does.
func (v *visitor) open(url string) {
	v.t.Helper()
	v.do(chromedp.Navigate("about:blank"), chromedp.Navigate(url))
}

func (v *visitor) reload() { v.do(chromedp.Reload()) }

// await decodes into result the first value of an expression that is not falsy.
func (v *visitor) await(result any, expression string, args ...any) {
	v.t.Helper()
	quoted := make([]any, len(args))
	for i, arg := range args {
		quoted[i], _ = json.Marshal(arg)
	}
	expression = fmt.Sprintf(expression, quoted...)
	ctx, cancel := context.WithTimeout(v.ctx, 2*testkit.Patience)
	defer cancel()
	var value string
	var err error
	if !testkit.ComesTrue(func() bool {
		value, err = chromedp.Run(ctx, chromedp.Evaluate[string]("JSON.stringify(("+expression+") || null)"))
		return err == nil && value != "null"
	}) {
		text, _ := chromedp.Run(ctx, chromedp.Evaluate[string]("document.body.innerText"))
		v.t.Fatalf("gave up waiting for %s (%v) on a page that says:\n%s", expression, err, text)
	}
	v.check(json.Unmarshal([]byte(value), result))
}

func (v *visitor) until(expression string, args ...any) {
	v.t.Helper()
	v.await(new(any), expression, args...)
}

func (v *visitor) sees(texts ...string) {
	v.t.Helper()
	for _, text := range texts {
		v.until("document.body.innerText.includes(%s)", text)
	}
}

func (v *visitor) seesPiece(cell string) {
	v.t.Helper()
	v.until("document.querySelector(%s)", fmt.Sprintf("[aria-label=%q]", cell))
}

// seesAtOnce waits until all that the selectors name is on the screen without scrolling.
func (v *visitor) seesAtOnce(selectors ...string) {
	v.t.Helper()
	v.until("%s.every((s) => document.querySelector(s)?.getBoundingClientRect().bottom + scrollY <= innerHeight)", selectors)
}

func (v *visitor) countsPieces(n int) {
	v.t.Helper()
	v.until("document.querySelectorAll('.picture .piece').length === %s", n)
}

func (v *visitor) valueOf(label string) (value string) {
	v.t.Helper()
	v.await(&value, "document.querySelector(%s)?.value", fmt.Sprintf("[aria-label=%q]", label))
	return value
}

// findControl is the first control that is named so and can be used.
const findControl = `[...document.querySelectorAll("a, button, label, summary")].find((e) =>
	(e.ariaLabel ?? e.innerText.trim()) === %s && !e.disabled && e.ariaDisabled !== "true")`

// click puts the focus on a control and presses it, in one step so that a page that
// is still filling cannot move it away.
func (v *visitor) click(name string) {
	v.t.Helper()
	v.until("((e) => e && (e.focus(), e.click(), true))("+findControl+")", name)
}

// tap touches the middle of a control.
func (v *visitor) tap(name string) {
	v.t.Helper()
	var box struct{ X, Y, Width, Height float64 }
	v.await(&box, "((e) => e && getComputedStyle(e).pointerEvents !== 'none' && e.getBoundingClientRect())("+findControl+")", name)
	v.do(chromedp.TapXY(box.X+box.Width/2, box.Y+box.Height/2))
}

func (v *visitor) fill(label, text string) {
	v.t.Helper()
	v.until("((e) => e && (e.control.select(), e.control.focus(), true))("+findControl+")", label)
	devtools(v, input.InsertText, input.InsertTextParams{Text: text})
}

func (v *visitor) press(keys string) {
	v.t.Helper()
	v.do(chromedp.KeyEvent(keys))
}

// play chooses an empty cell, once it is this visitor's turn.
func (v *visitor) play(cell string) {
	v.t.Helper()
	v.click(cell + ", empty")
	v.until("!document.querySelector(%s)", fmt.Sprintf("[aria-label='%s, empty']", cell))
}

func (v *visitor) signUp(site, name string) {
	v.t.Helper()
	v.open(site)
	v.fill("Pick a name", name)
	v.press("\r")
	v.isSignedInAs(name)
}

func (v *visitor) isSignedInAs(name string) {
	v.t.Helper()
	v.until("document.querySelector('.me').innerText === %s", name)
}

// downloaded returns the path of a file, once the browser has saved it.
func (v *visitor) downloaded(name string) string {
	v.t.Helper()
	path := filepath.Join(v.downloads, name)
	testkit.Eventually(v.t, name+" is downloaded", func() bool {
		info, err := os.Stat(path)
		return err == nil && info.Size() > 0
	})
	return path
}
