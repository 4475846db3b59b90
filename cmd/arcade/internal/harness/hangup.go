package harness

import (
	"os"
	"os/signal"
	"syscall"
)

// Under nohup, the programs that a test starts would inherit that SIGHUP is ignored. A signal
// that is caught, and then dropped, is not passed on in that way.
func init() {
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
}
