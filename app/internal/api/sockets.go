package api

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/arcade/arcade/app/internal/web"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// guardSockets refuses a WebSocket, CometBFT's too, from a site that http.origins does
// not list. Browsers enforce that list for plain requests, but not for WebSockets.
func (s *Server) guardSockets(next http.Handler, allowed func(*http.Request) bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if origin := r.Header.Get("Origin"); origin != "" && websocket.IsWebSocketUpgrade(r) {
			from, err := url.Parse(origin)
			if own := err == nil && strings.EqualFold(from.Host, r.Host); !own && (len(s.Origins) == 0 || !allowed(r)) {
				_ = wire.Write(w, http.StatusForbidden, pb.Code_BAD_REQUEST.Errorf("pages of %.100q may not connect: add it to http.origins in the node's config.toml", origin))
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

// streamOverSocket is for browsers, which allow a host only six plain connections
// among all their tabs.
func (s *Server) streamOverSocket(w http.ResponseWriter, r *http.Request, wanted subscription) error {
	s.readers.Add(1)
	defer s.readers.Done()
	return web.Upgrade(w, r, s.Logger, func(socket web.Socket) error {
		ctx, gone := context.WithCancel(r.Context())
		defer gone()
		go func() {
			socket.Drain()
			gone()
		}()
		return s.follow(ctx, wanted, func(update row.Update) error { return socket.Send(update) })
	})
}
