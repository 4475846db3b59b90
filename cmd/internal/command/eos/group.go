// Package eos holds the commands that are spelled as in cleos, EOS's command line.
package eos

import (
	"github.com/arcade/arcade/cmd/internal/command"
)

// Group lists the commands in the order of the help.
var Group = command.Group{
	Title: "As with cleos",
	Commands: []command.Constructor{
		pushCommand,
		getCommand,
		setCommand,
		walletCommand,
	},
	Completions: map[string][]string{"ACTION": actionNames(), "TABLE": {"games", "matches"}},
}
