// Package trust holds the commands that choose whom to trust, and audit a chain.
package trust

import (
	"github.com/arcade/arcade/cmd/internal/command"
)

// Group lists the commands in the order of the help.
var Group = command.Group{
	Title: "Checking",
	Commands: []command.Constructor{
		trustCommand,
		auditCommand,
	},
}
