// Package node holds the commands that make, run and govern nodes.
package node

import (
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/node/council"
)

// Group lists the commands in the order of the help.
var Group = command.Group{
	Title: "Nodes",
	Commands: []command.Constructor{
		devCommand,
		initCommand,
		startCommand,
		testnetCommand,
		genesisCommand,
		council.Command,
		backupCommand,
		restoreCommand,
	},
}
