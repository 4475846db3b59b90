// Package api is a node's one HTTP port: the routes under /v1/, CometBFT's own RPC
// and the page.
package api

import (
	"cmp"
	"context"
	_ "embed" // For openapi.yaml.
	"log/slog"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	rpccore "github.com/cometbft/cometbft/rpc/core"
	"github.com/rs/cors"
	"golang.org/x/net/netutil"

	"github.com/arcade/arcade/app/internal/application"
	"github.com/arcade/arcade/app/internal/feed"
	"github.com/arcade/arcade/app/internal/handover"
	"github.com/arcade/arcade/app/internal/query"
	"github.com/arcade/arcade/app/internal/store"
	"github.com/arcade/arcade/app/internal/web"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/suggest"
)

//go:embed openapi.yaml
var openAPI []byte

const (
	headerTimeout  = 5 * time.Second
	readTimeout    = 20 * time.Second
	writeTimeout   = 45 * time.Second
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 64 << 10
	// stopTimeout is how long a node that stops waits for answers to go out.
	stopTimeout = 2 * time.Second
)

// Config is what a server is made of.
type Config struct {
	App    *application.App
	Comet  *rpccore.Environment
	Games  game.Set
	Logger *slog.Logger
	// Origins are the other sites whose pages may read the answers.
	Origins        []string
	MaxConnections int
	MaxStreams     int
	MaxRuns        int
	// MempoolSize is the most transactions that wait for a block.
	MempoolSize int
	Status      func() row.Node
	// Metrics serves /metrics, unless it is nil.
	Metrics   http.Handler
	Handovers *handover.Archive
}

// Server serves one node.
type Server struct {
	Config
	store   *store.Store
	feed    *feed.Feed
	queries http.Handler
	http    *http.Server
	streams atomic.Int64
	sockets sync.WaitGroup
	// stop ends the requests that wait for blocks.
	stop context.CancelFunc
}

// New returns a server that does not listen yet.
func New(config Config) *Server {
	s := &Server{Config: config}
	s.store, s.feed, s.queries = config.App.Store(), config.App.Feed(), config.App.Queries()
	var running context.Context
	running, s.stop = context.WithCancel(context.Background())
	s.http = &http.Server{
		Handler: s.handler(), BaseContext: func(net.Listener) context.Context { return running },
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		MaxHeaderBytes: maxHeaderBytes, ErrorLog: slog.NewLogLogger(config.Logger.Handler(), slog.LevelWarn),
	}
	return s
}

// Serve answers until Stop.
func (s *Server) Serve(listener net.Listener) error {
	return s.http.Serve(netutil.LimitListener(listener, s.MaxConnections))
}

// Stop closes the port and ends every request.
func (s *Server) Stop() {
	s.stop()
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close()
	}
	s.sockets.Wait()
}

// routes returns every route under /v1/, as http.ServeMux writes them.
func (s *Server) routes() map[string]http.Handler {
	routes := map[string]http.Handler{
		"POST /v1/txs":              answer(s.submit),
		"GET /v1/txs/{hash}":        answer(s.tx),
		"GET /v1/blocks":            answer(s.blocks),
		"GET /v1/blocks/{height}":   answer(s.block),
		"GET /v1/proofs":            answer(s.proofs),
		"GET /v1/certificates/{id}": answer(s.certificate),
		"GET /v1/handovers":         answer(s.handovers),
		"GET /v1/headers/{height}":  answer(s.header),
		"GET /v1/history":           answer(s.history),
		"GET /v1/node":              answer(s.node),
		"GET /v1/health":            answer(s.health),
		"GET /v1/stream":            http.HandlerFunc(s.stream),
	}
	routes["GET /v1/play"] = &web.Player{Games: s.Games, Limit: s.MaxRuns}
	routes["GET /v1/previews/{game}"] = web.Previews(s.Games)
	routes["GET /v1/openapi.yaml"] = web.File("openapi.yaml", openAPI)
	for _, pattern := range query.Patterns() {
		routes[pattern] = s.queries
	}
	return routes
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	routes := s.routes()
	for pattern, route := range routes {
		mux.Handle(pattern, checkSpelling(route))
	}
	patterns := slices.Sorted(maps.Keys(routes))
	mux.HandleFunc("/v1/", func(w http.ResponseWriter, r *http.Request) { unknownRoute(w, r, patterns) })
	mux.Handle("/", s.cometRPC())
	mux.Handle("GET /metrics", cmp.Or(s.Metrics, http.NotFoundHandler()))
	web.Mount(mux)
	sharing := cors.New(cors.Options{AllowedOrigins: s.Origins, AllowedHeaders: []string{"*"}, ExposedHeaders: []string{wire.HeightHeader}})
	guarded := s.guardSockets(mux, sharing.OriginAllowed)
	if len(s.Origins) == 0 {
		return guarded
	}
	return sharing.Handler(guarded)
}

// parameters are those of all routes.
var parameters = strings.Fields("account before bots field from game height limit lobby match mode moves offset opponent path player rules seen start to view")

// checkSpelling refuses a mistyped parameter, without which a filter would select
// everything. One that resembles none is ignored, since proxies and links add their own.
func checkSpelling(route http.Handler) http.Handler {
	const shortest = 4
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name := range r.URL.Query() {
			if len(name) >= shortest && !slices.Contains(parameters, name) && suggest.Nearest(name, parameters) != "" {
				wire.Refuse(w, pb.Code_BAD_REQUEST.Errorf("unknown parameter %q%s", name, suggest.Hint(name, parameters)))
				return
			}
		}
		route.ServeHTTP(w, r)
	})
}

func unknownRoute(w http.ResponseWriter, r *http.Request, patterns []string) {
	asked, hint := r.Method+" "+r.URL.Path, ""
	for _, pattern := range patterns {
		if _, path, _ := strings.Cut(pattern, " "); suggest.Nearest(r.URL.Path, []string{path}) != "" && (hint == "" || path == r.URL.Path) {
			hint = "; did you mean " + pattern + "?"
		}
	}
	refuse := wire.Refuse
	if strings.HasPrefix(r.URL.Path, "/v1/chain/") {
		refuse = wire.RefuseAsEOS
	}
	refuse(w, pb.Code_NOT_FOUND.Errorf("there is no route %.100q%s", asked, hint))
}

func answer(route func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if reply, err := route(r); err != nil {
			wire.Refuse(w, err)
		} else {
			wire.Write(w, http.StatusOK, reply)
		}
	})
}

// height returns the latest block that the application has committed.
func (s *Server) height() int64 {
	if latest := s.store.Latest(); latest != nil {
		return latest.Height()
	}
	return 0
}
