package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/gorilla/websocket"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/feed"
	"github.com/arcade/arcade/app/internal/query"
	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/internal/web"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// heartbeat is the longest silence of a stream, so that both ends notice a dead one.
const heartbeat = 15 * time.Second

// eventBytes is the memory that it takes to send one event.
const eventBytes = 512

func (s *Server) streamRoute() route.Route {
	return route.Route{
		Pattern: "GET /v1/stream", ID: "stream", Summary: "Follow events as server-sent events, or over a WebSocket",
		Details: "Each message is an Update. The first has no events, and is the moment to read the state. Another without events follows " +
			"15 seconds of silence, and any change of `held`. At most one of account, match, tournament and lobby may be given. The setting http.max_streams bounds the " +
			"connections of both kinds together. If the node cannot go on, its last message is a Refusal, which among server-sent " +
			"events is in the field `refusal` and not in `data`.",
		Params: []route.Param{
			route.Text("account", "Only this account's events."),
			route.Number("match", "Only those of this challenge, match or attempt."),
			route.Number("tournament", "Only those of this tournament, and of all that is played in it."),
			route.Text("lobby", "With any value, only open challenges, the start and end of matches, and the entries and stages of tournaments."),
			route.Flag("with_matches", "Add the matches that the events are about. It needs an account, a match or a tournament."),
			route.Number("from", "The first block. By default the next."),
			{Name: "Last-Event-ID", Header: true, Type: "integer", Doc: "The last block that was received."},
		},
		Media: "text/event-stream", Socket: true, Mentions: []any{row.Update{}},
		Serve: s.stream,
	}
}

// subscription is what a watcher asks for.
type subscription struct {
	topic feed.Topic
	// after is the last height that the watcher has.
	after       int64
	withMatches bool
}

// stream sends the events of one topic. It reads them block by block from what is
// committed, so a slow or returning watcher misses nothing.
func (s *Server) stream(w http.ResponseWriter, r *route.Request) error {
	wanted, err := s.readStreamRequest(r)
	if err != nil {
		return err
	}
	if err := budget.Occupy(r.Context(), budget.Stream); err != nil {
		return err
	}
	if websocket.IsWebSocketUpgrade(r.Request) {
		return s.streamOverSocket(w, r.Request, wanted)
	}
	s.streamAsEvents(w, r.Request, wanted)
	return nil
}

// streamAsEvents sends server-sent events.
func (s *Server) streamAsEvents(w http.ResponseWriter, r *http.Request, wanted subscription) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Time{})
	send := func(field string, message any) error {
		data, _ := json.Marshal(message) // Texts and numbers always encode.
		_ = connection.SetWriteDeadline(time.Now().Add(writeTimeout))
		if _, err := fmt.Fprintf(w, "%s: %s\n\n", field, data); err != nil || connection.Flush() != nil {
			return web.ErrGone
		}
		return nil
	}
	err := wire.Catch(func() error {
		return s.follow(r.Context(), wanted, func(update row.Update) error {
			return send(fmt.Sprintf("id: %d\ndata", update.Height), update)
		})
	})
	if !errors.Is(err, web.ErrGone) {
		// A reader that does not know this field skips it. As data, it would pass for an update at height 0.
		_ = send("refusal", wire.Refusal(s.Logger, r.URL.Path, err))
	}
}

// follow sends an empty update, and then those of each block, until it fails.
// The error is web.ErrGone if the watcher has left or the node stops.
func (s *Server) follow(ctx context.Context, wanted subscription, send func(row.Update) error) error {
	sent := wanted.after
	silence := time.NewTimer(heartbeat)
	defer silence.Stop()
	var told *outagePhase
	tell := func(events []*pb.Event, matches ...row.Match) error {
		silence.Reset(heartbeat)
		told = s.outage.current.Load()
		return send(row.Update{Height: sent, Events: append([]*pb.Event{}, events...), Held: told.held, Matches: matches})
	}
	for err := tell(nil); ; {
		if ctx.Err() != nil {
			return web.ErrGone
		}
		if err != nil {
			return err
		}
		next := s.feed.Next()
		if sent < s.height() {
			err = s.withEvents(ctx, sent+1, wanted.topic, func(ctx context.Context, events []*pb.Event) (err error) {
				if sent++; len(events) == 0 {
					return nil
				}
				var matches []row.Match
				if wanted.withMatches {
					matches, err = query.MatchesOf(ctx, s.store, events, s.App.Now())
				}
				if err != nil {
					return err
				}
				return tell(events, matches...)
			})
			continue
		}
		select {
		case <-next:
		case <-silence.C:
			err = tell(nil)
		case <-told.over:
			err = tell(nil)
		case <-ctx.Done():
		}
	}
}

// withEvents calls use with a block's events on a topic, once there is memory to read and to send them.
func (s *Server) withEvents(ctx context.Context, height int64, topic feed.Topic, use func(context.Context, []*pb.Event) error) error {
	ctx, release := budget.Scope(ctx)
	defer release()
	block := s.feed.Recent(height)
	if block == nil {
		var err error
		if meta := s.Comet.BlockStore.LoadBlockMeta(height); meta != nil {
			err = budget.Reserve(ctx, resultBytes/2*meta.NumTxs)
		}
		if err == nil {
			block, err = s.results(height)
		}
		if err != nil {
			return err
		}
	}
	events := block.Events(topic)
	if err := budget.Reserve(ctx, eventBytes*len(events)); err != nil {
		return err
	}
	return use(ctx, events)
}

func (s *Server) readStreamRequest(r *route.Request) (wanted subscription, err error) {
	from, last := int64(r.Number("from")), int64(r.Number("Last-Event-ID"))
	topic := feed.Topic{Account: r.Text("account"), ID: cmp.Or(r.Number("match"), r.Number("tournament")), Lobby: r.All("lobby") != nil}
	wanted = subscription{topic: topic, withMatches: r.Flag("with_matches")}
	if r.Err() != nil {
		return wanted, r.Err()
	}
	single := topic == feed.Topic{Account: topic.Account} || topic == feed.Topic{ID: topic.ID} || topic == feed.Topic{Lobby: true}
	if !single || r.Number("match") != 0 && r.Number("tournament") != 0 {
		return wanted, pb.Code_BAD_REQUEST.Errorf("a stream follows one of account, match, tournament and lobby")
	}
	if wanted.withMatches && topic.Account == "" && topic.ID == 0 {
		return wanted, pb.Code_BAD_REQUEST.Errorf("matches come only with the stream of an account, a match or a tournament")
	}
	if topic.Account != "" {
		if err := s.App.Read(func(v machine.View, _ int64) error { _, err := v.Account(topic.Account); return err }); err != nil {
			return wanted, err
		}
	}
	switch {
	case last != 0:
		wanted.after = last
	case from != 0:
		wanted.after = from - 1
	default:
		wanted.after = s.height()
	}
	if wanted.after < s.height() {
		err = s.withEvents(r.Context(), wanted.after+1, topic, func(context.Context, []*pb.Event) error { return nil })
	}
	return wanted, err
}
