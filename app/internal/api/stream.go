package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/arcade/arcade/app/internal/feed"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// heartbeat is the longest silence of a stream, so that both ends notice a dead one.
const heartbeat = 15 * time.Second

// stream sends the events of one topic as server-sent events. It reads them block
// by block from what is committed, so a slow or returning watcher misses nothing.
func (s *Server) stream(w http.ResponseWriter, r *http.Request) {
	topic, sent, err := s.readStreamRequest(r)
	if err != nil {
		wire.Refuse(w, err)
		return
	}
	defer s.streams.Add(-1)
	if s.streams.Add(1) > int64(s.MaxStreams) {
		wire.Refuse(w, pb.Code_BUSY.Errorf("this node serves %d streams, which is its limit", s.MaxStreams))
		return
	}
	if websocket.IsWebSocketUpgrade(r) {
		s.streamOverSocket(w, r, topic, sent)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Time{})
	_ = s.follow(r.Context(), topic, sent, func(update row.Update) error {
		data, _ := json.Marshal(update)
		_ = connection.SetWriteDeadline(time.Now().Add(writeTimeout))
		if _, err := fmt.Fprintf(w, "id: %d\ndata: %s\n\n", update.Height, data); err != nil {
			return err
		}
		return connection.Flush()
	})
}

// follow sends an empty update, and then those of the blocks after sent.
func (s *Server) follow(ctx context.Context, topic feed.Topic, sent int64, send func(row.Update) error) error {
	silence := time.NewTimer(heartbeat)
	defer silence.Stop()
	tell := func(events []*pb.Event) error {
		silence.Reset(heartbeat)
		return send(row.Update{Height: sent, Events: append([]*pb.Event{}, events...)})
	}
	for err := tell(nil); ; {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		next := s.feed.Next()
		if sent < s.height() {
			var block *feed.Block
			if block, err = s.results(sent + 1); err == nil {
				if sent++; len(block.Events(topic)) > 0 {
					err = tell(block.Events(topic))
				}
			}
			continue
		}
		select {
		case <-next:
		case <-silence.C:
			err = tell(nil)
		case <-ctx.Done():
		}
	}
}

// readStreamRequest returns the topic, and the last height that the watcher has.
func (s *Server) readStreamRequest(r *http.Request) (topic feed.Topic, sent int64, err error) {
	id, idErr := number("match", r.FormValue("match"))
	from, fromErr := number("from", r.FormValue("from"))
	last, lastErr := number("Last-Event-ID", r.Header.Get("Last-Event-ID"))
	if err := cmp.Or(idErr, fromErr, lastErr); err != nil {
		return topic, 0, err
	}
	topic = feed.Topic{Account: strings.ToLower(r.FormValue("account")), ID: uint64(id), Lobby: r.Form.Has("lobby")}
	if topic != (feed.Topic{Account: topic.Account}) && topic != (feed.Topic{ID: topic.ID}) && topic != (feed.Topic{Lobby: true}) {
		return topic, 0, pb.Code_BAD_REQUEST.Errorf("a stream follows one of account, match and lobby")
	}
	if topic.Account != "" {
		if err := s.App.Read(func(v machine.View, _ int64) error { _, err := v.Account(topic.Account); return err }); err != nil {
			return topic, 0, err
		}
	}
	switch {
	case last != 0:
		sent = last
	case from != 0:
		sent = from - 1
	default:
		sent = s.height()
	}
	if sent < s.height() {
		_, err = s.results(sent + 1)
	}
	return topic, sent, err
}
