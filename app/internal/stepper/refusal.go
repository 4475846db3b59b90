package stepper

import "fmt"

// Code is the name of an error code in proto/arcade/v1.
type Code string

const (
	badReplay   Code = "BAD_REPLAY"
	badRequest  Code = "BAD_REQUEST"
	illegalMove Code = "ILLEGAL_MOVE"
	unknownGame Code = "UNKNOWN_GAME"
	unknownMode Code = "UNKNOWN_MODE"
)

// Refusal is every error of this package.
type Refusal struct {
	Code    Code   `json:"code"`
	Message string `json:"error"`
}

func (r *Refusal) Error() string { return r.Message }

func (c Code) errorf(format string, args ...any) error {
	return &Refusal{c, fmt.Sprintf(format, args...)}
}
