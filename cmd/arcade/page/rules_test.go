package page

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

// steppedByTheNode returns a built-in game with a change to its rules, which the page's module therefore cannot play.
func steppedByTheNode(g game.Game) game.Game {
	g.Runs[0].MaxTicks--
	return g
}

// countPlaces counts the page's connections to /v1/play.
const countPlaces = `window.places = 0;
	window.WebSocket = class extends WebSocket { constructor(url) { super(url); places += url.endsWith("/v1/play") } }`

const hasFetchedModule = `performance.getEntriesByType("resource").some(({name}) => name.endsWith(".wasm"))`

// compareSteppers defines functions that put the same questions to the module and to the node, and return what differs.
const compareSteppers = `{
	const text = JSON.stringify, ask = (question, message) => JSON.parse(arcadeRules[question](text(message), -1));
	async function converse(opening, requests) {
		const socket = new WebSocket("ws://" + location.host + "/v1/play");
		await new Promise((resolve) => socket.onopen = resolve);
		let local;
		for (const message of [opening, ...requests]) {
			socket.send(text(message));
			const remote = JSON.parse((await new Promise((resolve) => socket.onmessage = resolve)).data);
			local = ask(local ? "ask" : "open", message);
			// The node looks further ahead.
			for (const list of ["frames", "forks"]) if (local[list]?.length) remote[list]?.splice(local[list].length);
			if (text(local) !== text(remote)) throw text(message).slice(0, 200) + " gives " + text(local) + ", and not " + text(remote);
		}
		socket.close();
		return local;
	}
	window.compareRun = async ({game, mode, rules, seed, inputs, paced_inputs, chance, ticks, score}) => {
		const start = {game, mode, rules, seed, paced: chance && {max_ticks: 0, chance}}, log = inputs ?? paced_inputs;
		const end = await converse({...start, log, replay: true}, [ticks >> 1, 1, ticks].map((tick) => ({tick})));
		if (end.tick !== ticks || end.frames[0].score !== score) throw "the run ends as " + text(end);
		await converse({...start, log}, [{tick: ticks}]);
		for (const watch of [false, true]) await converse({...start, watch}, [{tick: 1, inputs: [{tick: 0, input: 1}]}, {tick: 2}]);
	};
	window.compareBoards = async ({name: game, rules, matches}) => {
		if (ask("position", {game, rules, moves: []}).code === "UNKNOWN_GAME") throw "the module lacks it";
		for (const {name: mode} of matches) {
			const moves = [];
			for (let legal; (legal = ask("position", {game, mode, rules, moves}).legal).length && moves.length < 40; ) moves.push(legal[0]);
			const remote = await (await fetch("v1/boards/" + game + "?" + new URLSearchParams({mode, moves: moves.join(" ")}))).json();
			if (text(ask("position", {game, mode, rules, moves})) !== text(remote)) throw mode + " differs after " + moves;
		}
	};
}`

// The module is committed, and is not built again for each change to the Go code.
func TestTheModuleReplaysTheFrozenRunsAndAnswersAsTheNodeDoes(t *testing.T) {
	t.Parallel()
	_, site := servePage(t)
	ann := newVisitor(t)
	ann.prepare(compareSteppers)
	ann.open(site + "/#/local/tictactoe/classic")
	ann.until("window.arcadeRules")
	compare := func(function, name string, subject json.RawMessage) {
		var verdict string
		ann.until("(window.verdict = '', "+function+"(%s).then(() => 'same', String).then((text) => verdict = text))", subject)
		if ann.await(&verdict, "verdict"); verdict != "same" {
			t.Fatalf(`%s: %.2000s. If the stepper has changed, run "scripts/web module"`, name, verdict)
		}
	}
	files := must(filepath.Glob("../../internal/record/testdata/*.json"))
	if len(files) == 0 {
		t.Fatal("the frozen runs have moved")
	}
	for _, file := range files {
		compare("compareRun", filepath.Base(file), must(os.ReadFile(file)))
	}
	var games []json.RawMessage
	ann.until("fetch('v1/games').then((answer) => answer.json()).then(({rows}) => window.games = rows)")
	ann.await(&games, "window.games")
	for _, g := range games {
		compare("compareBoards", fmt.Sprintf("%.24s", g), g)
	}
}

// noteFirstPictures keeps the picture with which each tick first appears.
const noteFirstPictures = `window.first = {};
	new MutationObserver(() => {
		const tick = document.querySelector("[data-phase=running]")?.dataset.tick;
		if (tick) first[tick] ??= [...document.querySelectorAll(".picture .piece")].map((piece) => piece.getAttribute("transform"));
	}).observe(document, {subtree: true, attributes: true, childList: true})`

