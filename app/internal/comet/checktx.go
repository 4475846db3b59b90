package comet

import (
	"context"

	abci "github.com/cometbft/cometbft/abci/types"
	"github.com/cometbft/cometbft/proxy"
	rpccore "github.com/cometbft/cometbft/rpc/core"

	"github.com/arcade/arcade/app/internal/application"
)

// ConfigureRPC returns what the routes are served from.
func (n *Node) ConfigureRPC() (*rpccore.Environment, error) {
	environment, err := n.Node.ConfigureRPC()
	if err == nil {
		environment.ProxyAppMempool = dryRun{environment.ProxyAppMempool, n.app}
		environment.Mempool = &intake{Mempool: environment.Mempool, app: n.app}
	}
	return environment, err
}

// dryRun serves the route check_tx. That calls CheckTx as the mempool does and then drops
// the transaction, which the application would count as waiting.
type dryRun struct {
	proxy.AppConnMempool
	app *application.App
}

func (d dryRun) CheckTx(_ context.Context, request *abci.RequestCheckTx) (*abci.ResponseCheckTx, error) {
	return d.app.TryTx(request.Tx), nil
}
