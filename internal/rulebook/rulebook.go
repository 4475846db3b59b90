// Package rulebook holds the bounds and small rules of the protocol that the state
// machine, the node and the commands must all apply alike. They are internal because
// a later protocol may change them, and an exported constant keeps its value for ever.
package rulebook

import pb "github.com/arcade/arcade/proto/arcade/v1"

// NotEnabled is the refusal of a game that the program knows, and that its chain has yet to switch on.
func NotEnabled(game string) error {
	return pb.Code_UNKNOWN_GAME.Errorf(`the game %q is not enabled on this chain. Its validators switch it on by a vote: "arcade council propose enable-game %[1]s"`, game)
}
