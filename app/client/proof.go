package client

import (
	"context"
	"encoding/json"
	"net/url"
	"strconv"

	"github.com/arcade/arcade/app/row"
)

// The answers here are as the node gives them. Package trust checks them.

// Evidence returns the rows at some paths of machine.RowKey with their proofs, and
// the handovers from the height from on. A node that is behind the height seen waits
// a moment to reach it.
func (c *Client) Evidence(ctx context.Context, from, seen int64, paths ...string) (row.Evidence, error) {
	query := url.Values{"path": paths, "from": {strconv.FormatInt(from, 10)}, "seen": {strconv.FormatInt(seen, 10)}}
	return call[row.Evidence](ctx, c, route("proofs")+"?"+query.Encode(), nil)
}

// Certificate returns the certificate of an ended match or a run, as its file.
func (c *Client) Certificate(ctx context.Context, id uint64) (json.RawMessage, error) {
	return call[json.RawMessage](ctx, c, route("certificates", id), nil)
}

// Handovers returns the last signed header of each earlier set of validators.
func (c *Client) Handovers(ctx context.Context) ([][]byte, error) {
	return whole[[]byte](ctx, c, route("handovers"))
}

// History returns a batch of signed blocks, from a height on.
func (c *Client) History(ctx context.Context, from int64) (row.History, error) {
	return call[row.History](ctx, c, route("history")+params("from", from), nil)
}
