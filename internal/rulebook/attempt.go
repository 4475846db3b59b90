package rulebook

import (
	"strings"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// Slack is how late a checkpoint may be without spending pause, in microseconds.
	Slack int64 = 4 * 1_000_000
	// MaxCheckpointBytes bounds the inputs of one leg.
	MaxCheckpointBytes = 64 << 10
)

// EndingWord returns "finished", "late" or "closed", or "" for an attempt that goes on.
func EndingWord(ending pb.Ending) string {
	if ending == pb.Ending_ENDING_UNSET {
		return ""
	}
	return strings.ToLower(strings.TrimPrefix(ending.String(), "ENDING_"))
}
