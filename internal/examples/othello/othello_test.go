package othello

import (
	"testing"

	"github.com/arcade/arcade/x/game/gametest"
)

func TestRules(t *testing.T) { gametest.Run(t, Game()) }
