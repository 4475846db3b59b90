package gametest

import (
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// patience is how long a check may stay in one place. Rules take microseconds, but the machine may be busy.
var patience = 10 * time.Second

// trail is where a check has got to.
type trail struct {
	place atomic.Pointer[func() string]
	steps atomic.Uint64
}

// mark notes a new place. Its description may be asked for while the check is still
// running, so it must read nothing that the check changes.
func (t *trail) mark(describe func() string) {
	t.place.Store(&describe)
	t.stay()
}

// stay notes progress in the same place.
func (t *trail) stay() { t.steps.Add(1) }

// watched runs a check, and puts its place before an error, a panic or a call that does not
// return. Nothing can stop such a call, so it keeps running until the tests end.
func watched(check func(*trail) error) error {
	at, done := new(trail), make(chan error, 1)
	at.mark(func() string { return "at the start" })
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				done <- fmt.Errorf("panic: %v\n%s", fault, debug.Stack())
			}
		}()
		done <- check(at)
	}()
	// Counting looks, and not time, excuses a process that was itself held up.
	const looks = 20
	for seen, idle := uint64(0), 0; idle < looks; idle++ {
		select {
		case err := <-done:
			if err == nil {
				return nil
			}
			return fmt.Errorf("%s: %w", (*at.place.Load())(), err)
		case <-time.After(patience / looks):
		}
		if steps := at.steps.Load(); steps != seen {
			seen, idle = steps, 0
		}
	}
	return fmt.Errorf("%s: the rules have not returned for %s; look for an endless loop", (*at.place.Load())(), patience)
}
