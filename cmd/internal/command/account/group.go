// Package account holds the commands that manage accounts and their keys.
package account

import (
	"github.com/arcade/arcade/cmd/internal/command"
)

// Group lists the commands in the order of the help.
var Group = command.Group{
	Title: "Accounts",
	Commands: []command.Constructor{
		accountCommand,
		keyCommand,
	},
}
