// Package client talks to a node: it signs and sends transactions, reads tables and
// follows events. The arcade command uses nothing else.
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
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	"github.com/arcade/arcade/app/internal/wire"
)

const (
	dialTimeout = 5 * time.Second
	// callTimeout is longer than a node keeps a caller waiting for a block.
	callTimeout    = 20 * time.Second
	maxAnswerBytes = 64 << 20
)

// ErrUnreachable is wrapped by the error of a call that got no answer.
var ErrUnreachable = errors.New("cannot reach the node")

// Client is a connection to one node.
type Client struct {
	url       string
	http      *http.Client
	chainID   atomic.Pointer[string]
	committed atomic.Int64
}

// New returns a client of the node at an address such as "http://127.0.0.1:8888".
// It does not connect yet.
func New(address string) (*Client, error) {
	full := strings.TrimSpace(address)
	if !strings.Contains(full, "://") {
		full = "http://" + full
	}
	parsed, err := url.Parse(full)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, fmt.Errorf("%q is not the address of a node, such as http://127.0.0.1:8888", address)
	}
	// People paste the address of the page that they are looking at.
	parsed.Fragment, parsed.RawQuery = "", ""
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSHandshakeTimeout: dialTimeout, ResponseHeaderTimeout: callTimeout, IdleConnTimeout: time.Minute, MaxIdleConnsPerHost: 256,
	}
	return &Client{url: strings.TrimRight(parsed.String(), "/"), http: &http.Client{Transport: transport}}, nil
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

// open sends a request, and returns the body of an answer that is no refusal.
func (c *Client) open(ctx context.Context, path string, body any) (io.ReadCloser, error) {
	method, content := http.MethodGet, []byte(nil)
	if body != nil {
		var err error
		if content, err = json.Marshal(body); err != nil {
			return nil, err
		}
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.unreachable(err)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	if refusal := wire.ReadRefusal(text); refusal != nil {
		return nil, refusal
	}
	if response.StatusCode >= http.StatusInternalServerError {
		return nil, c.unreachable(errors.New(response.Status))
	}
	return nil, fmt.Errorf("%s answers %q, and does not seem to be an Arcade node", c.url, response.Status)
}

func (c *Client) unreachable(cause error) error {
	if failure, ok := errors.AsType[*url.Error](cause); ok {
		cause = failure.Err
	}
	return fmt.Errorf("%w at %s: %w", ErrUnreachable, c.url, cause)
}

func call[T any](ctx context.Context, c *Client, path string, body any) (answer T, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	stream, err := c.open(ctx, path, body)
	if err != nil {
		return answer, err
	}
	defer stream.Close()
	text, err := io.ReadAll(io.LimitReader(stream, maxAnswerBytes))
	if err != nil {
		return answer, c.unreachable(err)
	}
	if err := json.Unmarshal(text, &answer); err != nil {
		return answer, fmt.Errorf("%s does not answer as an Arcade node: %w", c.url, err)
	}
	return answer, nil
}

// route builds a path under /v1/ from its parts.
func route(parts ...any) string {
	path := "/v1"
	for _, part := range parts {
		// A part that is empty or all dots would be cleaned away, and name another route.
		text := fmt.Sprint(part)
		if strings.Trim(text, ".") == "" {
			text = `"` + text + `"`
		}
		path += "/" + url.PathEscape(text)
	}
	return path
}

// params builds a query from names and values, without those that are zero.
func params(pairs ...any) string {
	values := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if value := fmt.Sprint(pairs[i+1]); !reflect.ValueOf(pairs[i+1]).IsZero() {
			values.Set(fmt.Sprint(pairs[i]), value)
		}
	}
	return "?" + values.Encode()
}

// pause waits, and reports whether ctx is still live.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}
