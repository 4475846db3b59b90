package page

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/arcade/arcade/app/node/nodetest"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

// holdCheckpoints keeps every checkpoint in the page until release is called.
const holdCheckpoints = `((send, released) => window.fetch = (url, options) =>
	options.body && location.hash.startsWith("#/attempt") ? released.then(() => send(url, {...options, signal: null})) : send(url, options)
)(fetch, new Promise((resolve) => window.release = resolve)) && true`

// startContest has the account org start a contest, and returns its ID and its address in the page.
func startContest(t *testing.T, chain *nodetest.Chain, name, mode string, pauses time.Duration) (uint64, string) {
	org := chain.Signer("org")
	terms := &pb.TournamentTerms{Name: "Contest", Game: name, Mode: mode, Format: pb.TournamentFormat_SCORE, Score: &pb.ScoreTerms{
		Ends: time.Now().Add(time.Hour).UnixMicro(), Attempts: 2, Pauses: pauses.Microseconds(),
	}}
	id := must(org.Send(t.Context(), &pb.Action_Organise{Organise: terms})).IDs[0]
	must(org.Send(t.Context(), &pb.Action_Direct{Direct: &pb.Direct{Tournament: id, Power: pb.Power_POWER_START}}))
	return id, fmt.Sprint(onLAN(chain.URL()), "/#/tournament/", id)
}

// startAttempt goes from a contest's view into an attempt, and returns its ID.
func (v *visitor) startAttempt() uint64 {
	v.t.Helper()
	v.click("Play an attempt")
	return v.leaveBriefing()
}

func (v *visitor) leaveBriefing() (id uint64) {
	v.t.Helper()
	v.click("Start the attempt")
	v.await(&id, `Number(location.hash.match(/^#\/attempt\/(\d+)/)?.[1])`)
	return id
}

func (v *visitor) tick() (tick uint32) {
	v.t.Helper()
	v.await(&tick, "Number(document.querySelector('[data-tick]')?.dataset.tick)")
	return tick
}

func TestAnAttemptIsPlayedToARankWithDelayAReloadAndARestart(t *testing.T) {
	t.Parallel()
	findChromium(t)
	const leg, hardDrop = 120, "\r"
	chain := nodetest.Start(t, game.Set{tetromino.Game()})
	ann, fan := newVisitor(t), newVisitor(t).onPhone()
	for _, v := range []*visitor{ann, fan} {
		v.expectFailedRequests("net::ERR_|WebSocket|503")
	}
	ann.prepare(holdFrames)
	ann.signUp(onLAN(behindDelay(t, chain.URL(), 150*time.Millisecond))+"/#/tournaments/new", "ann")
	ann.fill("Name", "Blocks")
	ann.fill("Pauses in a run, seconds", "600")
	ann.click("Create")
	_, id := ann.sharedTournament()
	ann.click("Join")
	ann.sees("You have joined")
	ann.confirm("Start")
	fan.open(fmt.Sprint(onLAN(chain.URL()), "/#/tournament/", id))

	ann.click("Play an attempt")
	ann.sees("Attempt 1 of 3", "10 minutes in each attempt", "Ends in")
	if place := must(chain.Tournament(t.Context(), id)).Standings[0]; place.Attempts != 0 {
		t.Fatalf("reading the rules has begun an attempt: %+v", place)
	}
	var attempt uint64
	ann.runTo(10, func() { attempt = ann.leaveBriefing() })
	ann.sees("Pause left")
	ann.runTo(leg+10, func() {})
	ann.press(kb.ArrowLeft + hardDrop)

	// The chain has yet to hear of this leg, so only the browser can have kept the keys.
	ann.runTo(leg+20, func() {})
	ann.reload()
	ann.sees("It goes on by itself in")
	ann.countsPieces(0)
	if tick := ann.tick(); tick < leg+20 {
		t.Fatalf("the reload went back to tick %d", tick)
	}
	ann.runTo(2*leg+10, func() {})
	fan.until("document.querySelector('.small-board .piece')")
	fan.click("Watch ann")

	// Without the node the run goes on, as far as it has chance.
	chain.Stop()
	ann.runTo(2*leg+60, func() {})
	chain.Restart()
	ann.runTo(3*leg+10, func() {})
	ann.press(kb.ArrowRight + hardDrop)
	ann.runTo(4*leg+10, func() {})
	var shown string
	ann.await(&shown, "[...document.querySelectorAll('.panels div')].find((panel) => /^Score/.test(panel.innerText))?.lastChild.innerText")
	played := ann.tick()
	ann.confirm("Finish")
	ann.sees("You are 1st of 1 with "+shown+" points", "You have 2 attempts left")

	got := must(chain.Attempt(t.Context(), attempt, 0))
	if fmt.Sprint(got.Score) != shown || got.Score == 0 || got.Ticks != played || got.Ending != "finished" || len(got.Inputs) != 4 {
		t.Fatalf("the page showed %s points after %d ticks, and the chain has %+v", shown, played, got)
	}
	fan.sees(shown + " points")
	fan.until("document.querySelector('[data-tick]').dataset.tick == %s", played)
	fan.click("Replay")
	fan.click("4×")
	fan.sees("Played in a contest")
	fan.until("[...document.querySelectorAll('.panels dd')].some((value) => value.innerText === %s)", shown)
}

