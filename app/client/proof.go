package client

import (
	"context"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// The answers here are as the node gives them. Package trust checks them.

// Evidence returns the rows at some paths of machine.RowKey with their proofs, and
// the handovers from the height from on. A node that is behind the height seen waits
// a moment to reach it.
func (c *Client) Evidence(ctx context.Context, from, seen int64, paths ...string) (row.Evidence, error) {
	query := url.Values{"path": paths, "from": {strconv.FormatInt(from, 10)}, "seen": {strconv.FormatInt(seen, 10)}}
	return call[row.Evidence](ctx, c, route("proofs")+"?"+query.Encode(), nil)
}

// Row returns the row at a path of machine.RowKey, in the latest state.
func (c *Client) Row(ctx context.Context, path string) (row.Proof, error) {
	parts := []any{"row"}
	for part := range strings.SplitSeq(path, "/") {
		parts = append(parts, part)
	}
	return call[row.Proof](ctx, c, route(parts...), nil)
}

// Certificate returns the certificate of an ended match or a run, as its file.
func (c *Client) Certificate(ctx context.Context, id uint64) (json.RawMessage, error) {
	return call[json.RawMessage](ctx, c, route("certificates", id), nil)
}

// Header returns a signed header with its validators, encoded as in row.Evidence.
func (c *Client) Header(ctx context.Context, height int64) ([]byte, error) {
	answer, err := call[struct{ Header []byte }](ctx, c, route("headers", height), nil)
	return answer.Header, err
}

// Handovers returns the last signed header of each earlier set of validators.
func (c *Client) Handovers(ctx context.Context) ([][]byte, error) {
	return whole[[]byte](ctx, c, route("handovers"))
}

// History returns a batch of signed blocks, from a height on.
func (c *Client) History(ctx context.Context, from int64) (row.History, error) {
	return call[row.History](ctx, c, route("history")+params("from", from), nil)
}

// Genesis returns the chain's genesis.json.
func (c *Client) Genesis(ctx context.Context) ([]byte, error) {
	answer, err := call[struct {
		Result struct{ Genesis json.RawMessage }
	}](ctx, c, "/genesis", nil)
	return answer.Result.Genesis, err
}

// Committed returns the chain that this client signs for, and the latest block in
// which a transaction that it sent has succeeded, or zero.
func (c *Client) Committed() (chainID string, height int64) {
	if known := c.chainID.Load(); known != nil {
		return *known, c.committed.Load()
	}
	return "", 0
}

func (c *Client) note(receipts ...row.Receipt) {
	for _, receipt := range receipts {
		for receipt.Code == pb.Code_OK {
			if last := c.committed.Load(); receipt.Height <= last || c.committed.CompareAndSwap(last, receipt.Height) {
				break
			}
		}
	}
}
