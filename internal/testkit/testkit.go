// Package testkit holds what the tests of all layers share. Each of its waits gives up.
package testkit

import (
	"bytes"
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"
)

// Patience bounds every wait. It is for a machine under heavy load, not a promise of speed.
const Patience = 90 * time.Second

// HTTP is a client that gives up, which the default one never does.
var HTTP = &http.Client{Timeout: Patience}

// Context is the test's own with a deadline, for a stream or a process.
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	t.Cleanup(cancel)
	return ctx
}

// ComesTrue waits for a condition, and reports whether it came.
func ComesTrue(holds func() bool) bool {
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// Eventually waits for a condition, and fails the test if it does not come.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	if !ComesTrue(holds) {
		t.Fatalf("gave up waiting until %s", what)
	}
}

// Receive waits for a channel to give a value or be closed, and fails the test if it does neither.
func Receive[T any](t testing.TB, what string, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(Patience):
		t.Fatalf("gave up waiting until %s", what)
	}
	return value
}

// WantError fails the test unless there is an error that holds a text.
func WantError(t testing.TB, err error, saying string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), saying) {
		t.Fatalf("the error is %v, want one that says %q", err, saying)
	}
}

// Buffer collects output that a test reads while it is still being written.
type Buffer struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (b *Buffer) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.Write(data)
}

func (b *Buffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.String()
}
