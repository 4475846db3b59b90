//go:build unix

package terminal

import "testing"

func TestTheClockIsHeldWhileTheNodeIsAway(t *testing.T) {
	h, node := playingHome(t, "alice,bob")
	h.Run("challenge", "tictactoe", "bob", "--clock", "10m+0s", "--as", "alice")
	h.Run("accept", "tictactoe", "alice", "--as", "bob")
	x := inTerminal(h, "play", "tictactoe", "--vs", "bob", "--as", "alice")
	x.see("Your move")
	node.Kill()
	x.see(`alice \(you\) +\d+:\d\d \(held\)`)
}
