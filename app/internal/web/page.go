// Package web is the page that every node serves, and what only a page needs: the
// built-in games as WebAssembly, the WebSocket that steps other games' runs, and a picture of each game.
//
// The page's source is in _page. The script scripts/web bundles it into dist, which
// is committed so that Go alone builds the program.
package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/arcade/arcade/x/game"
)

//go:embed dist
var dist embed.FS

// policy lets the page run its own script, compile WebAssembly and talk to its own node, and nothing else.
// It holds keys, so no other site may frame it, and no text may become markup.
const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// contentTypes does not ask the system, as Windows may call a script plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".txt":  "text/plain; charset=utf-8",
	".svg":  "image/svg+xml",
	".json": "application/json",
	".wasm": "application/wasm",
	".yaml": "application/yaml",
}

// Mount adds the page at / and its files under /page/, each behind wrap.
func Mount(mux *http.ServeMux, games game.Set, wrap func(http.Handler) http.Handler) {
	mountModule(mux, games, wrap)
	entries, _ := dist.ReadDir("dist") // What is embedded can always be read.
	for _, entry := range entries {
		data, _ := dist.ReadFile("dist/" + entry.Name())
		pattern := "GET /page/" + entry.Name()
		if entry.Name() == "index.html" {
			pattern = "GET /{$}"
		}
		mux.Handle(pattern, wrap(File(entry.Name(), data)))
	}
}

// File serves fixed contents, which a browser keeps but asks about at every visit.
func File(name string, data []byte) http.Handler {
	compressed := sync.OnceValue(func() []byte {
		var buffer bytes.Buffer
		writer := gzip.NewWriter(&buffer)
		_, _ = writer.Write(data) // A buffer takes everything.
		_ = writer.Close()
		return buffer.Bytes()
	})
	return file{name: name, tag: tagOf(data), caching: "no-cache", plain: func() []byte { return data }, compressed: compressed}
}

func tagOf(data []byte) string {
	hash := sha256.Sum256(data)
	return hex.EncodeToString(hash[:12])
}

// file is fixed contents, as they are and in gzip.
type file struct {
	name, tag, caching string
	plain, compressed  func() []byte
}

func (f file) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header, contents := w.Header(), f.plain
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		contents = f.compressed
	}
	body := contents()
	header.Set("Content-Type", contentTypes[path.Ext(f.name)])
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", f.caching)
	header.Set("ETag", fmt.Sprintf(`"%s-%d"`, f.tag, len(body)))
	header.Add("Vary", "Accept-Encoding")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}
