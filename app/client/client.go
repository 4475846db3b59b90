// Package client talks to a node: it signs and sends transactions, reads tables and
// follows events. Its answers are the node's word: package trust checks them.
//
//	node, err := client.New("http://127.0.0.1:8888")
//	alice := node.Signer("alice", key)
//	receipt, err := alice.Send(ctx, &arcadev1.Action_Create{Create: &arcadev1.Create{
//		Game: "tictactoe", Host: "alice", Challenger: "bob",
//	}})
//
// A refusal, by the chain or the node, is an *arcadev1.Error with a stable code. A
// node that cannot be reached gives an error that wraps [ErrUnreachable]. Clients
// and signers are safe for concurrent use.
package client

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/arcade/arcade/app/internal/remote"
)

// ErrUnreachable is wrapped by the error of a call that got no answer.
var ErrUnreachable = remote.ErrUnreachable

// Client is a connection to one node.
type Client struct {
	url       string
	chainID   atomic.Pointer[string]
	committed atomic.Int64
	// clockAheadMs is how far the chain's time is ahead of the wall clock, once the node has said so.
	clockAheadMs atomic.Int64
}

// New returns a client of the node at an address such as "http://127.0.0.1:8888".
// A port alone is one of this machine. It does not connect yet.
func New(address string) (*Client, error) {
	full := strings.TrimSpace(address)
	if _, err := strconv.ParseUint(strings.TrimPrefix(full, ":"), 10, 16); err == nil {
		full = "127.0.0.1:" + strings.TrimPrefix(full, ":")
	}
	if !strings.Contains(full, "://") {
		full = "http://" + full
	}
	parsed, err := url.Parse(full)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, fmt.Errorf("%q is not the address of a node, such as http://127.0.0.1:8888", address)
	}
	// People paste the address of the page that they are looking at.
	parsed.Fragment, parsed.RawQuery = "", ""
	return &Client{url: strings.TrimRight(parsed.String(), "/")}, nil
}

// URL returns the node's address. CometBFT's RPC answers there too.
func (c *Client) URL() string { return c.url }

// PinChain names the chain to sign for, so that the node is not asked, and cannot
// choose another.
func (c *Client) PinChain(chainID string) { c.chainID.Store(&chainID) }

// ChainID returns the pinned chain, or else asks the node once.
func (c *Client) ChainID(ctx context.Context) (string, error) {
	if known := c.chainID.Load(); known != nil {
		return *known, nil
	}
	info, err := c.Info(ctx)
	if err == nil {
		c.PinChain(info.ChainID)
	}
	return info.ChainID, err
}
