// Package wait pauses a goroutine that may be told to stop meanwhile.
package wait

import (
	"context"
	"time"
)

// For waits for a length of time. It returns false at once if ctx ends first.
func For(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}
