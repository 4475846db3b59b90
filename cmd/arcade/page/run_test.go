package page

import (
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
)

// holdFrames gives a test perfect reflexes however loaded the machine is: the page
// gets no animation frame while the tick on screen is holdAt. A swipe moves that on
// to holdNext at once, so the next tick is due long before the node can have heard
// of the swipe. The script also notes every picture that a tick was shown with.
const holdFrames = `{
	const request = requestAnimationFrame, cancel = cancelAnimationFrame, waiting = new Map();
	const stage = () => document.querySelector("[data-phase=running]");
	let last = 0;
	Object.assign(window, {holdAt: Infinity, shown: []});
	window.requestAnimationFrame = (draw) => {
		const id = ++last, ask = () => waiting.set(id, request((time) => stage()?.dataset.tick >= holdAt ? ask() : draw(time)));
		ask();
		return id;
	};
	window.cancelAnimationFrame = (id) => cancel(waiting.get(id));
	addEventListener("pointermove", ({pointerType}) => { if (pointerType === "touch") holdAt = holdNext });
	new MutationObserver(() => {
		const places = [...document.querySelectorAll(".picture .piece")].map((piece) => piece.getAttribute("transform"));
		if (stage()) shown.push({tick: Number(stage().dataset.tick), places});
	}).observe(document, {subtree: true, attributes: true, childList: true});
}`

// runTo lets a run that start sets going reach a tick, and holds it there.
func (v *visitor) runTo(tick uint32, start func()) {
	v.t.Helper()
	v.until("holdAt = %s", tick)
	start()
	v.reaches(tick)
}

func (v *visitor) swipe(direction string) {
	way := map[string][2]float64{"left": {-1, 0}, "right": {1, 0}, "up": {0, -1}, "down": {0, 1}}[direction]
	touch := func(kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
		devtools(v, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, points...)})
	}
	touch("touchStart", &input.TouchPoint{X: 60, Y: 130})
	touch("touchMove", &input.TouchPoint{X: 60 + 40*way[0], Y: 130 + 40*way[1]})
	touch("touchEnd")
}

// behindDelay returns another address of a node, which delays every byte each way.
func behindDelay(t *testing.T, url string, delay time.Duration) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
			if err != nil {
				near.Close()
				continue
			}
			go copyLate(near, far, delay)
			go copyLate(far, near, delay)
		}
	}()
	return "http://" + listener.Addr().String()
}

