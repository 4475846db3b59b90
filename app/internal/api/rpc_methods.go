package api

import (
	"context"
	"errors"
	"math"

	abci "github.com/cometbft/cometbft/abci/types"
	cmtbytes "github.com/cometbft/cometbft/libs/bytes"
	cmtquery "github.com/cometbft/cometbft/libs/pubsub/query"
	coretypes "github.com/cometbft/cometbft/rpc/core/types"
	rpcserver "github.com/cometbft/cometbft/rpc/jsonrpc/server"
	rpctypes "github.com/cometbft/cometbft/rpc/jsonrpc/types"
	"github.com/cometbft/cometbft/state/txindex"
	"github.com/cometbft/cometbft/state/txindex/null"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/wire"
)

const (
	// encodedCopies is the memory, for each byte of data, of the base64 and the buffers that an RPC answer passes through.
	encodedCopies = 8
	// maxListedTxBytes cuts unconfirmed_txs short, at the size of a block.
	maxListedTxBytes = 4 << 20
	// unsized reserves the most that one request can.
	unsized = math.MaxInt32
)

// rpcMethods returns CometBFT's methods. Those whose answer can be large first reserve memory for it.
func (s *Server) rpcMethods() map[string]*rpcserver.RPCFunc {
	comet, searchBytes := s.Comet, unsized
	if _, off := comet.TxIndexer.(*null.TxIndex); off {
		comet.TxIndexer, searchBytes = ownIndex{comet.TxIndexer, s}, 0
	}
	methods := comet.GetRoutes()
	replace := func(name, params string, method any, options ...rpcserver.Option) {
		methods[name] = rpcserver.NewRPCFunc(method, params, options...)
	}
	bytesAt := func(height *int64) int {
		if height == nil {
			return s.blockBytes(comet.BlockStore.Height())
		}
		return s.blockBytes(*height)
	}

	replace("block", "height", func(c *rpctypes.Context, height *int64) (*coretypes.ResultBlock, error) {
		return within(c, bytesAt(height), func() (*coretypes.ResultBlock, error) { return comet.Block(c, height) })
	}, rpcserver.Cacheable("height"))
	replace("block_results", "height", func(c *rpctypes.Context, height *int64) (*coretypes.ResultBlockResults, error) {
		return within(c, bytesAt(height), func() (*coretypes.ResultBlockResults, error) { return comet.BlockResults(c, height) })
	}, rpcserver.Cacheable("height"))
	replace("block_by_hash", "hash", func(c *rpctypes.Context, hash []byte) (*coretypes.ResultBlock, error) {
		size := bytesOfBlock(comet.BlockStore.LoadBlockMetaByHash(hash))
		return within(c, size, func() (*coretypes.ResultBlock, error) { return comet.BlockByHash(c, hash) })
	}, rpcserver.Cacheable())
	replace("tx", "hash,prove", func(c *rpctypes.Context, hash []byte, prove bool) (*coretypes.ResultTx, error) {
		return within(c, s.txBytes(hash), func() (*coretypes.ResultTx, error) { return comet.Tx(c, hash, prove) })
	}, rpcserver.Cacheable())
	replace("tx_search", "query,prove,page,per_page,order_by", func(c *rpctypes.Context, query string, prove bool, page, perPage *int, order string) (*coretypes.ResultTxSearch, error) {
		return within(c, searchBytes, func() (*coretypes.ResultTxSearch, error) {
			return comet.TxSearch(c, query, prove, page, perPage, order)
		})
	})
	replace("block_search", "query,page,per_page,order_by", func(c *rpctypes.Context, query string, page, perPage *int, order string) (*coretypes.ResultBlockSearch, error) {
		return within(c, searchBytes, func() (*coretypes.ResultBlockSearch, error) { return comet.BlockSearch(c, query, page, perPage, order) })
	})
	replace("dump_consensus_state", "", func(c *rpctypes.Context) (*coretypes.ResultDumpConsensusState, error) {
		return within(c, unsized, func() (*coretypes.ResultDumpConsensusState, error) { return comet.DumpConsensusState(c) })
	})
	genesisBytes := func() int { return encodedCopies * len(comet.GenDoc.AppState) }
	replace("genesis", "", func(c *rpctypes.Context) (*coretypes.ResultGenesis, error) {
		return within(c, genesisBytes(), func() (*coretypes.ResultGenesis, error) { return comet.Genesis(c) })
	}, rpcserver.Cacheable())
	replace("genesis_chunked", "chunk", func(c *rpctypes.Context, chunk uint) (*coretypes.ResultGenesisChunk, error) {
		return within(c, genesisBytes(), func() (*coretypes.ResultGenesisChunk, error) { return comet.GenesisChunked(c, chunk) })
	}, rpcserver.Cacheable())
	replace("unconfirmed_txs", "limit", s.unconfirmedTxs)
	replace("abci_query", "path,data,height,prove", s.abciQuery)
	return methods
}

// within calls a method once there is memory for its answer.
func within[T any](c *rpctypes.Context, bytes int, method func() (*T, error)) (*T, error) {
	if err := budget.Reserve(c.Context(), bytes); err != nil {
		return nil, err
	}
	return method()
}

func (s *Server) unconfirmedTxs(c *rpctypes.Context, limit *int) (*coretypes.ResultUnconfirmedTxs, error) {
	// The list shares its bytes with the mempool, so it costs nothing until it is encoded.
	listed, err := s.Comet.UnconfirmedTxs(c, limit)
	if err != nil {
		return nil, err
	}
	size, count := 0, 0
	for ; count < len(listed.Txs) && size < maxListedTxBytes; count++ {
		size += len(listed.Txs[count])
	}
	listed.Txs, listed.Count = listed.Txs[:count], count
	return listed, budget.Reserve(c.Context(), encodedCopies*size)
}

// abciQuery asks the application directly, because CometBFT would drop the context that leads to the budget.
func (s *Server) abciQuery(c *rpctypes.Context, path string, data cmtbytes.HexBytes, height int64, prove bool) (*coretypes.ResultABCIQuery, error) {
	response, err := s.App.Query(c.Context(), &abci.RequestQuery{Path: path, Data: data, Height: height, Prove: prove})
	if err != nil {
		return nil, err
	}
	return &coretypes.ResultABCIQuery{Response: *response}, nil
}

// bytesOfBlock estimates the memory that it takes to answer with a block or its results.
func bytesOfBlock(meta *cmttypes.BlockMeta) int {
	if meta == nil {
		return 0
	}
	return (2+encodedCopies)*meta.BlockSize + resultBytes*meta.NumTxs
}

func (s *Server) blockBytes(height int64) int {
	return bytesOfBlock(s.Comet.BlockStore.LoadBlockMeta(height))
}

// txBytes is for an answer with one transaction, for which its whole block is read.
func (s *Server) txBytes(hash []byte) int {
	if len(hash) != 32 {
		return 0
	}
	height, _, _, _ := s.store.FindTx([32]byte(hash)) // findTx reports an error or an absence.
	return s.blockBytes(height)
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
