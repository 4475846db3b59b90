package web

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/wire"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// sendTimeout is how long a browser may take to accept one message.
const sendTimeout = 20 * time.Second

// ErrGone means that the other end has left or fallen silent, so there is nobody to tell.
var ErrGone = errors.New("the connection has ended")

// Socket is a WebSocket that carries JSON.
type Socket struct {
	conn *websocket.Conn
	// drain discards input until the other end has gone. A connection allows one reader, so it runs once.
	drain func()
}

// Upgrade serves a request as a WebSocket until serve returns or the node stops. If
// serve fails or panics, a refusal is the last message. Upgrade itself returns an
// error only for a request that is no WebSocket, which it leaves unanswered.
func Upgrade(w http.ResponseWriter, r *http.Request, logger *slog.Logger, serve func(Socket) error) (refusal error) {
	upgrader := websocket.Upgrader{
		// The server checks the origin of every WebSocket before it routes the request.
		CheckOrigin: func(*http.Request) bool { return true },
		Error: func(_ http.ResponseWriter, _ *http.Request, _ int, reason error) {
			refusal = pb.Code_BAD_REQUEST.Errorf("this route needs a WebSocket: %s", reason)
		},
	}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return refusal
	}
	defer conn.Close()
	defer context.AfterFunc(r.Context(), func() { _ = conn.Close() })()
	socket := Socket{conn, sync.OnceFunc(func() {
		for err := error(nil); err == nil; {
			_, _, err = conn.NextReader()
		}
	})}
	err = wire.Catch(func() error { return serve(socket) })
	if err != nil && !errors.Is(err, ErrGone) && socket.Send(wire.Refusal(logger, r.URL.Path, err)) == nil {
		// Closing with unread input could reset the connection and lose the refusal.
		_ = conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.ClosePolicyViolation, ""))
		_ = conn.NetConn().SetReadDeadline(time.Now().Add(time.Second))
		socket.Drain()
	}
	return nil
}

// Send writes one message.
func (s Socket) Send(message any) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return s.SendJSON(append(data, '\n'))
}

// SendJSON writes one message that is encoded already.
func (s Socket) SendJSON(data []byte) error {
	_ = s.conn.SetWriteDeadline(time.Now().Add(sendTimeout))
	if s.conn.WriteMessage(websocket.TextMessage, data) != nil {
		return ErrGone
	}
	return nil
}

// Receive reads one message of at most limit bytes, and charges it to the budget. It gives up
// after a silence of timeout, which an answer to Ping breaks too.
func (s Socket) Receive(ctx context.Context, limit int64, timeout time.Duration) ([]byte, error) {
	heard := func(string) error { return s.conn.SetReadDeadline(time.Now().Add(timeout)) }
	_ = heard("")
	s.conn.SetPongHandler(heard)
	s.conn.SetReadLimit(limit)
	var data []byte
	_, message, err := s.conn.NextReader()
	if err == nil {
		data, err = budget.ReadAll(ctx, message, 0)
	}
	if err != nil && pb.CodeOf(err) == pb.Code_OK {
		return nil, ErrGone
	}
	return data, err
}

// Ping asks the other end for a sign of life.
func (s Socket) Ping() error {
	return s.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(sendTimeout))
}

// Close hangs up, which ends a Receive on another goroutine.
func (s Socket) Close() { _ = s.conn.Close() }

// Drain discards what the other end sends, and returns when it has gone.
func (s Socket) Drain() { s.drain() }