func copyLate(to io.WriteCloser, from io.Reader, delay time.Duration) {
	type packet struct {
		data []byte
		due  time.Time
	}
	line := make(chan packet, 1024)
	var carrying sync.WaitGroup
	carrying.Go(func() {
		for p := range line {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data)
		}
	})
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		if line <- (packet{slices.Clone(buffer[:n]), time.Now().Add(delay)}); err != nil {
			break
		}
	}
	close(line)
	carrying.Wait()
	to.Close()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestFastSnakeByTouchWithDelay(t *testing.T) {
	findChromium(t)
	chain := nodetest.Start(t, game.Set{steppedByTheNode(snake.Game())})
	site := onLAN(behindDelay(t, chain.URL(), 100*time.Millisecond))
	ann := newVisitor(t).onPhone()
	ann.prepare(holdFrames)
	ann.signUp(site, "ann")
	ann.click("Play fast")
	ann.sees("Press a key or swipe")

	// The plan opens with turns on three ticks in a row, and then lets the bot eat twice.
	mode := must(snake.Game().Run("fast"))
	seed := must(game.ParseSeed(must(chain.Ticket(t.Context(), "ann", "snake", "fast")).Seed))
	plan, bot := mode.Record(seed), mode.Bot()
	const right, down = 1, 2
	for _, inputs := range [][]game.Input{{right}, nil, {down}, {right}, {down}} {
		ann.check(plan.Step(inputs))
	}
	for plan.Run().Score() < 20 {
		ann.check(plan.Step(bot(plan.Run())))
	}
	log := plan.Log()
	for i, turn := range log.Inputs {
		next := log.Ticks
		if i+1 < len(log.Inputs) {
			next = log.Inputs[i+1].Tick
		}
		ann.until("holdNext = %s", next)
		ann.swipe(mode.Keys[slices.IndexFunc(mode.Keys, func(k game.Key) bool { return k.Input == turn.Input })].Names[0])
		ann.reaches(next)
	}
	ann.until("(holdAt = Infinity) && scrollY === 0")
	ann.carriesOnUntil("document.body.innerText.includes('Your best yet: place 1 of 1')")

	best := must(chain.Scores(t.Context(), client.RankQuery{Game: "snake", Mode: "fast"})).Rows[0]
	submitted := must(mode.Decode(must(chain.Run(t.Context(), best.ID)).Inputs))
	if best.Player != "ann" || best.Score < 20 || !slices.Equal(submitted.Inputs, log.Inputs) {
		t.Fatalf("the leaderboard has %+v with the inputs %v, but the swipes were %v", best, submitted.Inputs, log.Inputs)
	}
	truth := must(mode.Playback(seed, submitted))
	var shown []struct {
		Tick   uint32
		Places []string
	}
	ann.await(&shown, "shown.length > %s && shown", log.Ticks)
	for _, picture := range shown {
		if want := placesOf(truth.Seek(picture.Tick).View()); !slices.Equal(picture.Places, want) {
			t.Fatalf("tick %d was drawn as %v, but was %v", picture.Tick, picture.Places, want)
		}
	}

	ann.click("Leaderboard")
	ann.click("Watch")
	ann.click("4×")
	ann.sees(strings.TrimPrefix(truth.Seek(submitted.Ticks).View().Status, "the "))
	ann.open(fmt.Sprintf("%s/#/run/%d?at=4", site, best.ID))
	ann.click("Next step")
	ann.until(`[...document.querySelectorAll(".picture .piece")].map((p) => p.getAttribute("transform")).join() === %s`,
		strings.Join(placesOf(truth.Seek(5).View()), ","))
}

// carriesOnUntil resumes a run that has paused because a loaded machine starved it of frames.
func (v *visitor) carriesOnUntil(condition string, args ...any) {
	v.t.Helper()
	v.until("document.querySelector('[data-phase=paused] .curtain button')?.click() || "+condition, args...)
}

func (v *visitor) reaches(tick uint32) {
	v.t.Helper()
	v.carriesOnUntil("document.querySelector('[data-phase=running]')?.dataset.tick >= %s", tick)
}

func placesOf(view game.View) (places []string) {
	for i, cell := range view.Grid.Cells {
		if cell != 0 {
			places = append(places, fmt.Sprintf("translate(%d %d)", i%view.Grid.Columns, i/view.Grid.Columns))
		}
	}
	return places
}

func TestKeepsARunThroughAReloadAndAHiddenTab(t *testing.T) {
	h, site := servePage(t)
	guest := newVisitor(t)
	guest.prepare(holdFrames)
	guest.open(site + "/#/play/tetromino/narrow")
	guest.sees("Press a key or swipe", "Unranked")
	guest.runTo(5, func() { guest.press(kb.ArrowLeft) })
	guest.runTo(20, func() { guest.press("\r") })
	guest.reload()
	guest.sees("Paused")
	guest.until("document.querySelectorAll('.picture .piece.square').length > 4")
	guest.runTo(30, func() { guest.press(" ") })

	const setHidden = `Object.defineProperty(document, "hidden", {value: %s, configurable: true}).dispatchEvent(new Event("visibilitychange"))`
	guest.until(setHidden, true)
	guest.sees("Paused")
	guest.until(setHidden, false)
	guest.runTo(40, func() { guest.click("Resume") })
	guest.press(kb.Escape)

	var score string
	guest.await(&score, `document.querySelector(".result .status")?.innerText.match(/\d+/)[0]`)
	guest.click("Save as a file")
	verified := harness.Read[row.Run](h, "verify", guest.downloaded("tetromino-"+score+".json"))
	if fmt.Sprint(verified.Score) != score || verified.Score == 0 || verified.Ticks < 40 {
		t.Fatalf("the page showed %s points, and the file replays as %+v", score, verified)
	}
}

