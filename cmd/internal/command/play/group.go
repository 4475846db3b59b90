// Package play holds the commands that play in the terminal, and those that show,
// send and check what was played.
package play

import (
	"github.com/arcade/arcade/cmd/internal/command"
)

// Group lists the commands in the order of the help.
var Group = command.Group{
	Title: "Playing",
	Commands: []command.Constructor{
		playCommand,
		gamesCommand,
		topCommand,
		replayCommand,
		watchCommand,
		submitCommand,
		verifyCommand,
		exportCommand,
	},
}
