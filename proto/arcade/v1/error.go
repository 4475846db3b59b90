package arcadev1

import (
	"errors"
	"fmt"
)

// Error is a refusal: by the rules of the chain, or by one node.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"error"`
}

// Error returns the message, which is for people and may be reworded.
func (e *Error) Error() string { return e.Message }

// Errorf returns a refusal with this code.
func (x Code) Errorf(format string, args ...any) error {
	return &Error{Code: x, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of the refusal in err, or Code_OK if it holds none.
func CodeOf(err error) Code {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return Code_OK
}
