// Package interrupt says which signals ask the program to stop.
package interrupt

import (
	"os"
	"os/signal"
	"syscall"
)

// Signals are those to listen for. A signal that was ignored when the program started
// is left out, because listening would undo that: nohup ignores SIGHUP, and a script
// ignores Ctrl-C for the commands that it starts with &.
var Signals = notIgnored()

func notIgnored() []os.Signal {
	// Go never inherits the ignoring of SIGTERM. So the list is never empty, which
	// signal.Notify would take to mean every signal.
	signals := []os.Signal{syscall.SIGTERM}
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signals = append(signals, s)
		}
	}
	return signals
}
