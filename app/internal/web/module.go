package web

import (
	"bytes"
	"compress/gzip"
	_ "embed" // For the module.
	"encoding/json"
	"io"
	"net/http"
	"sync"

	"github.com/arcade/arcade/app/internal/stepper"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/x/game"
)

// "scripts/web module" writes these, from the program in the folder module.
var (
	//go:embed wasm/rules.wasm.gz
	compressedModule []byte
	//go:embed wasm/fingerprints.json
	moduleFingerprints []byte
)

// mountModule serves the module, and the list of the games that the page may play with it. Their address holds
// the module's hash, as the page's script does. So a browser keeps the module for good, and a page that
// was open during an upgrade never gets one that it does not fit.
func mountModule(mux *http.ServeMux, games game.Set, wrap func(http.Handler) http.Handler) {
	tag := tagOf(compressedModule)
	folder := "GET /page/rules/" + tag + "/"
	mux.Handle(folder+"rules.wasm", wrap(file{
		name: "rules.wasm", tag: tag, caching: "public, max-age=31536000, immutable",
		plain: plainModule, compressed: func() []byte { return compressedModule },
	}))
	// Fingerprints take sample games, which a node that no browser visits need never play.
	list := sync.OnceValue(func() http.Handler {
		data, _ := json.Marshal(gamesInModule(games)) // Texts and numbers always encode.
		return File("games.json", data)
	})
	mux.Handle(folder+"games.json", wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { list().ServeHTTP(w, r) })))
}

var plainModule = sync.OnceValue(func() []byte {
	reader, _ := gzip.NewReader(bytes.NewReader(compressedModule)) // A test reads what is embedded.
	data, _ := io.ReadAll(reader)
	return data
})

// gamesInModule returns those of the module's games that this program plays by the same rules.
func gamesInModule(games game.Set) []stepper.Known {
	var known []stepper.Known
	_ = json.Unmarshal(moduleFingerprints, &known) // A test reads what is embedded.
	same := []stepper.Known{}
	for _, k := range known {
		// Rules that panic are not the module's.
		_ = wire.Catch(func() error {
			g, err := games.Version(k.Game, k.Rules)
			if err == nil && stepper.Fingerprint(g) == k.Fingerprint {
				same = append(same, k)
			}
			return err
		})
	}
	return same
}
