package client

import (
	"context"

	"github.com/arcade/arcade/app/row"
)

// Node returns how the node itself stands. It answers while it is syncing too.
func (c *Client) Node(ctx context.Context) (row.Node, error) {
	return call[row.Node](ctx, c, route("node"), nil)
}
