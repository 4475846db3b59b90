package attempt

import (
	"testing"

	"github.com/arcade/arcade/internal/rulebook"
	"github.com/arcade/arcade/x/game"
)

// These are released, and no frozen history comes to their edges. Another value needs another protocol.
func TestTheBoundsAndTheWorkOfReplaysArePinned(t *testing.T) {
	for name, pin := range map[string][2]int64{
		"lightWork": {lightWork, 25_000_000}, "byteWork": {byteWork, 12}, "restFactor": {restFactor, 4}, "minRest": {minRest, 1_000_000},
		"maxInputBytes": {maxInputBytes, 327_680}, "MaxLegs": {game.MaxLegs, 4096},
		"MaxCheckpointBytes": {rulebook.MaxCheckpointBytes, 65_536}, "Slack": {rulebook.Slack, 4_000_000},
	} {
		if pin[0] != pin[1] {
			t.Errorf("%s is %d, and was released as %d", name, pin[0], pin[1])
		}
	}
}
