// Package wire is how answers and refusals travel over HTTP, for both ends.
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/internal/text"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/suggest"
)

// HeightHeader says which block an answer was read at.
const HeightHeader = "Arcade-Height"

// Write answers with JSON. If the answer cannot be encoded, it writes nothing and says why.
func Write(w http.ResponseWriter, status int, answer any) error {
	data, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // This fails only if the caller has gone.
	return nil
}

// ReadBody reads a request's body of at most limit bytes, as UTF-8 text, and charges it to the budget.
func ReadBody(r *http.Request, limit int64) ([]byte, error) {
	tooLarge := func() error { return pb.Code_TOO_LARGE.Errorf("the request is over the limit of %d bytes", limit) }
	if r.ContentLength > limit {
		return nil, tooLarge()
	}
	if r.Body == http.NoBody {
		return nil, nil
	}
	body, err := budget.ReadAll(r.Context(), text.NewReader(http.MaxBytesReader(nil, r.Body, limit)), r.ContentLength)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge()
	}
	if err != nil && pb.CodeOf(err) == pb.Code_OK {
		return nil, pb.Code_BAD_REQUEST.Errorf("the request was cut short: %s", err)
	}
	return body, err
}

// SyntaxError returns why a text is not JSON and on which line, or a nil error.
func SyntaxError(data []byte) (line int, err error) {
	syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	if !broken {
		return 0, nil
	}
	// The offset is just past the byte at fault, which may itself be a line end.
	return 1 + bytes.Count(data[:max(0, syntax.Offset-1)], []byte("\n")), syntax
}

// Fields splits a JSON object into its fields, and refuses one that is not known.
func Fields(body []byte, known ...string) (map[string]json.RawMessage, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(body, &fields); err != nil {
		why := "it is not an object"
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			why = fmt.Sprintf("%s, at byte %d", syntax, syntax.Offset)
		}
		return nil, pb.Code_BAD_REQUEST.Errorf("the request's JSON is broken: %s", why)
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(known, name) {
			return nil, pb.Code_BAD_REQUEST.Errorf("unknown field %.40q%s", name, suggest.Hint(name, known))
		}
	}
	return fields, nil
}

// Hex writes a hash as CometBFT does.
func Hex(hash []byte) string { return fmt.Sprintf("%X", hash) }
