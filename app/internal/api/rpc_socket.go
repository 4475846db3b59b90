package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"time"

	cmtpubsub "github.com/cometbft/cometbft/libs/pubsub"
	cmtquery "github.com/cometbft/cometbft/libs/pubsub/query"
	coretypes "github.com/cometbft/cometbft/rpc/core/types"
	rpcserver "github.com/cometbft/cometbft/rpc/jsonrpc/server"
	rpctypes "github.com/cometbft/cometbft/rpc/jsonrpc/types"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/web"
	"github.com/arcade/arcade/app/internal/wire"
)

// These are as in CometBFT's own WebSocket.
const (
	pingEvery      = 27 * time.Second
	silenceTimeout = 30 * time.Second
	maxQueryLength = 512
)

// rpcSocketBytes covers a socket's goroutines and queues.
const rpcSocketBytes = 96 << 10

// rpcSocket is one connection to /websocket.
type rpcSocket struct {
	// ctx ends with the connection.
	ctx context.Context
	// outbox is what waits to be sent. Each message has paid for its place.
	outbox chan outgoing
}

type outgoing struct {
	// encode is put off until the message's turn, as it multiplies an event's size.
	encode func() []byte
	sent   func()
}

type rpcSocketKey struct{}

func (s *Server) serveRPCSocket(w http.ResponseWriter, r *http.Request, handler http.Handler) {
	err := budget.Reserve(r.Context(), rpcSocketBytes)
	if err == nil {
		err = budget.Occupy(r.Context(), budget.RPCSocket)
	}
	if err == nil {
		s.readers.Add(1)
		defer s.readers.Done()
		err = web.Upgrade(w, r, s.Logger, func(conn web.Socket) error {
			ctx, hangUp := context.WithCancel(r.Context())
			socket := &rpcSocket{ctx, make(chan outgoing, s.Comet.Config.WebSocketWriteBufferSize)}
			sending := make(chan struct{})
			go func() {
				defer close(sending)
				defer conn.Close()
				defer hangUp()
				socket.sendAll(conn)
			}()
			s.answerCalls(socket, conn, r, handler)
			hangUp()
			<-sending
			_ = s.Comet.EventBus.UnsubscribeAll(context.Background(), r.RemoteAddr) // It fails if there was no subscription.
			return nil
		})
	}
	if err != nil {
		s.refuseRPC(w, r, err)
	}
}

// answerCalls answers one call at a time until the caller has gone.
func (s *Server) answerCalls(socket *rpcSocket, conn web.Socket, r *http.Request, handler http.Handler) {
	asRoot := r.Clone(context.WithValue(socket.ctx, rpcSocketKey{}, socket))
	asRoot.URL.Path = "/"
	for socket.ctx.Err() == nil {
		ctx, release := budget.Scope(asRoot.Context())
		if s.Comet.EventBus.NumClientSubscriptions(r.RemoteAddr) == 0 {
			budget.Idle(ctx) // Receive ends this when a message comes.
		}
		message, err := conn.Receive(ctx, s.Comet.Config.MaxBodyBytes, silenceTimeout)
		if err != nil {
			return
		}
		var call rpctypes.RPCRequest
		var answer bytes.Buffer
		if err := s.awaitTurn(ctx, message); err != nil {
			answer.Write(encodeRPC(rpctypes.RPCInternalError(noID, err)))
		} else if err := json.Unmarshal(message, &call); err != nil {
			answer.Write(encodeRPC(rpctypes.RPCParseError(fmt.Errorf("error unmarshaling request: %w", err))))
		} else if err := budget.Reserve(ctx, rpcCopies*len(message)+callBytes); err != nil {
			answer.Write(encodeRPC(rpctypes.RPCInternalError(call.ID, err)))
		} else {
			answerCall(ctx, &answer, asRoot, handler, call)
		}
		if sent := make(chan struct{}); answer.Len() > 0 && socket.queue(outgoing{answer.Bytes, func() { close(sent) }}) {
			select {
			case <-sent:
			case <-socket.ctx.Done():
			}
		}
		release()
	}
}

func encodeRPC(answer rpctypes.RPCResponse) []byte {
	data, _ := json.Marshal(answer) // Its result is JSON already.
	return data
}

// queue returns false if the connection ends first, which gives back all that it has reserved.
func (socket *rpcSocket) queue(message outgoing) bool {
	select {
	case socket.outbox <- message:
		return true
	case <-socket.ctx.Done():
		return false
	}
}

