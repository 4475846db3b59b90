package api

import (
	"context"
	"errors"
	"net/http"

	abci "github.com/cometbft/cometbft/abci/types"
	cmtquery "github.com/cometbft/cometbft/libs/pubsub/query"
	rpcserver "github.com/cometbft/cometbft/rpc/jsonrpc/server"
	"github.com/cometbft/cometbft/state/txindex"
	"github.com/cometbft/cometbft/state/txindex/null"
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
	return rpcserver.PreChecksHandler(rpcserver.RecoverAndLogHandler(mux, logger), limits)
}

// ownIndex answers the engine's route /tx from the store. The engine's own index
// lags behind commits, cannot be pruned, and lets a refused copy replace a result.
type ownIndex struct {
	txindex.TxIndexer
	server *Server
}

func (i ownIndex) Get(hash []byte) (*abci.TxResult, error) { return i.server.findTx(hash) }

func (ownIndex) Search(context.Context, *cmtquery.Query) ([]*abci.TxResult, error) {
	return nil, errors.New(`this node does not index events: read /v1/stream from a height, or set indexer = "kv" under [cometbft.tx_index] in its config.toml`)
}
