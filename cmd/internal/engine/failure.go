package engine

import "fmt"

// FailureKind is one of the ways in which an engine loses a match by itself.
type FailureKind int

// The kinds of failure. An engine that floods its output or refuses to start has crashed.
const (
	Crash FailureKind = iota + 1
	IllegalMove
	Hang
)

// Failure is the error of an engine that can play no more.
type Failure struct {
	Kind FailureKind
	// cause completes "the engine".
	cause error
}

func (f *Failure) Error() string { return "the engine " + f.cause.Error() }

func failf(kind FailureKind, format string, args ...any) error {
	return &Failure{kind, fmt.Errorf(format, args...)}
}
