package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// Refusal returns what a caller is told of an error in answering the request that
// asked names. An error without a code is a fault of the node. Its text may hold a
// stack or the path of a file, so that goes to the log and not to the caller.
func Refusal(logger *slog.Logger, asked string, err error) *pb.Error {
	if code := pb.CodeOf(err); code != pb.Code_OK {
		return &pb.Error{Code: code, Message: err.Error()}
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return &pb.Error{Code: pb.Code_BUSY, Message: "the request ended before its answer was ready: try again"}
	}
	details := []any{"request", fmt.Sprintf("%.200s", asked), "err", err}
	if fault, ok := errors.AsType[Fault](err); ok {
		details = append(details, "stack", string(fault.Stack))
	}
	logger.Error("a request met a fault", details...)
	return &pb.Error{Code: pb.Code_INTERNAL, Message: "the node met an internal error, which its log describes: tell whoever runs it"}
}

// Fault is an error with the stack that met it.
type Fault struct {
	Err   error
	Stack []byte
}

func (f Fault) Error() string { return f.Err.Error() }

// Catch returns the error of do, or its panic as a Fault.
func Catch(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Fault{fmt.Errorf("panic: %v", cause), debug.Stack()}
		}
	}()
	return do()
}

// SpeaksEOS reports whether a path is one that EOS libraries call.
func SpeaksEOS(path string) bool { return strings.Contains(path, "/v1/chain/") }

// Refuse answers a request with a refusal, in the shape that its caller reads.
func Refuse(w http.ResponseWriter, r *http.Request, refusal *pb.Error) {
	status := StatusOf(refusal.Code)
	var answer any = refusal
	if SpeaksEOS(r.URL.Path) {
		answer = EOSRefusal{status, http.StatusText(status), EOSError{refusal.Code, refusal.Code.String(), refusal.Message, []EOSDetail{{refusal.Message}}}}
	}
	_ = Write(w, status, answer) // Texts and numbers always encode.
}

// StatusOf returns the HTTP status of a refusal.
func StatusOf(code pb.Code) int {
	switch code {
	case pb.Code_NOT_FOUND, pb.Code_UNKNOWN_ACCOUNT, pb.Code_UNKNOWN_GAME, pb.Code_NO_GAME, pb.Code_NO_CHALLENGE, pb.Code_NO_PROPOSAL, pb.Code_NO_ATTEMPT:
		return http.StatusNotFound
	case pb.Code_TOO_LARGE:
		return http.StatusRequestEntityTooLarge
	case pb.Code_RATE_LIMITED:
		return http.StatusTooManyRequests
	case pb.Code_INTERNAL:
		return http.StatusInternalServerError
	case pb.Code_BUSY:
		return http.StatusServiceUnavailable
	}
	return http.StatusBadRequest
}

// EOSRefusal is a refusal in the shape that EOS libraries read.
type EOSRefusal struct {
	// Code is the HTTP status.
	Code    int      `json:"code"`
	Message string   `json:"message"`
	Error   EOSError `json:"error"`
}

// EOSError holds Arcade's own code and message.
type EOSError struct {
	Code    pb.Code     `json:"code"`
	Name    string      `json:"name"`
	What    string      `json:"what"`
	Details []EOSDetail `json:"details"`
}

// EOSDetail repeats the message where some libraries look for it.
type EOSDetail struct {
	Message string `json:"message"`
}

// ReadRefusal reads a refusal of either shape, or returns nil.
func ReadRefusal(body []byte) *pb.Error {
	var refusal pb.Error
	if json.Unmarshal(body, &refusal) == nil && refusal.Code != pb.Code_OK {
		return &refusal
	}
	var eos EOSRefusal
	if json.Unmarshal(body, &eos) == nil && eos.Error.Code != pb.Code_OK {
		return &pb.Error{Code: eos.Error.Code, Message: eos.Error.What}
	}
	return nil
}