func TestAKeyShowsInTheNextFrameAndARunOutlivesTheNode(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{tetromino.Game()})
	ann := newVisitor(t)
	ann.expectFailedRequests("net::ERR_|WebSocket|503")
	for _, script := range []string{holdFrames, countPlaces, noteFirstPictures} {
		ann.prepare(script)
	}
	ann.signUp(onLAN(behindDelay(t, chain.URL(), 100*time.Millisecond)), "ann")
	ann.until("!" + hasFetchedModule)
	ann.click("Play narrow")
	ann.runTo(5, func() { ann.click("Start") })
	for i, key := range []string{"ArrowLeft", "x", "v", "ArrowRight", "c", "v"} {
		if i == 3 {
			chain.Stop()
		}
		// Frames go on as the key is pressed, so the very next one has to show it.
		tick := ann.tick()
		ann.until(`(holdAt = %s) && ["keydown", "keyup"].map((type) => dispatchEvent(new KeyboardEvent(type, {key: %s})))`, tick+20, key)
		ann.reaches(tick + 20)
	}
	ann.press(kb.Escape)
	chain.Restart()
	ann.sees("Your best yet")

	mode := must(tetromino.Game().Run("narrow"))
	run := must(chain.Run(t.Context(), must(chain.Scores(t.Context(), client.RankQuery{Game: "tetromino", Mode: "narrow"})).Rows[0].ID))
	log := must(mode.Decode(run.Inputs))
	truth := must(mode.Playback(must(game.ParseSeed(run.Seed)), log))
	var first map[uint32][]string
	if ann.await(&first, "first"); len(log.Inputs) != 6 || len(first) < int(log.Ticks)/4 {
		t.Fatalf("%d of %d ticks were drawn, and the inputs are %v", len(first), log.Ticks, log.Inputs)
	}
	for tick, places := range first {
		if want := placesOf(truth.Seek(tick).View()); !slices.Equal(places, want) {
			t.Fatalf("with the inputs %v, tick %d was first drawn as %v, but was %v", log.Inputs, tick, places, want)
		}
	}

	ann.until("(holdAt = Infinity) > 0")
	ann.click("Replay")
	ann.sees("Try to beat it")
	chain.Stop()
	ann.press(kb.Home + kb.End + kb.ArrowLeft)
	ann.until(`[...document.querySelectorAll(".picture .piece")].map((p) => p.getAttribute("transform")).join() === %s`,
		strings.Join(placesOf(truth.Seek(log.Ticks-1).View()), ","))
	ann.until("places === 0")
}

func TestBoardGamesGoOnWithoutTheNode(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{tictactoe.Game()})
	ann := newVisitor(t)
	ann.expectFailedRequests("net::ERR_|WebSocket|503")
	ann.open(onLAN(chain.URL()) + "/#/local/tictactoe/classic")
	ann.play("a1")
	ann.until("window.arcadeRules")
	chain.Stop()
	for _, cell := range strings.Fields("a2 b1 b2 c1") {
		ann.play(cell)
	}
	ann.sees("X won")
	ann.click("Undo")
	ann.seesPiece("c1, empty")
	ann.until("location.hash = '#/local/tictactoe/classic?moves=a1+a1'")
	ann.sees("a1 is taken")

	ann.until("location.hash = '#/play/tictactoe'")
	ann.sees("Your turn")
	ann.play("b2")
	ann.countsPieces(2)
}

func TestTheNodeStepsWhatTheModuleCannot(t *testing.T) {
	t.Parallel()
	findChromium(t)
	short := snake.Game()
	short.Runs[1].MaxTicks = 3
	chain := nodetest.Start(t, game.Set{short, tictactoe.Game()})
	site := onLAN(chain.URL())
	ann := newVisitor(t)
	ann.prepare(countPlaces)
	ann.open(site + "/#/play/snake/fast")
	ann.click("Start")
	ann.carriesOnUntil("document.querySelector('[data-phase=ended]')?.dataset.tick === '3'")
	ann.until("places > 0 && !" + hasFetchedModule)

	for _, obstacle := range []string{
		`{ const get = fetch; window.fetch = (url, options) => String(url).endsWith(".wasm") ? Promise.resolve(new Response("cut short")) : get(url, options) }`,
		"delete window.WebAssembly",
	} {
		ann.until("localStorage.clear() || true")
		ann.prepare(obstacle)
		ann.open(site + "/#/play/tictactoe")
		ann.play("b2")
		ann.until("places > 0")
	}
}
