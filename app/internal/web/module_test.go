package web

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

var builtIn = game.Set{tictactoe.Game(), gomoku.Game(), snake.Game(), tetromino.Game(), gomoku.Swap2()}

func TestTheModuleHasTheBuiltInGames(t *testing.T) {
	for _, g := range builtIn {
		if len(gamesInModule(game.Set{g})) != 1 {
			t.Errorf(`%s is not as the page's module has it: run "scripts/web module"`, g.Name)
		}
	}
}

// wrapped stands for a change that no sample game would meet.
type wrapped struct{ game.Run }

func TestOtherRulesUnderABuiltInNameAreLeftToTheNode(t *testing.T) {
	for name, c := range map[string]struct {
		game   game.Game
		change func(*game.Game)
	}{
		"version": {snake.Game(), func(g *game.Game) { g.Rules++ }},
		"speed":   {snake.Game(), func(g *game.Game) { g.Runs[1].Tick /= 2 }},
		"length":  {snake.Game(), func(g *game.Game) { g.Runs[0].MaxTicks-- }},
		"keys":    {snake.Game(), func(g *game.Game) { g.Runs[0].Keys = g.Runs[0].Keys[1:] }},
		"panic":   {snake.Game(), func(g *game.Game) { g.Runs[0].Start = nil }},
		"well":    {tetromino.Game(), func(g *game.Game) { g.Runs[0].Start = g.Runs[1].Start }},
		"variant": {gomoku.Game(), func(g *game.Game) { g.Boards[2].Play = g.Boards[3].Play }},
		"computer": {tictactoe.Game(), func(g *game.Game) {
			g.Runs[0].Start = g.Boards[0].Versus(game.Opponent{Move: func(b *game.Board, _ *game.Rand) string { return b.Legal()[0] }}).Start
		}},
		"run": {snake.Game(), func(g *game.Game) {
			start, bot := g.Runs[0].Start, g.Runs[0].Bot()
			g.Runs[0].Start = func(seed game.Seed) game.Run { return wrapped{start(seed)} }
			g.Runs[0].Bot = func() func(game.Run) []game.Input {
				return func(run game.Run) []game.Input { return bot(run.(wrapped).Run) }
			}
		}},
		"move": {tictactoe.Game(), func(g *game.Game) {
			play := g.Boards[0].Play
			g.Boards[0].Play = func(b *game.Board, move string) (string, error) { return play(b, move) }
		}},
	} {
		if c.change(&c.game); len(gamesInModule(game.Set{c.game})) != 0 {
			t.Errorf("the module would play %s in spite of another %s", c.game.Name, name)
		}
	}
}

func TestTheModuleIsKeptForGoodUnderTheAddressThatThePageAsksFor(t *testing.T) {
	mux := http.NewServeMux()
	Mount(mux, builtIn, func(h http.Handler) http.Handler { return h })
	get := func(path, encoding string) *httptest.ResponseRecorder {
		request, response := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
		request.Header.Set("Accept-Encoding", encoding)
		mux.ServeHTTP(response, request)
		return response
	}
	tag := tagOf(compressedModule)
	if !strings.Contains(get("/page/page.js", "").Body.String(), tag) {
		t.Error(`the page asks for another module: run "scripts/web build"`)
	}
	for encoding, start := range map[string]string{"gzip": "\x1f\x8b", "identity": "\x00asm"} {
		got := get("/page/rules/"+tag+"/rules.wasm", encoding)
		if header := got.Header(); !bytes.HasPrefix(got.Body.Bytes(), []byte(start)) ||
			header.Get("Content-Type") != "application/wasm" || !strings.Contains(header.Get("Cache-Control"), "immutable") {
			t.Errorf("in %s, the module comes with %v", encoding, header)
		}
	}
	// The same address may serve another program tomorrow.
	if caching := get("/page/rules/"+tag+"/games.json", "").Header().Get("Cache-Control"); caching != "no-cache" {
		t.Errorf("the list of games is cached as %q", caching)
	}
}

func TestThePageNamesNoGame(t *testing.T) {
	for _, name := range []string{"index.html", "page.js", "page.css"} {
		data, err := dist.ReadFile("dist/" + name)
		names := func(g game.Game) bool { return bytes.Contains(bytes.ToLower(data), []byte(g.Name)) }
		if err != nil || slices.ContainsFunc(builtIn, names) {
			t.Errorf("%s names a game, or cannot be read: %v", name, err)
		}
	}
}
