package client

import (
	"context"
	"encoding/json"
	"io"
	"strings"

	"github.com/arcade/arcade/app/internal/remote"
	"github.com/arcade/arcade/app/row"
)

// The answers here are as the node gives them. Package trust checks them.

// Row returns the row at a path of machine.RowKey, in the latest state.
func (c *Client) Row(ctx context.Context, path string) (row.Proof, error) {
	parts := []any{"row"}
	for part := range strings.SplitSeq(path, "/") {
		parts = append(parts, part)
	}
	return remote.Call[row.Proof](ctx, c.url, remote.Route(parts...), nil)
}

// Certificate returns the certificate of an ended match, a run or a tournament, as its file.
func (c *Client) Certificate(ctx context.Context, id uint64) (json.RawMessage, error) {
	return remote.Call[json.RawMessage](ctx, c.url, remote.Route("certificates", id), nil)
}

// OpenCertificate is Certificate as a stream, which a tournament's may need. The caller must close it.
func (c *Client) OpenCertificate(ctx context.Context, id uint64) (io.ReadCloser, error) {
	return remote.Open(ctx, c.url, remote.Route("certificates", id), nil)
}

// Genesis returns the chain's genesis.json.
func (c *Client) Genesis(ctx context.Context) ([]byte, error) { return remote.Genesis(ctx, c.url) }
