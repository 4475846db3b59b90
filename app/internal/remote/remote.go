// Package remote is the HTTP client of a node, which it names by its URL. Package
// client builds the public calls on it. The calls that only a verifier needs are here,
// so that no other program comes to depend on them.
package remote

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
	"time"

	"github.com/arcade/arcade/app/internal/wire"
)

const (
	dialTimeout = 5 * time.Second
	// callTimeout is longer than a node keeps a caller waiting for a block.
	callTimeout = 20 * time.Second
	// MaxAnswerBytes bounds an answer, and a message of a stream.
	MaxAnswerBytes = 64 << 20
)

// ErrUnreachable is wrapped by the error of a call that got no answer.
var ErrUnreachable = errors.New("cannot reach the node")

var connections = &http.Client{Transport: &http.Transport{
	Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: dialTimeout}).DialContext,
	TLSHandshakeTimeout: dialTimeout, ResponseHeaderTimeout: callTimeout, IdleConnTimeout: time.Minute, MaxIdleConnsPerHost: 256,
}}

// Open sends a request, and returns the body of an answer that is no refusal.
func Open(ctx context.Context, node, path string, body any) (io.ReadCloser, error) {
	method, content := http.MethodGet, []byte(nil)
	if body != nil {
		var err error
		if content, err = json.Marshal(body); err != nil {
			return nil, err
		}
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, node+path, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	response, err := connections.Do(request)
	if err != nil {
		return nil, Unreachable(node, err)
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
		return nil, Unreachable(node, errors.New(response.Status))
	}
	return nil, fmt.Errorf("%s answers %q, and does not seem to be an Arcade node", node, response.Status)
}

// Unreachable returns the error for a node that gave no answer.
func Unreachable(node string, cause error) error {
	if failure, ok := errors.AsType[*url.Error](cause); ok {
		cause = failure.Err
	}
	return fmt.Errorf("%w at %s: %w", ErrUnreachable, node, cause)
}

// Call returns a JSON answer. With a body it is a POST.
func Call[T any](ctx context.Context, node, path string, body any) (answer T, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	stream, err := Open(ctx, node, path, body)
	if err != nil {
		return answer, err
	}
	defer stream.Close()
	text, err := io.ReadAll(io.LimitReader(stream, MaxAnswerBytes))
	if err != nil {
		return answer, Unreachable(node, err)
	}
	if err := json.Unmarshal(text, &answer); err != nil {
		return answer, fmt.Errorf("%s does not answer as an Arcade node: %w", node, err)
	}
	return answer, nil
}

// Route builds a path under /v1/ from its parts.
func Route(parts ...any) string {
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

// Params builds a query from names and values, without those that are zero.
func Params(pairs ...any) string {
	values := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if value := fmt.Sprint(pairs[i+1]); !reflect.ValueOf(pairs[i+1]).IsZero() {
			values.Set(fmt.Sprint(pairs[i]), value)
		}
	}
	return "?" + values.Encode()
}