// With inputs always on their way, the page plays on past the true end of the run.
func TestSubmitsAQuickGameThatEndsWhileKeysArePressed(t *testing.T) {
	findChromium(t)
	chain := nodetest.Start(t, game.Set{steppedByTheNode(tetromino.Game())})
	ann := newVisitor(t)
	ann.signUp(onLAN(behindDelay(t, chain.URL(), 100*time.Millisecond)), "ann")
	ann.click("Play narrow")
	ann.until(`setInterval(() => ["x", "v"].forEach((key) => dispatchEvent(new KeyboardEvent("keydown", {key}))), 40)`)
	ann.carriesOnUntil("document.body.innerText.includes('Your best yet')")
	best := must(chain.Scores(t.Context(), client.RankQuery{Game: "tetromino", Mode: "narrow"})).Rows[0]
	ann.sees("The stack reached the top", fmt.Sprint(best.Score, " points"))
}

// fourInARow is a game that the page has never heard of, and whose moves are not cells.
func fourInARow() game.Game {
	mode := game.BoardMode{Name: "classic", Rows: 6, Columns: 7, Play: func(b *game.Board, move string) (string, error) {
		p, err := b.Parse(move[:min(1, len(move))] + "6")
		for err == nil && b.At(p) != game.Empty {
			p.Row--
		}
		if err != nil || !b.Holds(p) {
			return "", errors.New("there is no room in that column")
		}
		b.Set(p, b.Turn())
		if lines := b.Lines(p, 4); lines != nil {
			b.Win(b.Turn(), "four in a row", lines[0])
		}
		return move[:1], nil
	}}
	// The computer always takes the last column.
	stubborn := game.Opponent{Move: func(*game.Board, *game.Rand) string { return "g" }}
	return game.Game{Name: "four", Title: "Four <b>in</b> a row", Rules: 1, Boards: []game.BoardMode{mode}, Runs: []game.RunMode{mode.Versus(stubborn)}}
}

func TestPlaysAGameThatItHasNeverHeardOf(t *testing.T) {
	findChromium(t)
	chain := nodetest.Start(t, game.Set{fourInARow()}, "alice")
	site := onLAN(chain.URL())
	ann := newVisitor(t)
	ann.signUp(site, "ann")
	ann.sees("Four <b>in</b> a row")
	ann.click("Computer")
	ann.until("document.querySelector('.keypad')")
	ann.press("u")
	ann.sees("There is no move to undo")
	ann.play("b6")
	ann.reload()
	ann.seesPiece("b6, black")
	ann.press("u")
	ann.seesPiece("b6, empty")
	for _, cell := range strings.Fields("a6 a5 a4 a3") {
		ann.play(cell)
	}
	ann.sees("Black won by four in a row", "995 points", "Your best yet")
	ann.click("Replay")
	ann.sees("Try to beat it", "Black won by four in a row")

	ann.open(site + "/#/new/four?to=alice")
	ann.click("Me")
	ann.click("Send the challenge")
	ann.sees("You challenge alice")
	id := must(chain.Inbox(t.Context(), "alice")).Received.Rows[0].ID
	must(chain.Signer("alice").Send(t.Context(), &pb.Action_Accept{Accept: &pb.Answer{Id: id}}))
	ann.click("d1, empty")
	ann.seesPiece("d6, black")
	if moves := must(chain.Match(t.Context(), id)).Moves; !slices.Equal(moves, []string{"d"}) {
		t.Fatalf("the moves are %v", moves)
	}
}
