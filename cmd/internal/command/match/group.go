// Package match holds the commands that act on a two-player game, one action at a time.
package match

import (
	"github.com/arcade/arcade/cmd/internal/command"
)

// Group lists the commands in the order of the help.
var Group = command.Group{
	Title: "Two-player games",
	Commands: []command.Constructor{
		createCommand,
		moveCommand,
		showCommand,
		undoCommand,
		restartCommand,
		closeCommand,
		challengeCommand,
		acceptCommand,
		declineCommand,
		withdrawCommand,
		resignCommand,
		drawCommand,
		abortCommand,
		claimCommand,
		inboxCommand,
		lobbyCommand,
		historyCommand,
		versusCommand,
	},
}