func TestAReloadUndoesNoDeathAndLatenessIsExplained(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{steppedByTheNode(snake.Game())}, "org")
	_, contest := startContest(t, chain, "snake", "fast", 10*time.Minute)
	ann := newVisitor(t)
	ann.signUp(contest, "ann")
	ann.sees("You have 2 attempts left")
	ann.until(holdCheckpoints)
	attempt := ann.startAttempt()
	// The snake runs into the wall, and the chain hears nothing of it before the reload.
	ann.carriesOnUntil("document.body.innerText.includes('Game over')")
	died := ann.tick()
	ann.reload()
	ann.sees("You are 1st of 1", "You have 1 attempt left")
	if got := must(chain.Attempt(t.Context(), attempt, 0)); got.Ending != "finished" || got.Ticks != died {
		t.Fatalf("the snake died in tick %d, and the chain has %+v", died, got)
	}

	id, strict := startContest(t, chain, "snake", "fast", 0)
	ann.open(strict)
	ann.click("Join")
	ann.sees("You have 2 attempts left")
	// This time the run never gets its pictures, and so is never played.
	ann.until("(window.WebSocket = class extends WebSocket { send(data) { if (!data.includes('paced')) super.send(data) } }) && true")
	ann.startAttempt()
	ann.sees("Your attempt fell further behind than its pauses allow")
	ann.click("Standings")
	ann.isAt("tournament", id)
	ann.sees("Your last attempt fell further behind")
}

func TestAnAttemptWaitsForLateChanceAndGivesWayToASecondTab(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{tetromino.Game()}, "org")
	id, contest := startContest(t, chain, "tetromino", "", 10*time.Minute)
	ann := newVisitor(t)
	ann.signUp(contest, "ann")
	ann.sees("You have 2 attempts left")
	ann.until(holdCheckpoints)
	attempt := ann.startAttempt()
	ann.carriesOnUntil("document.body.innerText.includes('The chain has not yet drawn what comes next')")
	ann.countsPieces(0)
	stalled := ann.tick()
	ann.until("release() || true")
	ann.until("document.querySelector('[data-tick]').dataset.tick > %s", stalled)
	ann.press(kb.Escape)
	ann.sees("It goes on by itself in")

	second := ann.newTab()
	second.open(contest + "/play")
	second.click("Go on with your attempt")
	second.carriesOnUntil("document.querySelector('[data-phase=running]')")
	ann.sees("This attempt is being played in another tab")
	second.confirm("Finish")
	ann.sees("You are 1st of 1")
	if place := must(chain.Tournament(t.Context(), id)).Standings[0]; place.Attempts != 1 || !slices.Equal(place.Runs, []uint64{attempt}) {
		t.Fatalf("the standings have %+v", place)
	}
}

func TestAnAttemptAtAGameOfTurns(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{tictactoe.Game()}, "org")
	_, contest := startContest(t, chain, "tictactoe", "", 0)
	ann := newVisitor(t).onPhone()
	ann.signUp(contest, "ann")
	attempt := ann.startAttempt()
	ann.sees("Time left")
	ann.play("b2")
	ann.reload()
	ann.seesPiece("b2, X")
	ann.until("!document.querySelector('.keypad button')")
	ann.until(`document.querySelector(".cells [aria-disabled=false]")?.click() || document.body.innerText.includes("You are 1st of 1")`)
	if got := must(chain.Attempt(t.Context(), attempt, 0)); got.Ending != "finished" || got.Ticks < 3 {
		t.Fatalf("the chain has %+v", got)
	}
	ann.click("Next attempt")
	ann.sees("Attempt 2 of 2")
}
