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
	"sync/atomic"
	"time"

	rpccore "github.com/cometbft/cometbft/rpc/core"
	"github.com/rs/cors"
	"golang.org/x/net/netutil"

	"github.com/arcade/arcade/app/internal/application"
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

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	s.mountRoutes(mux)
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

// height returns the latest block that the application has committed.
func (s *Server) height() int64 {
	if latest := s.store.Latest(); latest != nil {
		return latest.Height()
	}
	return 0
}
