// Package bot holds the commands that play unattended.
package bot

import (
	"github.com/arcade/arcade/cmd/internal/command"
)

// Group lists the commands in the order of the help.
var Group = command.Group{
	Title: "Bots",
	Commands: []command.Constructor{
		botCommand,
		seriesCommand,
	},
}