func (socket *rpcSocket) sendAll(conn web.Socket) {
	ping := time.NewTicker(pingEvery)
	defer ping.Stop()
	for err := error(nil); err == nil; {
		select {
		case message := <-socket.outbox:
			err = wire.Catch(func() error { return conn.SendJSON(message.encode()) })
			message.sent()
		case <-ping.C:
			err = conn.Ping()
		case <-socket.ctx.Done():
			return
		}
	}
}

// withSubscriptions adds the methods that only a WebSocket has.
func (s *Server) withSubscriptions(methods map[string]*rpcserver.RPCFunc) map[string]*rpcserver.RPCFunc {
	methods = maps.Clone(methods)
	methods["subscribe"] = rpcserver.NewRPCFunc(s.subscribe, "query")
	methods["unsubscribe"] = rpcserver.NewRPCFunc(s.Comet.Unsubscribe, "query")
	methods["unsubscribe_all"] = rpcserver.NewRPCFunc(s.Comet.UnsubscribeAll, "")
	return methods
}

// subscribe stands in for CometBFT's, which encodes every event before anything can limit it.
func (s *Server) subscribe(c *rpctypes.Context, query string) (*coretypes.ResultSubscribe, error) {
	bus, settings := s.Comet.EventBus, s.Comet.Config
	switch {
	case bus.NumClients() >= settings.MaxSubscriptionClients:
		return nil, fmt.Errorf("max_subscription_clients %d reached", settings.MaxSubscriptionClients)
	case bus.NumClientSubscriptions(c.RemoteAddr()) >= settings.MaxSubscriptionsPerClient:
		return nil, fmt.Errorf("max_subscriptions_per_client %d reached", settings.MaxSubscriptionsPerClient)
	case len(query) > maxQueryLength:
		return nil, errors.New("maximum query length exceeded")
	}
	parsed, err := cmtquery.New(query)
	if err != nil {
		return nil, fmt.Errorf("failed to parse query: %w", err)
	}
	subscription, err := bus.Subscribe(c.Context(), c.RemoteAddr(), parsed, settings.SubscriptionBufferSize)
	if err != nil {
		return nil, err
	}
	socket, id, subscriber := c.Context().Value(rpcSocketKey{}).(*rpcSocket), c.JSONReq.ID, c.RemoteAddr()
	go func() {
		why := socket.forward(subscription, func(event cmtpubsub.Message) []byte {
			return encodeRPC(rpctypes.NewRPCSuccessResponse(id, &coretypes.ResultEvent{Query: query, Data: event.Data(), Events: event.Events()}))
		})
		if why != nil {
			_ = bus.Unsubscribe(socket.ctx, subscriber, parsed) // The bus may have done so itself.
			last := encodeRPC(rpctypes.RPCServerError(id, fmt.Errorf("subscription was canceled (reason: %w)", why)))
			socket.queue(outgoing{func() []byte { return last }, func() {}})
		}
	}()
	return new(coretypes.ResultSubscribe), nil
}

// forward queues a subscription's events. It returns why it ended, unless the caller ended it.
func (socket *rpcSocket) forward(subscription cmttypes.Subscription, encode func(cmtpubsub.Message) []byte) error {
	for {
		select {
		case event := <-subscription.Out():
			ctx, release := budget.Scope(socket.ctx)
			if err := budget.Reserve(ctx, bytesOfEvent(event.Data())); err != nil {
				return err
			}
			socket.queue(outgoing{func() []byte { return encode(event) }, release})
		case <-subscription.Canceled():
			if err := subscription.Err(); !errors.Is(err, cmtpubsub.ErrUnsubscribed) {
				return cmp.Or(err, errors.New("CometBFT exited"))
			}
			return nil
		case <-socket.ctx.Done():
			return nil
		}
	}
}

func bytesOfEvent(data any) int {
	switch event := data.(type) {
	case cmttypes.EventDataNewBlock:
		size := 0
		for _, tx := range event.Block.Txs {
			size += len(tx)
		}
		return callBytes + bytesOfBlock(&cmttypes.BlockMeta{BlockSize: size, NumTxs: len(event.Block.Txs)})
	case cmttypes.EventDataTx:
		return bytesOfBlock(&cmttypes.BlockMeta{BlockSize: len(event.Tx), NumTxs: 1})
	}
	return resultBytes
}
