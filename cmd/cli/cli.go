// Package cli is the arcade command: a node, a client, a terminal player and a bot
// in one program.
//
// A chain with games of your own is a main package that calls [Main] with them:
//
//	func main() { cli.Main(connectfour.Game(), tictactoe.Game()) }
package cli

import (
	"os"

	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/account"
	"github.com/arcade/arcade/cmd/internal/command/bot"
	"github.com/arcade/arcade/cmd/internal/command/eos"
	"github.com/arcade/arcade/cmd/internal/command/match"
	"github.com/arcade/arcade/cmd/internal/command/node"
	"github.com/arcade/arcade/cmd/internal/command/play"
	"github.com/arcade/arcade/cmd/internal/command/tournament"
	"github.com/arcade/arcade/cmd/internal/command/trust"
	"github.com/arcade/arcade/x/game"
)

// release is set by the linker in a released build.
var release string

// groups are the sections of the help, in its order.
var groups = []command.Group{play.Group, match.Group, tournament.Group, bot.Group, account.Group, eos.Group, trust.Group, node.Group}

// Main runs the command line with the given games, and ends the process.
func Main(games ...game.Game) {
	os.Exit(command.Program{Release: release, Games: games, Groups: groups}.Run(os.Args[1:]))
}
