package api

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"

	rpcserver "github.com/cometbft/cometbft/rpc/jsonrpc/server"
	rpctypes "github.com/cometbft/cometbft/rpc/jsonrpc/types"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/wire"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// callBytes covers the answers that rpcMethods does not size, such as a commit or 20 headers.
	callBytes = 128 << 10
	// rpcCopies is how many more copies of a call CometBFT makes while it parses it.
	rpcCopies = 4
)

// noID stands in an error for the ID of a call that could not be read.
const noID = rpctypes.JSONRPCIntID(-1)

// cometRPC serves CometBFT's own routes, so that one address is all that a user,
// a light client or a joining node needs. CometBFT answers each single call. Its handling
// of batches and WebSockets is replaced, because that holds any number of answers in memory.
func (s *Server) cometRPC() http.Handler {
	methods := s.rpcMethods()
	plain, overSocket := s.rpcHandler(methods), s.rpcHandler(s.withSubscriptions(methods))
	mux := http.NewServeMux()
	mux.HandleFunc("/websocket", func(w http.ResponseWriter, r *http.Request) { s.serveRPCSocket(w, r, overSocket) })
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { s.serveRPC(w, r, plain) })
	return rpcserver.RecoverAndLogHandler(mux, s.Comet.Logger)
}

// rpcHandler is CometBFT's handler, but it keeps the text of a panic for the log.
func (s *Server) rpcHandler(methods map[string]*rpcserver.RPCFunc) http.Handler {
	mux := http.NewServeMux()
	rpcserver.RegisterRPCFuncs(mux, methods, s.Comet.Logger)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := wire.Catch(func() error { mux.ServeHTTP(w, r); return nil }); err != nil {
			s.refuseRPC(w, r, err)
		}
	})
}

func (s *Server) refuseRPC(w http.ResponseWriter, r *http.Request, err error) {
	refusal := wire.Refusal(s.Logger, r.URL.Path, err)
	status, answer := http.StatusBadRequest, rpctypes.RPCInvalidRequestError(nil, refusal)
	if refusal.Code == pb.Code_BUSY || refusal.Code == pb.Code_INTERNAL {
		status, answer = wire.StatusOf(refusal.Code), rpctypes.RPCInternalError(noID, refusal)
	}
	_ = rpcserver.WriteRPCResponseHTTPError(w, status, answer) // This fails only if the caller has gone.
}

func (s *Server) serveRPC(w http.ResponseWriter, r *http.Request, handler http.Handler) {
	body, err := wire.ReadBody(r, s.Comet.Config.MaxBodyBytes)
	if err == nil {
		err = s.awaitTurn(r.Context(), body)
	}
	if err == nil {
		err = budget.Reserve(r.Context(), rpcCopies*len(body)+callBytes)
	}
	if err != nil {
		s.refuseRPC(w, r, err)
		return
	}
	var batch []rpctypes.RPCRequest
	if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) || json.Unmarshal(body, &batch) != nil {
		batch = nil // CometBFT says what is wrong with it, if anything is.
	}
	if limit := s.Comet.Config.MaxRequestBatchSize; limit > 0 && len(batch) > limit {
		tooMany := fmt.Errorf("batch request exceeds maximum (%d) allowed number of requests", limit)
		_ = rpcserver.WriteRPCResponseHTTP(w, rpctypes.RPCInvalidRequestError(nil, tooMany))
		return
	}
	// A call without an ID is a notification, which CometBFT neither runs nor answers.
	if batch = slices.DeleteFunc(batch, func(call rpctypes.RPCRequest) bool { return call.ID == nil }); len(batch) < 2 || r.URL.Path != "/" {
		handler.ServeHTTP(w, withBody(r.Context(), r, body))
		return
	}
	serveBatch(w, r, handler, batch)
}

// serveBatch sends each answer before it builds the next.
func serveBatch(w http.ResponseWriter, r *http.Request, handler http.Handler, batch []rpctypes.RPCRequest) {
	w.Header().Set("Content-Type", "application/json")
	separator := "["
	for _, call := range batch {
		if _, err := io.WriteString(w, separator); err != nil || r.Context().Err() != nil {
			return
		}
		ctx, release := budget.Scope(r.Context())
		answerCall(ctx, w, r, handler, call)
		release()
		separator = ","
	}
	_, _ = io.WriteString(w, "]")
}

// answerCall has handler answer one call of a batch or a WebSocket, and writes the JSON to w in one piece.
func answerCall(ctx context.Context, w io.Writer, r *http.Request, handler http.Handler, call rpctypes.RPCRequest) {
	body, _ := json.Marshal(call) // It was decoded from JSON.
	handler.ServeHTTP(bodyOnly{w}, withBody(ctx, r, body))
}

func withBody(ctx context.Context, r *http.Request, body []byte) *http.Request {
	r = r.WithContext(ctx)
	r.Body = io.NopCloser(bytes.NewReader(body))
	return r
}

// bodyOnly is a ResponseWriter that drops the status and the headers.
type bodyOnly struct{ io.Writer }

func (bodyOnly) Header() http.Header { return http.Header{} }
func (bodyOnly) WriteHeader(int)     {}
