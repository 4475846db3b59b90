package api

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"runtime/debug"
	"strconv"
	"strings"

	abci "github.com/cometbft/cometbft/abci/types"
	cmtstate "github.com/cometbft/cometbft/state"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/feed"
	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const maxBlocks = 50

func (s *Server) blockRoutes() []route.Route {
	return []route.Route{
		route.JSON(s.tx, route.Route{Pattern: "GET /v1/txs/{hash}", ID: "getTx", Summary: "A transaction, decoded"}),
		route.JSON(s.blocks, route.Route{
			Pattern: "GET /v1/blocks", ID: "listBlocks", Summary: "Blocks, newest first",
			Params: []route.Param{route.Before, route.Limit},
		}),
		route.JSON(s.block, route.Route{
			Pattern: "GET /v1/blocks/{height}", ID: "getBlock", Summary: "A block with its transactions",
			Params: []route.Param{route.Number("height", "")},
		}),
	}
}

// results returns what a committed block did.
func (s *Server) results(height int64) (*feed.Block, error) {
	if recent := s.feed.Recent(height); recent != nil {
		return recent, nil
	}
	if height > s.height() {
		return nil, s.notHeld(height)
	}
	response, err := s.Comet.StateStore.LoadFinalizeBlockResponse(height)
	if errors.Is(err, cmtstate.ErrFinalizeBlockResponsesNotPersisted) {
		return nil, pb.Code_NOT_FOUND.Errorf("this node is set to discard the results of blocks")
	}
	if err != nil {
		return nil, s.missing(height, err)
	}
	return &feed.Block{Height: height, Response: response}, nil
}

// holds reports whether a block should be on this node's disk.
func (s *Server) holds(height int64) bool {
	oldest := s.Comet.BlockStore.Base() // zero while there is no block
	return oldest > 0 && oldest <= height && height <= s.height()
}

// missing explains why some part of a block could not be read. If the node should
// hold it, that is damage, which must never pass for absence.
func (s *Server) missing(height int64, cause error) error {
	if s.holds(height) {
		return wire.Fault{Err: errors.Join(fmt.Errorf("CometBFT's files are damaged: block %d cannot be read", height), cause), Stack: debug.Stack()}
	}
	return s.notHeld(height)
}

func (s *Server) notHeld(height int64) error {
	return pb.Code_NOT_FOUND.Errorf("this node holds the blocks from %d to %d, and not %d", s.Comet.BlockStore.Base(), s.height(), height)
}

func (s *Server) loadBlock(height int64) (*cmttypes.Block, *abci.ResponseFinalizeBlock, error) {
	results, err := s.results(height)
	if err != nil {
		return nil, nil, err
	}
	block := s.Comet.BlockStore.LoadBlock(height)
	if block == nil {
		return nil, nil, s.missing(height, nil)
	}
	return block, results.Response, nil
}

// findTx returns a transaction that was executed, or nil.
func (s *Server) findTx(hash []byte) (*abci.TxResult, error) {
	if len(hash) != 32 {
		return nil, pb.Code_BAD_REQUEST.Errorf("a transaction's hash is 64 hexadecimal digits")
	}
	height, index, found, err := s.store.FindTx([32]byte(hash))
	if err != nil || !found {
		return nil, err
	}
	block, response, err := s.loadBlock(height)
	if err != nil {
		return nil, err
	}
	return &abci.TxResult{Height: height, Index: index, Tx: block.Txs[index], Result: *response.TxResults[index]}, nil
}

// tx answers, like submit, only once the transaction's outcome is final.
func (s *Server) tx(r *route.Request) (row.Tx, error) {
	hash, err := hex.DecodeString(strings.TrimPrefix(r.Text("hash"), "0x"))
	if err != nil {
		hash = nil
	}
	if err := budget.Reserve(r.Context(), s.txBytes(hash)); err != nil {
		return row.Tx{}, err
	}
	found, err := s.findTx(hash)
	if err != nil {
		return row.Tx{}, err
	}
	if found == nil {
		return row.Tx{}, pb.Code_NOT_FOUND.Errorf("no block that this node holds has the transaction %X", hash)
	}
	tx, settles := txRow(found.Tx, found.Height, &found.Result)
	ctx, cancel := context.WithTimeout(r.Context(), commitTimeout)
	defer cancel()
	if settles && s.waitAbove(ctx, found.Height) != nil {
		return row.Tx{}, pb.Code_BUSY.Errorf("the transaction is in block %d, but the block that settles its time is not committed", found.Height)
	}
	return tx, nil
}

func txRow(raw cmttypes.Tx, height int64, result *abci.ExecTxResult) (tx row.Tx, settles bool) {
	receipt, settles := receiptOf(raw.Hash(), feed.Verdict{Height: height, Result: result})
	receipt.Events = feed.FromABCI(result.Events)
	return row.TxOf(raw, receipt), settles
}

func (s *Server) block(r *route.Request) (row.Block, error) {
	height := int64(r.Number("height"))
	if err := budget.Reserve(r.Context(), s.blockBytes(height)); err != nil {
		return row.Block{}, err
	}
	block, response, err := s.loadBlock(height)
	if err != nil {
		return row.Block{}, err
	}
	answer := blockRow(&block.Header, len(block.Txs))
	answer.Events = feed.FromABCI(response.Events)
	for i, raw := range block.Txs {
		tx, _ := txRow(raw, height, response.TxResults[i])
		answer.Txs = append(answer.Txs, tx)
	}
	return answer, nil
}

func (s *Server) blocks(r *route.Request) (row.Page[row.Block], error) {
	before, limit := int64(r.Number("before")), r.Number("limit")
	if err := budget.Reserve(r.Context(), maxBlocks<<10); err != nil {
		return row.Page[row.Block]{}, err
	}
	page := row.Page[row.Block]{Rows: []row.Block{}}
	for height := min(cmp.Or(before, s.height()+1)-1, s.height()); height > 0; height-- {
		meta := s.Comet.BlockStore.LoadBlockMeta(height)
		if meta == nil && s.holds(height) {
			return page, s.missing(height, nil)
		} else if meta == nil {
			break
		}
		if len(page.Rows) == int(min(cmp.Or(limit, 10), maxBlocks)) {
			page.More, page.NextKey = true, strconv.FormatInt(height+1, 10)
			break
		}
		page.Rows = append(page.Rows, blockRow(&meta.Header, meta.NumTxs))
	}
	return page, nil
}

func blockRow(header *cmttypes.Header, txs int) row.Block {
	return row.Block{
		Height: header.Height, Hash: wire.Hex(header.Hash()), Time: header.Time, AppHash: wire.Hex(header.AppHash),
		Proposer: wire.Hex(header.ProposerAddress), TxCount: txs,
	}
}
