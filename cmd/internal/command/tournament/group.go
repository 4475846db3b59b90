// Package tournament holds the commands that organise, enter and show tournaments.
package tournament

import (
	"github.com/spf13/cobra"

	"github.com/arcade/arcade/cmd/internal/command"
)

// Group lists the commands in the order of the help.
var Group = command.Group{Title: "Tournaments", Commands: []command.Constructor{tournamentCommand}}

var subcommands = []command.Constructor{
	createCommand,
	listCommand,
	showCommand,
	joinCommand,
	leaveCommand,
	startCommand,
	pauseCommand,
	resumeCommand,
	cancelCommand,
	removeCommand,
	runCommand,
}

func tournamentCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "tournament",
		Aliases: []string{"tournaments"},
		Short:   "Organise, enter and follow round robins, Swisses, gauntlets and score contests",
		Example: `  arcade tournament create gomoku --name "Friday blitz" --clock 3m+2s --starts 18:00
  arcade play gomoku --tournament 7       join it, and play all your games
  arcade tournament show 7 --watch
  arcade export 7 --out standings.csv`,
	}
	for _, construct := range subcommands {
		cmd.AddCommand(construct(env))
	}
	return cmd
}
