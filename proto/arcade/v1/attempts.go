package arcadev1

import "strings"

const (
	// Slack is how late a checkpoint may be without spending pause, in microseconds.
	Slack int64 = 4 * 1_000_000
	// MaxCheckpointBytes bounds the inputs of one leg.
	MaxCheckpointBytes = 64 << 10
)

// Stopped reports whether the attempt takes no more checkpoints, and waits for its score.
func (m *Attempt) Stopped() bool { return m.StoppedAt != 0 }

// Word returns "finished", "late" or "closed", or "" for an attempt that goes on.
func (x Ending) Word() string {
	if x == Ending_ENDING_UNSET {
		return ""
	}
	return strings.ToLower(strings.TrimPrefix(x.String(), "ENDING_"))
}
