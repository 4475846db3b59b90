package api

import (
	"context"
	"errors"
	"net/http"

	abci "github.com/cometbft/cometbft/abci/types"
	cmtquery "github.com/cometbft/cometbft/libs/pubsub/query"
	rpcserver "github.com/cometbft/cometbft/rpc/jsonrpc/server"
	rpctypes "github.com/cometbft/cometbft/rpc/jsonrpc/types"
	"github.com/cometbft/cometbft/state/txindex"
	"github.com/cometbft/cometbft/state/txindex/null"

	"github.com/arcade/arcade/app/internal/wire"
)

// cometRPC serves CometBFT's own routes, so that one address is all that a user,
// a light client or a joining node needs.
func (s *Server) cometRPC() http.Handler {
	if _, off := s.Comet.TxIndexer.(*null.TxIndex); off {
		s.Comet.TxIndexer = ownIndex{s.Comet.TxIndexer, s}
	}
	routes, logger, settings := s.Comet.GetRoutes(), s.Comet.Logger, s.Comet.Config
	sockets := rpcserver.NewWebsocketManager(routes,
		rpcserver.OnDisconnect(func(peer string) { _ = s.Comet.EventBus.UnsubscribeAll(context.Background(), peer) }),
		rpcserver.ReadLimit(settings.MaxBodyBytes),
		rpcserver.WriteChanCapacity(settings.WebSocketWriteBufferSize),
	)
	sockets.SetLogger(logger)
	mux := http.NewServeMux()
	mux.HandleFunc("/websocket", sockets.WebsocketHandler)
	rpcserver.RegisterRPCFuncs(mux, routes, logger)
	limits := &rpcserver.Config{MaxBodyBytes: settings.MaxBodyBytes, MaxRequestBatchSize: settings.MaxRequestBatchSize}
	return rpcserver.PreChecksHandler(rpcserver.RecoverAndLogHandler(s.hideFaults(mux), logger), limits)
}

// hideFaults logs a panic and answers without its text, which CometBFT would pass on.
func (s *Server) hideFaults(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := wire.Catch(func() error { next.ServeHTTP(w, r); return nil }); err != nil {
			answer := rpctypes.RPCInternalError(rpctypes.JSONRPCIntID(-1), wire.Refusal(s.Logger, r.URL.Path, err))
			_ = rpcserver.WriteRPCResponseHTTPError(w, http.StatusInternalServerError, answer)
		}
	})
}

// ownIndex answers CometBFT's route /tx from the store. CometBFT's own index
// lags behind commits, cannot be pruned, and lets a refused copy replace a result.
type ownIndex struct {
	txindex.TxIndexer
	server *Server
}

func (i ownIndex) Get(hash []byte) (*abci.TxResult, error) {
	found, err := i.server.findTx(hash)
	if err != nil {
		return nil, wire.Refusal(i.server.Logger, "/tx", err)
	}
	return found, nil
}

func (ownIndex) Search(context.Context, *cmtquery.Query) ([]*abci.TxResult, error) {
	return nil, errors.New(`this node does not index events: read /v1/stream from a height, or set indexer = "kv" under [cometbft.tx_index] in its config.toml`)
}
