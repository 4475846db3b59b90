// Package api is a node's one HTTP port: the routes under /v1/, CometBFT's own RPC
// and the page.
package api

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	rpccore "github.com/cometbft/cometbft/rpc/core"
	"github.com/rs/cors"

	"github.com/arcade/arcade/app/internal/application"
	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/feed"
	"github.com/arcade/arcade/app/internal/handover"
	"github.com/arcade/arcade/app/internal/store"
	"github.com/arcade/arcade/app/internal/web"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/x/game"
)

const (
	headerTimeout  = 5 * time.Second
	readTimeout    = 20 * time.Second
	writeTimeout   = 45 * time.Second
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 64 << 10
	// stopTimeout is how long a node that stops waits for answers to go out.
	stopTimeout = 2 * time.Second
)

// The memory that parts of an answer take, for the budget.
const (
	// resultBytes is for what one transaction did: its events, its receipt and their JSON.
	resultBytes = 4 << 10
	// fileBytes is the buffer through which a file is sent.
	fileBytes    = 32 << 10
	metricsBytes = 2 << 20
)

// Config is what a server is made of.
type Config struct {
	App    *application.App
	Comet  *rpccore.Environment
	Games  game.Set
	Logger *slog.Logger
	// Origins are the other sites whose pages may read the answers.
	Origins []string
	Limits  budget.Limits
	Status  func() row.Node
	// FindBlocks returns the heights of blocks whose hashes start with some digits.
	FindBlocks func(digits string, limit int) ([]int64, error)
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
	budget  *budget.Budget
	outage  outage
	bulk    bulkQueue
	started time.Time
	// readers are the goroutines that use the store and that the HTTP server does not wait for, such as WebSockets.
	readers sync.WaitGroup
	// stop ends the requests that wait for blocks.
	stop context.CancelFunc
}

// New returns a server that does not listen yet. It must be stopped even so.
func New(config Config) *Server {
	s := &Server{Config: config, budget: budget.New(config.Limits), started: time.Now()}
	s.store, s.feed, s.queries = config.App.Store(), config.App.Feed(), config.App.Queries()
	var running context.Context
	running, s.stop = context.WithCancel(context.Background())
	s.http = &http.Server{
		Handler: s.handler(), BaseContext: func(net.Listener) context.Context { return running },
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		MaxHeaderBytes: maxHeaderBytes, ErrorLog: slog.NewLogLogger(config.Logger.Handler(), slog.LevelWarn),
	}
	s.budget.Guard(s.http)
	s.outage.set(false)
	s.readers.Go(func() { s.watchForOutages(running) })
	return s
}

// Serve answers until Stop.
func (s *Server) Serve(listener net.Listener) error {
	return s.http.Serve(s.budget.Listen(listener))
}

// Stop closes the port and ends every request.
func (s *Server) Stop() {
	s.stop()
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close()
	}
	s.readers.Wait()
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	s.mountRoutes(mux)
	mux.Handle("/", s.cometRPC())
	mux.Handle("GET /metrics", s.reserving(metricsBytes, cmp.Or(s.Metrics, http.NotFoundHandler())))
	web.Mount(mux, s.Games, func(file http.Handler) http.Handler { return s.reserving(fileBytes, file) })
	sharing := cors.New(cors.Options{AllowedOrigins: s.Origins, AllowedHeaders: []string{"*"}, ExposedHeaders: []string{wire.HeightHeader}})
	guarded := s.guardSockets(mux, sharing.OriginAllowed)
	if len(s.Origins) == 0 {
		return guarded
	}
	return sharing.Handler(guarded)
}

// reserving runs a handler once there is memory for it.
func (s *Server) reserving(bytes int, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := budget.Reserve(r.Context(), bytes); err != nil {
			wire.Refuse(w, r, wire.Refusal(s.Logger, r.URL.Path, err))
			return
		}
		next.ServeHTTP(w, r)
	})
}

// height returns the latest block that the application has committed.
func (s *Server) height() int64 {
	if latest := s.store.Latest(); latest != nil {
		return latest.Height()
	}
	return 0
}

// waitAbove waits for a block above a height. Meanwhile the request may have to give way to others.
func (s *Server) waitAbove(ctx context.Context, height int64) error {
	defer budget.Idle(ctx)()
	return s.feed.Until(ctx, func() bool { return s.height() > height })
}
