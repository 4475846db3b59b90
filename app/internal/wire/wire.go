// Package wire is how answers and refusals travel over HTTP, for both ends.
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"

	"github.com/arcade/arcade/internal/text"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/suggest"
)

// HeightHeader says which block an answer was read at.
const HeightHeader = "Arcade-Height"

// Write answers with JSON.
func Write(w http.ResponseWriter, status int, answer any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // Only a caller who has gone makes this fail.
}

// Refusal returns err as a coded error. One without a code is the node's trouble.
func Refusal(err error) *pb.Error {
	code := pb.CodeOf(err)
	if code == pb.Code_OK {
		code = pb.Code_BUSY
	}
	return &pb.Error{Code: code, Message: err.Error()}
}

// Refuse answers with an error.
func Refuse(w http.ResponseWriter, err error) {
	refusal := Refusal(err)
	Write(w, status(refusal.Code), refusal)
}

func status(code pb.Code) int {
	switch code {
	case pb.Code_NOT_FOUND, pb.Code_UNKNOWN_ACCOUNT, pb.Code_UNKNOWN_GAME, pb.Code_NO_GAME, pb.Code_NO_CHALLENGE, pb.Code_NO_PROPOSAL:
		return http.StatusNotFound
	case pb.Code_TOO_LARGE:
		return http.StatusRequestEntityTooLarge
	case pb.Code_RATE_LIMITED:
		return http.StatusTooManyRequests
	case pb.Code_BUSY:
		return http.StatusServiceUnavailable
	}
	return http.StatusBadRequest
}

// eosError is an error in the shape that EOS libraries read.
type eosError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Error   struct {
		Code    pb.Code     `json:"code"`
		Name    string      `json:"name"`
		What    string      `json:"what"`
		Details []eosDetail `json:"details"`
	} `json:"error"`
}

type eosDetail struct {
	Message string `json:"message"`
}

// RefuseAsEOS answers with an error as an EOS node would.
func RefuseAsEOS(w http.ResponseWriter, err error) {
	refusal := Refusal(err)
	answer := eosError{Code: status(refusal.Code), Message: http.StatusText(status(refusal.Code))}
	answer.Error.Code, answer.Error.Name, answer.Error.What = refusal.Code, refusal.Code.String(), refusal.Message
	answer.Error.Details = []eosDetail{{refusal.Message}}
	Write(w, answer.Code, answer)
}

// ReadRefusal reads an error of either shape, or returns nil.
func ReadRefusal(body []byte) *pb.Error {
	var refusal pb.Error
	if json.Unmarshal(body, &refusal) == nil && refusal.Code != pb.Code_OK {
		return &refusal
	}
	var eos eosError
	if json.Unmarshal(body, &eos) == nil && eos.Error.Code != pb.Code_OK {
		return &pb.Error{Code: eos.Error.Code, Message: eos.Error.What}
	}
	return nil
}

// ReadBody reads a request's body of at most limit bytes, as UTF-8 text.
func ReadBody(r *http.Request, limit int64) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, limit))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, pb.Code_TOO_LARGE.Errorf("the request is over the limit of %d bytes", limit)
	}
	if err != nil {
		return nil, pb.Code_BAD_REQUEST.Errorf("the request was cut short: %s", err)
	}
	return text.Decode(body), nil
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
