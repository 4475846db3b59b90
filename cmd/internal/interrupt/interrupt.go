// Package interrupt says which signals ask the program to stop.
package interrupt

import (
	"os"
	"os/signal"
	"syscall"
)

// Signals are those to listen for. SIGHUP is left out if it was ignored when the program
// started, as under nohup, because listening would undo that. SIGINT is not: a shell ignores
// it for the commands that a script starts with &, and scripts stop those with "kill -INT".
var Signals = listened()

func listened() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}
