package web

import (
	"context"
	"net/http"
	"time"

	"github.com/gorilla/websocket"

	"github.com/arcade/arcade/app/internal/wire"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// sendTimeout is how long a browser may take to accept one message.
const sendTimeout = 20 * time.Second

var upgrader = websocket.Upgrader{
	// The server checks the origin of every WebSocket before it routes the request.
	CheckOrigin: func(*http.Request) bool { return true },
	Error: func(w http.ResponseWriter, _ *http.Request, _ int, reason error) {
		wire.Refuse(w, pb.Code_BAD_REQUEST.Errorf("this route needs a WebSocket: %s", reason))
	},
}

// Socket is a WebSocket that carries JSON.
type Socket struct{ conn *websocket.Conn }

// Upgrade serves a request as a WebSocket until serve returns or the node stops.
// If serve returns a refusal, that is the last message.
func Upgrade(w http.ResponseWriter, r *http.Request, serve func(Socket) error) {
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // The upgrader has answered.
	}
	defer conn.Close()
	defer context.AfterFunc(r.Context(), func() { _ = conn.Close() })()
	socket := Socket{conn}
	if err := serve(socket); pb.CodeOf(err) != pb.Code_OK && socket.Send(wire.Refusal(err)) == nil {
		// Closing with unread input could reset the connection and lose the refusal.
		_ = conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.ClosePolicyViolation, ""))
		_ = conn.SetReadDeadline(time.Now().Add(time.Second))
		socket.Drain()
	}
}

// Send writes one message.
func (s Socket) Send(message any) error {
	_ = s.conn.SetWriteDeadline(time.Now().Add(sendTimeout))
	return s.conn.WriteJSON(message)
}

// Drain discards what the other end sends, and returns when it has gone.
func (s Socket) Drain() {
	for {
		if _, _, err := s.conn.NextReader(); err != nil {
			return
		}
	}
}
